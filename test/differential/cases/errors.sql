-- Names
SELECT nothing FROM a.t
SELECT t.nothing FROM a.t
SELECT x.id FROM a.t
SELECT t.id FROM a.t x
SELECT id FROM a.t, b.v
SELECT * FROM a.nothing
SELECT * FROM nothing
SELECT * FROM a.t, a.t
SELECT * FROM a.t, (SELECT t.id) x
SELECT * FROM a.t JOIN b.v USING (nothing)
SELECT * FROM a.one x (p, q)
SELECT id AS x, s AS x FROM a.t ORDER BY x
SELECT id FROM a.t ORDER BY 2
SELECT id FROM a.t GROUP BY 0
SELECT nothing(id) FROM a.t
SELECT id::nothing FROM a.t
SELECT count(*) OVER w FROM a.t
SELECT 'é', FROM a.t
SELECT *

-- Types
SELECT s + 1 FROM a.t
SELECT lower(id) FROM a.t
SELECT id FROM a.t WHERE id
SELECT id FROM a.t WHERE id = 'one'
SELECT id FROM a.t WHERE dt > '2024-02-30'
SELECT dt::int FROM a.t
SELECT CASE WHEN ok THEN id ELSE s END FROM a.t
SELECT coalesce(id, dt) FROM a.t
SELECT id FROM a.t UNION SELECT s FROM b.v
SELECT id FROM a.t UNION SELECT id, s FROM b.v
SELECT id FROM a.t WHERE id IN (SELECT id, s FROM b.v)
SELECT (SELECT id, s FROM b.v)
SELECT js FROM a.t ORDER BY js
SELECT DISTINCT js FROM a.t
SELECT id[1] FROM a.t
SELECT ARRAY[]
VALUES (1), (1, 2)

-- Where things may stand
SELECT s, count(*) FROM a.t
SELECT id FROM a.t WHERE count(*) > 1
SELECT sum(count(*)) FROM a.t
SELECT id FROM a.t WHERE rank() OVER () = 1
SELECT rank() FROM a.t
SELECT abs(id) OVER () FROM a.t
SELECT GROUPING(s) FROM a.t GROUP BY id
SELECT DISTINCT s FROM a.t ORDER BY id
SELECT DISTINCT ON (s) id FROM a.t ORDER BY id
SELECT id FROM a.t LIMIT id
SELECT count(*) OVER (ORDER BY id, s RANGE 1 PRECEDING) FROM a.t
SELECT id FROM a.t WHERE unnest(ia) = 1
WITH RECURSIVE r AS (SELECT 1 AS n UNION ALL SELECT n + 0.5 FROM r) TABLE r

-- Values
SELECT id FROM a.t LIMIT -1
SELECT id FROM a.t OFFSET -1
SELECT count(*) OVER (ROWS -1 PRECEDING) FROM a.t
SELECT ntile(0) OVER () FROM a.t
SELECT 1 / i4 FROM a.t
SELECT i8 % i2 FROM a.t
SELECT 1 / d FROM a.t
SELECT 1 / f8 FROM a.t
SELECT 1 / 0 FROM b.empty
SELECT i2 + i2 FROM a.edge
SELECT i4 * 2 FROM a.edge
SELECT i8 - 1 FROM a.edge
SELECT -i4 FROM a.edge
SELECT abs(i8) FROM a.edge
SELECT i8::int FROM a.edge
SELECT i4 / -1 FROM a.edge
SELECT f4 * f4 FROM a.edge
SELECT f8 + f8 FROM a.edge
SELECT f8::float4 FROM a.edge
SELECT (d + 1)::numeric(10,2) FROM a.edge
SELECT n::int FROM a.t
SELECT s::int FROM a.t
SELECT dt + 1 FROM a.edge
SELECT dt::timestamp FROM a.edge
SELECT ts + '1 day' FROM a.edge
SELECT iv + iv FROM a.edge
SELECT sqrt(d) FROM a.t
SELECT array_agg(ia ORDER BY id) FROM a.u WHERE ia IS NOT NULL

-- What the gateway does not do
SELECT * FROM a.t TABLESAMPLE SYSTEM (50) -- refused
SELECT xmlelement(NAME x, id) FROM a.t -- refused
SELECT to_tsvector(s) FROM a.t -- refused
SELECT '1.2.3.4'::cidr -- refused
