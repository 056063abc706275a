CREATE TABLE t (id int NOT NULL, p text, amount numeric(10,2) CHECK (amount >= 0), note varchar(5)) STORAGE
CREATE TABLE t (id int, p text) STORAGE
CREATE TABLE IF NOT EXISTS t (id int, p text) STORAGE
SELECT * FROM t
INSERT INTO t VALUES (1, 'a', 1.005, 'x'), (2, 'a b/c=d%20:+é', NULL, ''), (3, NULL, 3, NULL), (4, 'a', 4, 'y') RETURNING *
INSERT INTO t VALUES (NULL, 'a')
INSERT INTO t VALUES (5, 'a', -1)
INSERT INTO t VALUES (5, 'a', 1, 'too long')
INSERT INTO t SELECT i, 'p' || i % 3, i / 7.0 FROM generate_series(10, 5000) i
SELECT p, count(*), sum(amount), min(id), max(note) FROM t GROUP BY p
SELECT * FROM t WHERE p IS NULL OR p = 'a b/c=d%20:+é'
UPDATE t SET amount = amount * 2, p = 'moved' WHERE id % 1000 = 1 RETURNING id, amount
UPDATE t SET amount = -1 WHERE id = 4999
UPDATE t SET note = 'z' WHERE false
DELETE FROM t WHERE id > 20 AND id % 2 = 0
DELETE FROM t WHERE id > 20 AND id % 3 = 0
DELETE FROM t WHERE p IS NULL RETURNING *
MERGE INTO t USING (VALUES (1, 0), (4, 5), (7, 7)) s (id, n) ON t.id = s.id WHEN MATCHED AND n = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET amount = n WHEN NOT MATCHED THEN INSERT VALUES (s.id, 'new', n)
MERGE INTO t USING (VALUES (4), (4)) s (id) ON t.id = s.id WHEN MATCHED THEN UPDATE SET amount = 0
INSERT INTO t SELECT id + 10000, p, amount FROM t WHERE id < 15
SELECT * FROM t
ALTER TABLE t ADD COLUMN later date
ALTER TABLE t ADD COLUMN later date
ALTER TABLE t ADD COLUMN needed int NOT NULL
INSERT INTO t (id, later) VALUES (0, '2024-02-29')
SELECT * FROM t WHERE later IS NOT NULL OR id = 4
SELECT count(*) FROM t WHERE later IS NULL
ALTER TABLE t ALTER later SET NOT NULL
ALTER TABLE t ADD CONSTRAINT small CHECK (id < 100)
ALTER TABLE t ADD CONSTRAINT small CHECK (id < 100000 AND note <> 'no')
INSERT INTO t VALUES (100000)
ALTER TABLE t DROP CONSTRAINT small
INSERT INTO t VALUES (100000)
CREATE TABLE copy STORAGE AS SELECT id, p, amount FROM t WHERE id < 30
SELECT * FROM copy
TRUNCATE t
SELECT count(*) FROM t
DROP TABLE t, copy, t
DROP TABLE t
DROP TABLE IF EXISTS t
SELECT * FROM t
