-- Operators, casts and functions of numbers.
SELECT '32767'::int2 + '1'::int2
SELECT '32767'::int2 + '1'::int4
SELECT '-9223372036854775808'::int8 - '1'::int8
SELECT '-1'::int8 * '-9223372036854775808'::int8
SELECT '-7'::int4 / '2'::int4
SELECT '-2147483648'::int4 / '-1'::int4
SELECT '1'::int4 / '0'::int4
SELECT '-9223372036854775808'::int8 % '-1'::int8
SELECT abs('-32768'::int2)
SELECT '-1'::int2 << '15'::int4
SELECT '1'::int4 << '33'::int4
SELECT '17'::int4 # '5'::int4
SELECT gcd('-2147483648'::int4, '0'::int4)
SELECT lcm('-330'::int8, '462'::int8)
SELECT '0.1'::float4 + '0.2'::float4
SELECT '1e308'::float8 * '10'::float8
SELECT '1e-30'::float4 * '1e-30'::float4
SELECT 'nan'::float8 / '0'::float8
SELECT '1'::float8 / '0'::float8
SELECT 'nan'::float8 = 'nan'::float8
SELECT '-0'::float8 = '0'::float8
SELECT '0.1'::float4 = '0.1'::float8
SELECT '1'::int2 < '4294967296'::int8
SELECT '1.0'::numeric = '1.00'::numeric
SELECT round('2.5'::float8)
SELECT ceil('-0.5'::float8)
SELECT exp('1'::float8)
SELECT exp('710'::float8)
SELECT ln('3'::float8)
SELECT ln('0'::float8)
SELECT log('1000'::float8)
SELECT log('7'::float8)
SELECT '10'::float8 ^ '-5'::float8
SELECT '1.1'::float8 ^ '2.7'::float8
SELECT '-8'::float8 ^ '0.5'::float8
SELECT '-inf'::float8 ^ '3'::float8
SELECT '2'::float8 ^ '-2000'::float8
SELECT cbrt('27'::float8)
SELECT cbrt('-10'::float8)
SELECT sqrt('-1'::float8)
SELECT sin('1e22'::float8)
SELECT cos('1.5707963267948966'::float8)
SELECT tan('1'::float8)
SELECT sin('inf'::float8)
SELECT acos('-0.3'::float8)
SELECT asin('2'::float8)
SELECT atan2('-1'::float8, '-2'::float8)
SELECT sind('210'::float8)
SELECT cosd('60'::float8)
SELECT tand('90'::float8)
SELECT cotd('135'::float8)
SELECT acosd('-0.5'::float8)
SELECT sinh('1'::float8)
SELECT cosh('1'::float8)
SELECT tanh('1'::float8)
SELECT asinh('1'::float8)
SELECT acosh('2'::float8)
SELECT atanh('0.5'::float8)
SELECT degrees('1'::float8)
SELECT erf('1'::float8)
SELECT '9223372036854775807'::numeric + '0.01'::numeric
SELECT 'inf'::numeric - 'inf'::numeric
SELECT '1.10'::numeric * '-2.500'::numeric
SELECT 'inf'::numeric * '0'::numeric
SELECT '1'::numeric / '3'::numeric
SELECT '100000'::numeric / '3.0'::numeric
SELECT '2'::numeric / '30000'::numeric
SELECT '0'::numeric / '7'::numeric
SELECT 'inf'::numeric / '0'::numeric
SELECT '-7.5'::numeric % '2'::numeric
SELECT div('-7.5'::numeric, '2'::numeric)
SELECT round('-2.5'::numeric)
SELECT round('1550'::numeric, '-2'::int4)
SELECT trunc('1.5'::numeric, '3'::int4)
SELECT floor('-0.001'::numeric)
SELECT trim_scale('1.2300'::numeric)
SELECT min_scale('100.00'::numeric)
SELECT scale('nan'::numeric)
SELECT gcd('43.5'::numeric, '2.90'::numeric)
SELECT lcm('4.5'::numeric, '6'::numeric)
SELECT factorial('25'::int8)
SELECT factorial('-1'::int8)
SELECT sqrt('2'::numeric)
SELECT sqrt('1e-20'::numeric)
SELECT exp('32.999'::numeric)
SELECT exp('-100'::numeric)
SELECT exp('10000'::numeric)
SELECT ln('1.00000001'::numeric)
SELECT ln('1e100'::numeric)
SELECT log('1000'::numeric)
SELECT log('2'::numeric, '10'::numeric)
SELECT log('1'::numeric, '10'::numeric)
SELECT '2'::numeric ^ '100'::numeric
SELECT '10'::numeric ^ '-3'::numeric
SELECT '1.000000000123'::numeric ^ '-2147483648'::numeric
SELECT '32.1'::numeric ^ '9.8'::numeric
SELECT '0'::numeric ^ '-1'::numeric
SELECT '-2'::numeric ^ 'inf'::numeric
SELECT '10'::numeric ^ '200000'::numeric
SELECT int4('2.5'::numeric)
SELECT int4('2.5'::float8)
SELECT int8('9223372036854775807'::float8)
SELECT int2('nan'::numeric)
SELECT float4('1e-50'::float8)
SELECT float8('1e400'::numeric)
SELECT '1.2345678'::float4::numeric
SELECT oid('-1'::int8)
SELECT int4('t'::bool)
SELECT width_bucket('5.35'::numeric, '0.024'::numeric, '10.06'::numeric, '5'::int4)
SELECT width_bucket('0'::float8, '10'::float8, '0'::float8, '5'::int4)
SELECT width_bucket('1'::float8, '2'::float8, '2'::float8, '5'::int4)
SELECT generate_series('9223372036854775805'::int8, '9223372036854775807'::int8, '2'::int8)
SELECT generate_series('1'::int4, '2'::int4, '0'::int4)
SELECT generate_series('1'::numeric, '0'::numeric, '-0.40'::numeric)
SELECT 1::float4::int2, 1.5::float8::numeric, (-1)::int4::oid, 4294967295::oid::int4, 2::bool, 65::"char", 'A'::"char"::int4
SELECT width_bucket(5, ARRAY[3, 5, 8]), pi(), |/ 25.0, ||/ 27.0, @ -5.0, ~ 1
SELECT random() BETWEEN 0 AND 1, random_normal(10, 0)
