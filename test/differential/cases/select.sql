-- Whole tables
SELECT * FROM a.t ORDER BY id
SELECT * FROM a.edge
SELECT * FROM a.rare
TABLE b.v
SELECT * FROM b.empty
SELECT * FROM b.big ORDER BY id
SELECT FROM a.t

-- Output names
SELECT t.id, -id, id::text, (id), 1::int8, 'a', NULL, abs(id), coalesce(s, ''), CASE WHEN ok THEN s END, CASE WHEN ok THEN 1 ELSE i4 END, ARRAY[id], ia[1], (SELECT max(id) FROM b.v), EXISTS (SELECT), nullif(id, 1), greatest(id, 2), extract(year FROM dt), trim(s), ts AT TIME ZONE 'UTC', true, DATE '2020-01-01' FROM a.t
SELECT id AS "A", id "a", s AS "with ""quote", "Mixed Case" FROM a.rare, (SELECT 'x' s) x

-- Type modifiers
SELECT d, d + 0, coalesce(d, d), coalesce(d, 0), nullif(vc, 'a'), CASE WHEN ok THEN ch ELSE ch END, greatest(d, d), (SELECT d FROM b.v WHERE id = 1), ARRAY[vc], vc::text, d::numeric FROM a.t
SELECT vc, d FROM a.t UNION ALL SELECT vc, d::numeric(10,2) FROM b.v

-- Order
SELECT id, s FROM a.t ORDER BY s, id
SELECT id FROM a.t ORDER BY vc DESC, id
SELECT id FROM a.t ORDER BY ch NULLS FIRST, id DESC
SELECT id FROM a.t ORDER BY n DESC NULLS LAST, id
SELECT f8, f4 FROM a.t ORDER BY f8, f4, id
SELECT f8 FROM a.t ORDER BY f8, id LIMIT 4
SELECT id FROM a.t ORDER BY iv, id
SELECT id FROM a.t ORDER BY jb, id
SELECT id FROM a.t ORDER BY ia, id
SELECT id FROM a.t ORDER BY sa, id
SELECT id FROM a.t ORDER BY u, bin, id
SELECT id FROM a.t ORDER BY i4 USING >, id USING <
SELECT id FROM a.rare ORDER BY c, o
SELECT id FROM a.rare ORDER BY na, nm
SELECT n, dt, ts, iv FROM a.edge ORDER BY n
SELECT -id AS id FROM a.t ORDER BY id
SELECT -id AS id FROM a.t ORDER BY id + 0
SELECT s FROM b.v WHERE s > 'Z'
SELECT s FROM b.v WHERE s IN ('a', 'B') ORDER BY s LIMIT 1
SELECT min(s), max(s), min(vc), max(ch), max(sa) FROM b.v WHERE s <> ''
SELECT upper(s), lower(vc), initcap(s), s ILIKE 'É', s ~ '\w', s ~* 'É', upper('i' || s) FROM b.v
SELECT * FROM (SELECT id, s FROM a.t ORDER BY s DESC, id) x LIMIT 3

-- Limits
SELECT id FROM a.t ORDER BY id LIMIT 0
SELECT id FROM a.t ORDER BY id LIMIT ALL OFFSET 6
SELECT id FROM a.t ORDER BY id LIMIT NULL OFFSET NULL
SELECT id FROM a.t ORDER BY id LIMIT 9223372036854775807 OFFSET 2.5
SELECT id FROM b.big ORDER BY s DESC, id OFFSET 2500 ROWS FETCH NEXT 3 ROWS ONLY
SELECT i4 FROM a.t ORDER BY i4 OFFSET 1 FETCH FIRST 2 ROWS WITH TIES
SELECT count(*) FROM (SELECT FROM b.big ORDER BY k FETCH FIRST ROW WITH TIES) x

-- DISTINCT
SELECT DISTINCT i4, ok FROM a.t
SELECT count(*) FROM (SELECT DISTINCT n FROM a.t) x
SELECT DISTINCT ON (i4) i4, id FROM a.t ORDER BY i4 DESC, s, id
SELECT DISTINCT ON (t.n) t.id, v.id FROM a.t JOIN b.v ON t.i4 >= v.i4 ORDER BY t.n, t.id DESC, v.s, v.id
SELECT DISTINCT ON (k % 3) s FROM b.big ORDER BY k % 3, s, id LIMIT 2

