create table t (id int, b bool, i2 int2, i8 int8, f4 float4, f8 float8, n numeric, d numeric(10,2), w numeric(38,10), h numeric(60,20), s text, v varchar(4), c char(4), nm name, ch "char", o oid, bin bytea, dt date, tm time(3), ts timestamp, tz timestamptz, iv interval, u uuid, j json, jb jsonb, ia int[], sa text[], na numeric[])
insert into t (id) values (0)
insert into t values (1, true, -32768, -9223372036854775808, '-0', 'NaN', 1.500, 'NaN', 1234567890123456789012345678.0123456789, 1e39, E'é\n\t', 'ab', 'ab', 'nm', 'x', 4294967295, '\x00ff', '4713-01-01 BC', '24:00', '294276-12-31 23:59:59.999999', '-infinity', '1 year -2 days 00:00:00.000001', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a": 1,  "a": 2}', '{"a": 1.50}', '[2:3][0:0]={{1},{NULL}}', '{"",NULL,"a b"}', '{1.0,1.00}')
insert into t values (2, false, 32767, 9223372036854775807, 'Infinity', '4.9e-324', 'Infinity', -99999999.99, -0.0000000001, -1e-20, '', '', '', '', '', 0, '', 'infinity', '00:00:00.0005', '-infinity', '2024-03-10 07:00+00', '-178000000 years', '00000000-0000-0000-0000-000000000000', 'null', 'null', '{}', '{}', '{NaN}')
insert into t (id, n, f8, s) values (3, 1e1000 + 0.5, '-Infinity', repeat('long', 10000))
table t
create table copied as table t
update copied set id = id + 10
table copied
select id from t where n = 1.5 and f8 = 'NaN' and d > 5 and c = 'ab ' and dt < '0001-01-01' and tz < '1900-01-01'
select id from t where f4 = 0
select id from t where f8 > 1e308
select id from t where s > 'z'
select id from t where s is null
select id from t where iv > '359 days' or w < 0 or o > 5
select min(n), max(d), sum(w), sum(h), min(ts), max(dt), min(iv), max(s) from t
