-- Defaults, keys and checks
CREATE TABLE item (id serial PRIMARY KEY, name text NOT NULL UNIQUE, qty int DEFAULT 1 CHECK (qty >= 0), price numeric(8,2) DEFAULT 0, ok boolean DEFAULT true, day date, at timestamp, weight float8 DEFAULT 0.5, data bytea)
CREATE TABLE item (id int)
CREATE TABLE IF NOT EXISTS item (id int)
INSERT INTO item (name) VALUES ('a'), ('A'), ('a ')
INSERT INTO item VALUES (10, 'b', 7, 1.005, false, '2024-02-29', '2024-02-29 23:59:59.5', 0.30000000000000004, '\x00ff'), (11, '', NULL, NULL, NULL, NULL, NULL, NULL, '')
SELECT * FROM item ORDER BY id
INSERT INTO item (id, name) VALUES (20, 'a')
INSERT INTO item (id, name) VALUES (20, NULL)
INSERT INTO item (id) VALUES (20)
INSERT INTO item (id, name, qty) VALUES (20, 'c', 1), (21, 'd', -1)
INSERT INTO item (id, name, price) VALUES (20, 'c', 1000000)
INSERT INTO item (id, name, qty) VALUES (20, 'c', DEFAULT), (21, 'd', 2) -- not sqlite
DELETE FROM item WHERE id >= 20
INSERT INTO item (id, name, price) VALUES (12, 'r', 2.499) RETURNING id, name, price, ok, qty + 1 -- not mysql
DELETE FROM item WHERE id = 12 RETURNING * -- not mysql
CREATE TABLE stamped (id serial PRIMARY KEY, made timestamptz DEFAULT now(), day date DEFAULT current_date)
INSERT INTO stamped DEFAULT VALUES
SELECT id, made > now() - interval '1 hour', day >= current_date - 1 FROM stamped

-- UPDATE and DELETE that the source computes
UPDATE item SET qty = qty WHERE name = 'a'
UPDATE item SET qty = qty / 2 + 1, name = name || '!' || id WHERE id = 10
UPDATE item SET price = 3.335, day = '2001-02-03', at = '2001-02-03 04:05:06.000007', ok = NOT ok WHERE name = 'A'
UPDATE item SET qty = id, id = qty + 100 WHERE id = 10
UPDATE item SET qty = qty / (id - 2)
UPDATE item SET qty = qty - 5
UPDATE item SET name = NULL
UPDATE item SET qty = DEFAULT WHERE id = 11 -- not sqlite
UPDATE item SET qty = 9 WHERE id = 11 RETURNING qty, name, data -- not mysql mariadb
UPDATE item SET qty = 3 WHERE id = 11
SELECT * FROM item ORDER BY id

-- Those that the gateway computes, row by row
UPDATE item SET price = price / 3 + 1, name = initcap(name) || id WHERE name ~ '^[ab]'
UPDATE item SET qty = (SELECT sum(qty) FROM item o WHERE o.id <= item.id)
UPDATE item SET day = day + 1, at = at + interval '1 hour', weight = weight * 3
UPDATE item SET qty = o.qty FROM item o WHERE o.id = item.id + 1
WITH least AS MATERIALIZED (SELECT min(id) AS id FROM item) UPDATE item SET qty = 77 WHERE id IN (SELECT id FROM least) AND id <= (SELECT id FROM least)
DELETE FROM item WHERE extract(year FROM day) = 1999
SELECT * FROM item ORDER BY id
CREATE TABLE word (w varchar(10), n int, v text, PRIMARY KEY (w, n))
INSERT INTO word VALUES ('x', 1, 'one'), ('X', 1, 'two'), ('x ', 2, 'three')
UPDATE word SET v = reverse(v) WHERE w = 'x'
DELETE FROM word WHERE v ~ 'w'
SELECT * FROM word ORDER BY 1, 2
CREATE TABLE keyless AS SELECT id, name FROM item
UPDATE keyless SET name = reverse(name) -- not mysql mariadb sqlite

-- Other tables, of the source and not
CREATE TEMP TABLE changes AS SELECT n AS id, 'n' || n AS name, n * 1.111 AS price FROM generate_series(2, 4) n
UPDATE item SET price = c.price FROM changes c WHERE c.id = item.id
UPDATE keyless SET name = item.name || '?' FROM item WHERE item.id = keyless.id AND item.qty > 2
DELETE FROM keyless USING changes c WHERE c.id = keyless.id AND c.name <> 'n2'
DELETE FROM keyless WHERE NOT EXISTS (SELECT FROM item WHERE item.id = keyless.id AND ok) -- not mysql
INSERT INTO keyless SELECT id + 1, name FROM keyless
INSERT INTO keyless SELECT id, reverse(name) FROM keyless, generate_series(1, 2)
SELECT * FROM keyless ORDER BY 1, 2
SELECT * FROM item ORDER BY id
INSERT INTO word VALUES ('x', 1, 'again'), ('y', 1, 'new') ON CONFLICT (w, n) DO UPDATE SET v = word.v || excluded.v -- not mysql mariadb
INSERT INTO word VALUES ('x', 1, 'never') ON CONFLICT DO NOTHING -- not mysql mariadb
MERGE INTO word USING changes ON n = id WHEN MATCHED THEN DELETE -- not mysql mariadb sqlite
SELECT * FROM word ORDER BY 1, 2

-- Transactions
BEGIN
UPDATE word SET v = 'first'
SAVEPOINT s
INSERT INTO word SELECT name, id, 'lost' FROM changes
UPDATE word SET n = n / (c.id - c.id) FROM changes c
SELECT 1
ROLLBACK TO s
UPDATE word SET v = v || c.name FROM changes c WHERE c.id = n
SELECT * FROM word ORDER BY 1, 2
ROLLBACK
SELECT * FROM word ORDER BY 1, 2
CREATE TABLE halfway AS SELECT 1 / (3000 - n) AS n FROM generate_series(1, 3000) n
TABLE halfway
BEGIN; DELETE FROM word; CREATE TABLE undone AS SELECT 1 AS n; TABLE undone; ROLLBACK
TABLE undone
SELECT count(*) FROM word

-- Other DDL
CREATE TABLE part (id int PRIMARY KEY, item int REFERENCES item (id) ON DELETE CASCADE)
INSERT INTO part VALUES (1, 999)
INSERT INTO part VALUES (1, 1), (2, 2)
TRUNCATE item
DROP TABLE item
DELETE FROM item WHERE id = 1
TABLE part
ALTER TABLE part ADD COLUMN note text DEFAULT 'it''s \'
ALTER TABLE part RENAME note TO remark
ALTER TABLE part RENAME TO piece
CREATE UNIQUE INDEX ON keyless (id)
TABLE piece
ALTER TABLE piece DROP COLUMN remark
TRUNCATE piece
DROP TABLE piece, absent
TABLE piece
DROP TABLE IF EXISTS piece, absent
CREATE VIEW v AS TABLE item -- not mysql mariadb sqlite
CREATE TABLE odd (i interval) -- not mysql mariadb sqlite
CREATE TABLE odd (a int[]) -- not mysql mariadb sqlite
