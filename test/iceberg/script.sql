-- Each line runs on PostgreSQL too. STORAGE stands for the options of a kind of table.
CREATE TABLE t (id int NOT NULL, p text, n numeric(9,2), at timestamptz) STORAGE
INSERT INTO t SELECT i, (ARRAY['a', 'b/c', '', NULL])[i % 4 + 1], i * 1.25 - 9, '1969-12-30 12:00+00'::timestamptz + i * interval '7 hours' FROM generate_series(1, 24) i
INSERT INTO t (p) VALUES ('no id')
UPDATE t SET p = 'moved', n = -n WHERE id % 5 = 0 RETURNING *
DELETE FROM t WHERE id % 7 = 0 OR p = ''
TABLE t
SELECT id FROM t WHERE id IN (1, 3, 4::bigint, 5000000000) OR p = 'b/c'
SELECT id FROM t WHERE at < '1970-01-01 00:00+00' OR at >= '1970-01-05 00:00+00'
SELECT id FROM t WHERE p IS NULL OR n = -7.750
MERGE INTO t USING (VALUES (1, 'one'), (3, NULL), (99, 'new')) s (id, p) ON t.id = s.id WHEN MATCHED AND s.p IS NULL THEN DELETE WHEN MATCHED THEN UPDATE SET p = s.p WHEN NOT MATCHED THEN INSERT (id, p) VALUES (s.id, s.p)
BEGIN
INSERT INTO t VALUES (100, 'a', 1, NULL), (101, 'a', 2, NULL), (102, 'a', 3, NULL)
DELETE FROM t WHERE id IN (100, 4)
SAVEPOINT a
UPDATE t SET id = id + 1000
ROLLBACK TO a
UPDATE t SET n = 0 WHERE id IN (101, 8)
TABLE t
COMMIT
TABLE t
ALTER TABLE t ADD COLUMN extra smallint
INSERT INTO t (id, extra) VALUES (200, 32767)
ALTER TABLE t ALTER extra SET NOT NULL
ALTER TABLE t RENAME extra TO other
ALTER TABLE t ALTER id TYPE bigint, ALTER n TYPE numeric(20,2)
INSERT INTO t (id, n) VALUES (5000000000, 1e15)
DELETE FROM t WHERE id = 9
TABLE t
SELECT id FROM t WHERE id = 11 OR n > 1000
ALTER TABLE t DROP other, ADD other text
TABLE t
BEGIN; TRUNCATE t; ROLLBACK
SELECT count(*) FROM t
TRUNCATE t
TABLE t
INSERT INTO t (id) VALUES (1)
DROP TABLE t; CREATE TABLE t (word varchar(3)); INSERT INTO t VALUES ('abc')
TABLE t
DROP TABLE t
CREATE TABLE every (id int, p text, n numeric(30,6), at timestamptz, ok bool, i2 int2, f4 float4, f8 float8, round numeric(5,-2), ch char(3), bin bytea, dt date, ts timestamp(0), tm time, iv interval, u uuid, jb jsonb, ia int2[], ua uuid[], "Mixed Case" text) STORAGE
INSERT INTO every VALUES (-2147483648, repeat('é', 70), -999999999999999999.999999, '2024-03-10 07:00:00.123456+00', true, 32767, 'NaN', '-0', 1250, 'a', '\x00ff', '5874897-12-31', '200000-01-01', '23:59:59.999999', '-1 mon 3 days', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a": 1.10}', '{1,NULL}', '{a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11}', 'x')
INSERT INTO every VALUES (2147483647, repeat(E'\U0010FFFF', 70), 0.000001, '1000-12-31 23:59:59.5+00', false, -32768, '-Infinity', 5e-324, -49, '', '', '4713-01-01 BC', '4713-01-01 BC', '00:00', '0', '00000000-0000-0000-0000-000000000000', 'null', '{}', '{NULL}', '')
INSERT INTO every DEFAULT VALUES
TABLE every
SELECT id FROM every WHERE p = repeat('é', 70) AND f4 > 100 AND id < 0 AND ch = 'a' AND n < 0
SELECT id FROM every WHERE p > repeat(E'\U0010FFFF', 69) AND iv = '0 days' AND at = '1000-12-31 23:59:59.5+00'
UPDATE every SET ok = NOT ok
TABLE every
DROP TABLE every
