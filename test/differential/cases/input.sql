-- The input forms of each type, and how the values print.

-- bool
SELECT 't'::bool
SELECT ' YES '::bool
SELECT 'of'::bool
SELECT 'o'::bool
SELECT '1'::bool
SELECT '2'::bool

-- int2
SELECT '32767'::int2
SELECT '32768'::int2
SELECT '-32768'::int2
SELECT ' +7 '::int2
SELECT '0x7FFF'::int2
SELECT '-0x8000'::int2
SELECT '1.0'::int2
SELECT ''::int2

-- int4
SELECT '1_000'::int4
SELECT '1__0'::int4
SELECT '_1'::int4
SELECT '1_'::int4
SELECT '0b1_01'::int4
SELECT '0o17'::int4
SELECT '0x_ff'::int4
SELECT '0x'::int4
SELECT '2147483648'::int4
SELECT '- 1'::int4

-- int8
SELECT '-9223372036854775808'::int8
SELECT '9223372036854775808'::int8
SELECT '0x7fff_ffff_ffff_ffff'::int8

-- oid
SELECT '010'::oid
SELECT '-1'::oid
SELECT '4294967295'::oid
SELECT '4294967296'::oid
SELECT '0x10'::oid
SELECT '1 x'::oid

-- float4
SELECT '1e6'::float4
SELECT '100000'::float4
SELECT '0.0001'::float4
SELECT '1e-45'::float4
SELECT '1e-46'::float4
SELECT '1e39'::float4
SELECT '3.4028235e38'::float4
SELECT '16777217'::float4
SELECT '-inf'::float4
SELECT '1.0e7x'::float4

-- float8
SELECT '1e23'::float8
SELECT '1e15'::float8
SELECT '123456789012345'::float8
SELECT '0.00001'::float8
SELECT '-0'::float8
SELECT '5e-324'::float8
SELECT '1e-400'::float8
SELECT '1e309'::float8
SELECT 'nan'::float8
SELECT '+Infinity'::float8
SELECT '0x1.8p1'::float8
SELECT '1_0'::float8
SELECT '.5e'::float8
SELECT '9007199254740993'::float8

-- numeric
SELECT '1.50'::numeric
SELECT '-.5e-3'::numeric
SELECT '1e3'::numeric
SELECT '1_000.000_1'::numeric
SELECT '0xFF'::numeric
SELECT '-0.00'::numeric
SELECT '1e131072'::numeric
SELECT '1e-16384'::numeric
SELECT '0e200000'::numeric
SELECT ' nan '::numeric
SELECT '-inf'::numeric
SELECT '+nan'::numeric
SELECT '1._5'::numeric
SELECT '12345678901234567890123456789012345678901.5'::numeric

-- numeric(5,2)
SELECT '999.994'::numeric(5,2)
SELECT '999.995'::numeric(5,2)
SELECT 'nan'::numeric(5,2)
SELECT 'inf'::numeric(5,2)

-- numeric(2,-3)
SELECT '12500'::numeric(2,-3)
SELECT '99500'::numeric(2,-3)

-- numeric(3,5)
SELECT '0.009994'::numeric(3,5)
SELECT '0.01'::numeric(3,5)

-- char
SELECT 'a'::"char"
SELECT 'é'::"char"
SELECT '\101'::"char"
SELECT ''::"char"

-- name
SELECT 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaéz'::name

-- bytea
SELECT '\xDE ad'::bytea
SELECT '\xabc'::bytea
SELECT '\xag'::bytea
SELECT 'a\\\001'::bytea
SELECT '\400'::bytea

-- uuid
SELECT '{A0EEBC99-9C0B4EF8-BB6D6BB9-BD380A11}'::uuid
SELECT 'a0eebc999c0b4ef8bb6d6bb9bd380a1'::uuid
SELECT 'a0e-ebc999c0b4ef8bb6d6bb9bd380a11'::uuid

-- date
SELECT 'January 8, 1999'::date
SELECT '1/8/1999'::date
SELECT '1/18/99'::date
SELECT '18/1/1999'::date
SELECT '08-Jan-1999'::date
SELECT '1999.008'::date
SELECT 'J2451187'::date
SELECT '990108'::date
SELECT 'January 8, 99 BC'::date
SELECT '2001-02-29'::date
SELECT '0000-01-01'::date
SELECT '4714-11-24 BC'::date
SELECT '4714-11-23 BC'::date
SELECT '5874897-12-31'::date
SELECT '5874898-01-01'::date
SELECT '-infinity'::date
SELECT 'epoch'::date
SELECT 'garbage'::date

