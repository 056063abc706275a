-- EXISTS, IN, ANY and ALL, with their NULL logic
SELECT id, EXISTS (SELECT FROM b.v WHERE v.i4 = t.i4), NOT EXISTS (SELECT FROM b.v WHERE v.n > t.n) FROM a.t
SELECT id, i4 IN (SELECT i4 FROM b.v), i4 NOT IN (SELECT i4 FROM b.v WHERE i4 > 0), i4 IN (SELECT i4 FROM b.empty), i4 NOT IN (SELECT i4 FROM b.empty) FROM a.t
SELECT id FROM a.t WHERE n NOT IN (SELECT d FROM b.v WHERE v.id <> 4 AND v.id >= t.id)
SELECT id, s > ALL (SELECT s FROM b.v WHERE s < 'a'), s <= ANY (SELECT s FROM b.v), ch = ANY (SELECT ch FROM b.v), iv <> ALL (SELECT iv FROM b.v) FROM a.t
SELECT id, s LIKE ANY (SELECT s || '%' FROM b.v WHERE s <> ''), s ~ ALL (ARRAY['a', '^.$']), ia && ANY (SELECT ia FROM b.v) FROM a.t
SELECT id, i4 = ANY (ia), i4 <> ALL (ia), 2 > ALL (ia), n = ANY ('{1,NaN}'), s = ANY ('{}'), i4 = ANY (NULL::int[]) FROM a.t
SELECT id FROM a.t WHERE ok OR EXISTS (SELECT FROM b.v WHERE v.s = t.s AND v.id IN (SELECT id FROM a.u WHERE u.i2 <= t.i2))

-- Row comparisons
SELECT id, (i2, i4) = (1, 1), (i2, i4) <> (2, NULL), (i2, s) < (2, 'a'), (n, ch) >= (1, 'a '), (i2, i8) IS NULL, (i2, i8) IS NOT NULL FROM a.t
SELECT id, (i2, i4) IN (SELECT i2, i4 FROM b.v), (i2, s) NOT IN (SELECT i2, s FROM b.v WHERE id <> 4), (i2, i4) < ANY (SELECT i2, i4 FROM b.v) FROM a.t
SELECT id, (i4, s) = (SELECT i4, s FROM b.v WHERE v.id = t.id), (i2, i4) IN ((1, 1), (2, NULL)) FROM a.t
SELECT x, x IS NULL, x IS NOT NULL FROM (SELECT i2, s FROM a.t) x ORDER BY x
SELECT tree, (tree).label, row_to_json(tree) IS NULL FROM (SELECT * FROM a.tree) tree

-- Scalar and ARRAY subqueries
SELECT id, (SELECT count(*) FROM b.v WHERE v.i4 = t.i4), (SELECT sum(d) FROM b.v WHERE v.i4 = t.i4), (SELECT s FROM b.v WHERE v.id = t.id) FROM a.t
SELECT id, (SELECT coalesce(max(v.id), -1) + count(*) FROM b.v WHERE v.i4 > t.i4 HAVING count(*) < 5) FROM a.t
SELECT id, (SELECT array_agg(v.id ORDER BY v.id) FROM b.v WHERE v.i4 = t.i4), (SELECT regr_count(v.i4, v.i2) FROM b.v WHERE v.id = t.id) FROM a.t
SELECT id, (SELECT s FROM b.v WHERE v.i4 = t.i4) FROM a.t
SELECT id, CASE WHEN i4 = 3 THEN (SELECT s FROM b.v WHERE v.i4 = t.i4) END FROM a.t
SELECT id, CASE WHEN i4 <> 0 THEN (SELECT max(v.i4 / t.i4) FROM b.v) END FROM a.t
SELECT id FROM a.t WHERE i4 <> 0 AND EXISTS (SELECT FROM b.v WHERE v.i4 / t.i4 > 1)
SELECT id, ARRAY(SELECT s FROM b.v WHERE v.id > t.id ORDER BY s DESC), ARRAY(SELECT n FROM b.empty) FROM a.t
SELECT ARRAY(SELECT ARRAY[id, i4] FROM a.u ORDER BY id)
SELECT i4, (SELECT count(*) FROM b.v WHERE v.i4 < t.i4) FROM a.t GROUP BY i4 HAVING count(*) >= (SELECT min(id) FROM b.v)
SELECT id FROM a.t ORDER BY (SELECT s FROM b.v WHERE v.id = t.id), id LIMIT (SELECT count(*) FROM b.v) OFFSET (SELECT 1)
SELECT id, (SELECT v.id FROM b.v ORDER BY v.id LIMIT 1 OFFSET t.id) FROM a.t
SELECT (SELECT max(t.i4) FROM b.v WHERE id = 1) FROM a.t -- may be refused