-- Set operations and VALUES
SELECT i2 FROM a.t UNION SELECT i8 FROM b.v ORDER BY 1
SELECT i4, s FROM a.t INTERSECT SELECT i4, s FROM b.v
SELECT i4 FROM a.t INTERSECT ALL SELECT i4 FROM b.v
SELECT i4 FROM a.t EXCEPT ALL SELECT i4 FROM b.v
SELECT s FROM a.t EXCEPT SELECT vc FROM b.v UNION ALL SELECT 'x'
SELECT d FROM a.t UNION ALL SELECT d FROM b.v UNION ALL SELECT id FROM a.u
SELECT count(*) FROM (SELECT n, iv FROM a.t UNION SELECT d, iv FROM b.v) x
SELECT count(*) FROM (SELECT ch FROM a.t INTERSECT ALL SELECT ch FROM b.v) x
SELECT dt FROM a.u UNION SELECT tz FROM b.v ORDER BY dt DESC LIMIT 4
(SELECT id FROM a.t ORDER BY id DESC LIMIT 2) UNION ALL (SELECT id FROM b.v ORDER BY id LIMIT 1) ORDER BY 1
SELECT FROM a.t UNION SELECT FROM b.v
SELECT FROM a.t EXCEPT ALL SELECT FROM b.v
VALUES (1, 'a', NULL), (2.50, 'B', NULL) ORDER BY 2
SELECT * FROM (VALUES (1, 1.0), (2, 2.55), (3, NULL)) x (id, n) JOIN a.t USING (id)

-- Set-returning functions
SELECT * FROM generate_series(1, 3) WITH ORDINALITY
SELECT id, e.* FROM a.t, unnest(ia) WITH ORDINALITY e
SELECT id, e.* FROM a.t LEFT JOIN unnest(ia, sa) WITH ORDINALITY e (i, s, n) ON e.n < 3
SELECT id, r.* FROM a.u, ROWS FROM (generate_series(1, i2), unnest(sa)) r
SELECT id, unnest(ia), generate_series(1, i2) + 1 FROM a.t
SELECT id, generate_series(1, unnest(ia)) FROM a.u
SELECT id, unnest(sa) AS e FROM a.t ORDER BY e, id LIMIT 4
SELECT generate_series(1, count(*)) FROM a.t GROUP BY ok
SELECT id, e.* FROM a.t, jsonb_each(jb) e WHERE jsonb_typeof(jb) = 'object'
SELECT id, (jsonb_each_text(jb)).* FROM a.t WHERE jsonb_typeof(jb) = 'object'
SELECT day, count(t.id) FROM generate_series(DATE '2024-03-09', '2024-03-11', '1 day') day LEFT JOIN a.t ON t.dt = day GROUP BY 1
SELECT id, x.* FROM a.t, jsonb_to_record(jb) x (a text, b int[]) WHERE id < 3

-- A condition keeps bad values from what follows it
SELECT 100 / i4 FROM a.t WHERE i4 <> 0
SELECT id FROM a.t WHERE i4 <> 0 AND 100 / i4 > 3
SELECT id FROM a.t WHERE i4 = 0 OR 100 / i4 > 3
SELECT id FROM a.t WHERE vc ~ '^\d+$' AND vc::int > 3
SELECT t.id FROM a.t JOIN b.v ON t.id = v.id WHERE v.i2 <> 0 AND t.i4 / v.i2 >= 0
SELECT sum(100 / i4) FILTER (WHERE i4 <> 0), sum(CASE WHEN i4 <> 0 THEN 100 / i4 END) FROM a.t
SELECT CASE WHEN i4 <> 0 THEN 100 / i4 END, CASE WHEN i4 <> 0 THEN 100 / i4 + 1 END, coalesce(i4, 1 / (id - id + i4)) FROM a.t
SELECT CASE WHEN i4 < 100 THEN i4 + 1 END, CASE WHEN i4 < 100 THEN (i4 + 1)::int8 * 2 END FROM a.edge
SELECT id FROM a.edge WHERE i4 < 100 AND i4 + 1 > 0
SELECT id, i4 > 100 OR i4 + 1 > 0 FROM a.edge
SELECT x FROM (SELECT vc::int AS x FROM a.t WHERE vc ~ '^\d+$') y JOIN b.v ON v.i4 < x
SELECT x FROM (SELECT vc::int AS x FROM a.t WHERE vc ~ '^\d+$') y JOIN b.v ON v.i4 * 4 = x

-- Dates and times in the session's zone
SET TimeZone = 'America/New_York'
SELECT tz, tz::date, tz::timestamp, ts::timestamptz, dt::timestamptz, tz + '1 day', tz + '24 hours', date_trunc('day', tz), extract(hour FROM tz), tz::text, to_jsonb(tz) FROM a.t
SELECT id FROM a.t WHERE tz >= '2024-03-10 03:00' AND tz < DATE '2024-11-04'
SELECT tz::date, count(*) FROM b.big GROUP BY 1
SELECT tz, ta FROM a.edge, a.rare
SET TimeZone = 'Australia/Lord_Howe'
SELECT date_trunc('day', tz), count(*) FROM b.big WHERE id < 1000 GROUP BY 1
