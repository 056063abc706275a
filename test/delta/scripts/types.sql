CREATE TABLE every (p timestamptz, ok bool, i2 int2, i8 int8, f4 float4, f8 float8, d9 numeric(9,2), d18 numeric(18,18), d30 numeric(30,6), d38 numeric(38,0), round numeric(5,-2), s text, ch char(3), bin bytea, dt date, ts timestamp, ts0 timestamp(0), tm time, iv interval, u uuid, jb jsonb, js json, ia int[], na numeric(5,1)[], ua uuid[], "Mixed Case" text) STORAGE
INSERT INTO every VALUES ('2024-03-10 07:00:00.123456+00', true, 32767, 9223372036854775807, 'NaN', '-0', 9999999.99, 0.999999999999999999, 999999999999999999999999.999999, 99999999999999999999999999999999999999, 1250, repeat('é', 50), 'a', '\x00ff', '5874897-12-31', '200000-01-01', '2024-01-01 00:00:00.6', '24:00', '-1 mon 3 days -04:05:06.7', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a": 1.10}', '{"b" : 1, "b": 2}', '{1,NULL}', '{1,2.5}', '{a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11}', 'x')
INSERT INTO every VALUES ('1969-12-31 23:59:59.5+00', false, -32768, -9223372036854775808, '-Infinity', 5e-324, -9999999.99, -0.000000000000000001, -0.000001, -99999999999999999999999999999999999999, -49, '', '', '', '4713-01-01 BC', '4713-01-01 BC', '1969-12-31 23:59:59', '00:00', '0', '00000000-0000-0000-0000-000000000000', 'null', '[]', '{}', '{NULL}', '{}', '')
INSERT INTO every DEFAULT VALUES
INSERT INTO every (f4, f8, ts, s) VALUES (1, 1, '2024-01-01 00:00:00.000999', E'\U0010FFFF'), ('NaN', 'NaN', '2024-01-01', 'a')
TABLE every
SELECT i2 FROM every WHERE f8 > 100 OR f4 = 'NaN'
SELECT ts FROM every WHERE ts > '2024-01-01 00:00:00.0005'
SELECT s FROM every WHERE s >= repeat('é', 50)
SELECT i2 FROM every WHERE d30 = 999999999999999999999999.999999 OR d18 = -0.000000000000000001 OR d9 > 9999999.98
SELECT i2 FROM every WHERE ch = 'a' OR iv = '0 days' OR p = '1969-12-31 23:59:59.5+00'
DELETE FROM every WHERE f4 = 1
UPDATE every SET ok = NOT ok
TABLE every
DROP TABLE every