-- A subquery tells equal values of the outer row apart
SELECT id, (SELECT t.n::text || t.iv::text || t.jb::text FROM b.v WHERE id = 1) FROM a.t
SELECT id, (SELECT t.f8::text FROM b.v WHERE id = 1) FROM a.t
SELECT id, x.* FROM a.t, LATERAL (SELECT t.f8 * v.id FROM b.v WHERE id < 3) x

-- Subqueries in FILTER and in the conditions of outer joins, and outer joins in subqueries
SELECT sum(100 / i4) FILTER (WHERE i4 IN (SELECT i4 FROM b.v)), array_agg(id ORDER BY id) FILTER (WHERE EXISTS (SELECT FROM b.w WHERE w.id = t.id)) FROM a.t
SELECT stddev((SELECT i4 FROM b.v WHERE v.id = t.id)), sum(100 / i4 + (SELECT max(id) FROM b.w)) FILTER (WHERE i4 <> 0) FROM a.t
SELECT id, sum(id::float8) OVER (PARTITION BY (SELECT ok FROM b.v WHERE v.id = t.id) ORDER BY (SELECT count(*) FROM b.w WHERE w.id < t.id)) FROM a.t
SELECT t.id, v.id FROM a.t FULL JOIN b.v ON t.i4 = v.i4 AND t.s IN (SELECT s FROM b.w) AND v.d < (SELECT max(d) FROM a.u WHERE u.id <= v.id) + t.id
SELECT t.id, v.id FROM a.t LEFT JOIN b.v ON t.i4 = v.i4 AND EXISTS (SELECT FROM a.u WHERE u.id = t.id + v.id)
SELECT id, (SELECT count(*) FROM a.u LEFT JOIN b.v ON v.i4 = t.i4 AND v.id >= u.id) FROM a.t
SELECT id, (SELECT count(*) FROM a.u FULL JOIN b.v ON v.i4 = u.i4 AND t.ok) FROM a.t -- may be refused
SELECT id, array_position(sa, (SELECT string_agg(DISTINCT vc, ',') FROM a.t WHERE id = 1)) FROM b.v