-- time
SELECT '4:05 PM'::time
SELECT '12:00 AM'::time
SELECT '13:00 PM'::time
SELECT '040506.789'::time
SELECT '24:00'::time
SELECT '24:00:00.01'::time
SELECT '23:59:60'::time
SELECT '23:59:59.9999999'::time
SELECT 'allballs'::time
SELECT 'T0405'::time
SELECT '15:36:39 America/New_York'::time
SELECT '2003-07-07 15:36:39 America/New_York'::time

-- time(1)
SELECT '23:59:59.95'::time(1)

-- timestamp
SELECT 'Mon Feb 10 17:32:01.000001 1997 PST'::timestamp
SELECT '19970210T173201'::timestamp
SELECT '2001-12-27T04:05:06.789-08'::timestamp
SELECT 'J2452271.5'::timestamp
SELECT '294276-12-31 23:59:59.999999'::timestamp
SELECT '294277-01-01'::timestamp
SELECT '1999-01-08 25:00'::timestamp
SELECT 'Y2001M12D27'::timestamp

-- timestamp(0)
SELECT '1999-12-31 23:59:59.5'::timestamp(0)
SELECT '2000-01-01 00:00:00.5'::timestamp(0)

-- timestamptz
SELECT '2021-03-14 02:30 America/New_York'::timestamptz
SELECT '2021-11-07 01:30 america/new_york'::timestamptz
SELECT '1850-01-01 Europe/Paris'::timestamptz
SELECT '2012-01-01 MSK'::timestamptz
SELECT '2020-01-01 MSK'::timestamptz
SELECT '2020-07-01 MET DST'::timestamptz
SELECT '2020-07-01 utc+3'::timestamptz
SELECT '2020-07-01 aaa5bbb'::timestamptz
SELECT '2020-01-01 12:00+05:30:15'::timestamptz
SELECT '2020-01-01 12:00+16'::timestamptz
SELECT '2020-01-01 12:00 Mars/Olympus'::timestamptz
SELECT '0044-03-15 12:00 BC'::timestamptz

-- interval
SELECT '@ 1 year 2 mons 3 days 04:05:06.7 ago'::interval
SELECT '-1 days +02:03'::interval
SELECT '1.5 weeks'::interval
SELECT '1.75 months'::interval
SELECT '1.1 years'::interval
SELECT '1-2 3 4:05'::interval
SELECT '1-12'::interval
SELECT '2:03.4'::interval
SELECT '1 day 1 day'::interval
SELECT '1d2h'::interval
SELECT '2147483648 days'::interval
SELECT '178956971 years'::interval
SELECT '-9223372036854775808 us'::interval
SELECT 'P1Y2M3DT4H5M6.5S'::interval
SELECT 'P0001-02-03T04:05:06'::interval
SELECT 'P00010203T040506'::interval
SELECT 'PT'::interval
SELECT 'P1X'::interval
SELECT 'infinity'::interval

-- text[]
SELECT '{}'::text[]
SELECT '{a, b c ,"d,e",NULL,"null","",\"}'::text[]
SELECT '[0:1][-1:0]={{a,b},{c,d}}'::text[]
SELECT '[1:3]={a}'::text[]
SELECT '[1:0]={}'::text[]
SELECT '{{a},{b,c}}'::text[]
SELECT '{a,}'::text[]
SELECT '{{}}'::text[]
SELECT '{a}b'::text[]
SELECT '{{{{{{{a}}}}}}}'::text[]

-- int4[]
SELECT '{1,0x10}'::int4[]
SELECT '{1,x}'::int4[]

-- numeric(3,1)[]
SELECT '{1.25,NULL}'::numeric(3,1)[]
SELECT '{100}'::numeric(3,1)[]

-- Modifiers
SELECT 'abc'::varchar(2), 'é'::char(3), 'ab  '::char(2) = 'ab'::char(5), '{abc,d}'::varchar(2)[]
SELECT interval '1' year, interval '1 2' day to hour, interval '1:02' minute to second, interval '1 2:03:04.567' day to second(1)
SELECT '1 year 5 mons 3 days'::interval::interval year, interval(0) '-1.5 seconds'
SELECT 1::numeric(1001)
SELECT 'a'::varchar(0)

-- Records and arrays
SELECT row(1, NULL::text, ''::text, 'a "b"'::text, 'c\d'::text, row(2, 'x y'::text), ARRAY['p q'])
SELECT '(1,2)'::record
SELECT ARRAY[1, NULL] > ARRAY[1, 2], ARRAY[1] < ARRAY[1, 0], '[0:1]={1,2}'::int[] < '{1,2}', '{{1,2}}'::int[] = '{1,2}'
SELECT ARRAY[row(1, NULL::int)] = ARRAY[row(1, NULL::int)]
SELECT ARRAY['1'::json] = ARRAY['1'::json] -- may be refused