-- WITH
WITH x AS (SELECT id, n FROM a.t WHERE id < 4) SELECT * FROM x JOIN x y USING (n) JOIN b.v ON v.id = x.id
WITH x (k) AS MATERIALIZED (SELECT i4 FROM b.v), y AS NOT MATERIALIZED (SELECT k + 1 AS k FROM x) SELECT id FROM a.t WHERE i4 IN (TABLE x) AND i4 IN (TABLE y)
WITH unused AS (SELECT 1 / i4 FROM a.t) SELECT count(*) FROM b.v
WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 100) SELECT sum(n) FROM r
WITH RECURSIVE r AS (SELECT id, label AS path FROM a.tree WHERE parent IS NULL UNION ALL SELECT c.id, path || '/' || c.label FROM r JOIN a.tree c ON c.parent = r.id) SELECT r.*, v.s FROM r LEFT JOIN b.v USING (id) ORDER BY path
WITH RECURSIVE r (id) AS (SELECT 5::int2 UNION SELECT c.id FROM a.tree c JOIN r ON c.parent = r.id) TABLE r
WITH RECURSIVE r (id, seen) AS (SELECT id, ARRAY[id] FROM b.v WHERE id = 6 UNION ALL SELECT c.id, seen || c.id FROM a.tree c JOIN r ON c.parent = r.id WHERE c.id <> ALL (seen)) TABLE r
WITH RECURSIVE r (n, f) AS (SELECT id, 1::numeric FROM a.one UNION ALL SELECT n + 1, f * (n + 1) FROM r WHERE n < 40) SELECT max(f) FROM r
WITH RECURSIVE r (n) AS (SELECT n FROM a.t WHERE id = 8 UNION SELECT (n + 1) % 3 FROM r) TABLE r -- may be refused
WITH RECURSIVE r (n) AS (SELECT id FROM a.one UNION ALL SELECT n + 1 FROM r) SELECT n FROM r LIMIT 5
WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) SEARCH DEPTH FIRST BY n SET o TABLE r -- may be refused
SELECT id, (WITH RECURSIVE r (n) AS (SELECT t.i2::int UNION SELECT v.i4 FROM r JOIN b.v ON v.id = r.n) SELECT array_agg(n ORDER BY n) FROM r) FROM a.t
WITH RECURSIVE r (step) AS (SELECT id FROM a.one UNION ALL SELECT (SELECT min(id)::int FROM b.v WHERE id > step) FROM r WHERE step IS NOT NULL) TABLE r
WITH RECURSIVE r (step) AS (SELECT id FROM a.one UNION ALL SELECT x.id::int FROM r LEFT JOIN LATERAL (SELECT id FROM b.v WHERE id > step ORDER BY id LIMIT 1) x ON true WHERE step IS NOT NULL) TABLE r
WITH RECURSIVE r (step) AS (SELECT id FROM a.one UNION ALL (WITH x AS (TABLE r) SELECT x.step + y.step FROM x, x y WHERE x.step < 9 AND x.step NOT IN (SELECT 99 FROM b.v))) TABLE r
WITH RECURSIVE r (step, k) AS (SELECT id, 1::int8 FROM a.u UNION ALL SELECT step + 1, rank() OVER (ORDER BY step DESC) FROM r WHERE step < 4 AND EXISTS (SELECT FROM b.v WHERE v.id = step)) TABLE r
SELECT id, (WITH x AS MATERIALIZED (SELECT v.i4 + t.i4 AS k FROM b.v) SELECT count(*) FROM x JOIN x y USING (k)) FROM a.t
SELECT id, (SELECT string_agg(s, ',') FROM (SELECT s FROM b.v WHERE v.id >= t.id ORDER BY s DESC) x), ARRAY(SELECT unnest(ia)), ARRAY(SELECT unnest(sa) ORDER BY 1) FROM a.t
SELECT id, (SELECT array_agg(e * 2) FROM unnest(ia) e), (SELECT jsonb_agg(e) FROM jsonb_array_elements(jsonb_build_array(n, s, id)) e), (SELECT e FROM unnest(ia) e LIMIT 1) FROM a.t
SELECT id, array_agg(e) FROM a.t, unnest(ia) e GROUP BY id
SELECT id, (SELECT string_agg(c, '') FROM regexp_split_to_table(s, '') c WHERE c <> 'a'), (ARRAY(SELECT generate_series(3000, id, -1)))[2500] FROM a.t
SELECT id, ARRAY(SELECT g FROM generate_series(1, 3000) g JOIN b.big ON big.id = g WHERE big.k = t.id ORDER BY g DESC) FROM a.t
SELECT md5(string_agg(x::text, ',' ORDER BY id)) FROM (SELECT id, ARRAY(SELECT generate_series(k, 1, -1)) AS x FROM b.big) y
SELECT md5(string_agg(x, ',' ORDER BY id)) FROM (SELECT id, (SELECT string_agg(c, '-') FROM regexp_split_to_table(s, '') c) AS x FROM b.big) y
SELECT md5(string_agg(x::text, ',' ORDER BY id)) FROM (SELECT id, (SELECT array_agg(g) FROM generate_series(k, 1, -1) g WHERE g NOT IN (SELECT id FROM a.u)) AS x FROM b.big) y

-- Equal subqueries are one expression
SELECT string_agg(DISTINCT (SELECT min(t.s) FROM a.t)::text, ',' ORDER BY (SELECT min(t.s) FROM a.t)::text) FROM b.v
SELECT string_agg(DISTINCT (SELECT NULL::text FROM a.t)::text, ',' ORDER BY (SELECT NULL::text FROM a.t)::text DESC) FROM a.u
SELECT 1 FROM b.v HAVING string_agg(DISTINCT (SELECT NULL::text FROM b.v w ORDER BY 1 LIMIT 1), ',' ORDER BY (SELECT NULL::text FROM b.v w ORDER BY 1 LIMIT 1) DESC) ~* 'é'
SELECT array_agg(DISTINCT (SELECT max(s) FROM b.v WHERE v.i4 = t.i4) ORDER BY (SELECT max(v.s) FROM b.v WHERE i4 = t.i4) DESC) FROM a.t
SELECT (SELECT count(*) FROM b.v WHERE v.i4 = t.i4), count(*) FROM a.t GROUP BY (SELECT count(*) FROM b.v WHERE v.i4 = t.i4)
SELECT (SELECT count(*) FROM b.v WHERE v.i4 = t.i4) + 1, GROUPING((SELECT count(*) FROM b.v WHERE v.i4 = t.i4)) FROM a.t GROUP BY (SELECT count(*) FROM b.v WHERE v.i4 = t.i4)
SELECT (SELECT u.i2), count(*) FROM a.u GROUP BY ROLLUP ((SELECT u.i2))
SELECT i4 IN (SELECT i4 FROM b.v), count(*) FROM a.t GROUP BY i4 IN (SELECT i4 FROM b.v)
SELECT DISTINCT EXISTS (SELECT FROM b.v WHERE v.id = t.id) FROM a.t ORDER BY EXISTS (SELECT FROM b.v WHERE v.id = t.id)
SELECT DISTINCT ON ((SELECT ok FROM b.v WHERE v.id = t.id)) id FROM a.t ORDER BY (SELECT ok FROM b.v WHERE v.id = t.id), id
SELECT DISTINCT ARRAY(WITH RECURSIVE r(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM r WHERE n < u.i2) SELECT n FROM r, generate_series(1, 2) GROUP BY ROLLUP (n) ORDER BY 1) FROM a.u ORDER BY ARRAY(WITH RECURSIVE r(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM r WHERE n < u.i2) SELECT n FROM r, generate_series(1, 2) GROUP BY ROLLUP (n) ORDER BY 1)
SELECT DISTINCT nullif(random() * 0, 1) FROM a.u ORDER BY nullif(random() * 0, 1)
SELECT DISTINCT (SELECT min(id) FROM a.t) FROM a.u ORDER BY (SELECT min(i4) FROM a.t)
SELECT sum((SELECT max(id) FROM a.t)), sum((SELECT max(id) FROM a.u)), sum((SELECT id FROM a.t ORDER BY id LIMIT 1)), sum((SELECT id FROM a.t ORDER BY id DESC LIMIT 1)) FROM b.v
SELECT sum((SELECT count(*) FROM a.t x JOIN a.u y ON x.i4 = y.i4)), sum((SELECT count(*) FROM a.t x LEFT JOIN a.u y ON x.i4 = y.i4)), sum((SELECT count(x.s) FROM a.t x JOIN a.t y ON x.id = y.id + 4)), sum((SELECT count(y.s) FROM a.t x JOIN a.t y ON x.id = y.id + 4)) FROM b.v

-- A WITH query that reads an enclosing query
SELECT t1.id, q.* FROM b.v t1, LATERAL (WITH w AS (SELECT id, i4, i2 FROM a.u WHERE u.id <= t1.id) SELECT * FROM w x WHERE NOT EXISTS (SELECT FROM w y WHERE y.i4 > x.i4)) q -- may be refused
SELECT t1.id, q.* FROM b.v t1, LATERAL (WITH w AS (SELECT id, i4, i2 FROM a.u WHERE u.id <= t1.id) SELECT * FROM w x WHERE EXISTS (SELECT FROM w y WHERE x.i4 > 1)) q -- may be refused
SELECT t1.id, q.* FROM b.v t1, LATERAL (WITH w AS (SELECT DISTINCT ON (i4) id, i4, i2 FROM a.u WHERE u.id <= t1.id ORDER BY i4, id) SELECT * FROM w x WHERE NOT EXISTS (SELECT FROM w y WHERE x.i4 > 1)) q -- may be refused
SELECT t1.id, q.* FROM b.v t1, LATERAL (WITH w AS (SELECT id, i4, i2 FROM a.u WHERE u.id <= t1.id) SELECT *, (SELECT max(y.i4) FROM w y WHERE y.id < x.id) FROM w x) q -- may be refused
SELECT t1.id, q.* FROM b.v t1, LATERAL (WITH w AS (SELECT id, i4, i2 FROM a.u WHERE u.id <= t1.id) SELECT * FROM w x JOIN w y ON x.id < y.id) q
SELECT t1.id, (WITH w AS (SELECT id, i4 FROM a.u WHERE u.id <= t1.id) SELECT count(*) FROM w x WHERE i4 >= (SELECT avg(i4) FROM w)) FROM b.v t1
SELECT t1.id, q.* FROM b.v t1, LATERAL (WITH w AS (SELECT id, ok FROM a.u WHERE u.id <= t1.id) SELECT id FROM w x WHERE NOT EXISTS (SELECT FROM w y WHERE x.ok)) q -- may be refused
SELECT t1.id, q.* FROM b.v t1, LATERAL (WITH w AS (SELECT id, ok FROM a.u WHERE u.ok = t1.ok) SELECT id FROM w x WHERE NOT EXISTS (SELECT FROM w y WHERE x.ok)) q -- may be refused
SELECT t1.id, q.* FROM b.v t1, LATERAL (WITH w AS (SELECT id, i4 FROM a.u WHERE u.id <= t1.id) SELECT * FROM w x, LATERAL (SELECT y.i4 FROM w y WHERE y.id < x.id ORDER BY y.id LIMIT 1) z) q -- may be refused
