-- Where DuckDB, left to itself, differs from PostgreSQL. Every operand is read from a table, so that it reaches the engine.

-- Integers and floats
SELECT i4 / 2, -i4 / 2, i4 % -3, i4 # 6, i4 << 31, to_hex(i4 * 37), i4 ^ 10 FROM a.t
SELECT i2 + 1 FROM a.edge
SELECT i4 / -1 FROM a.edge WHERE id = 2
SELECT id / i4 FROM a.t
SELECT id % i4 FROM a.t
SELECT id / f8 FROM a.t
SELECT f8 * 10 FROM a.edge WHERE id = 1
SELECT f8, round(f8), f8 * 1e15, f8::text FROM a.t
SELECT power(f8, 0.5) FROM a.t
SELECT count(*) FROM a.edge WHERE i4 + 1 > 5
SELECT sum(i4), pg_typeof(sum(i4)), avg(i4), stddev(i4) FROM a.t

-- Numerics
SELECT id / d FROM a.t
SELECT d / 3, d / 4.00, wide / 1, n / 7, sqrt(abs(d)), round(d, 3), coalesce(d, 2.255), d * 1e3, d::numeric(50,10), n::text::numeric FROM a.t
SELECT d::numeric(15,2) * d::numeric(15,2), wide + wide, wide * wide, (id / 10.0)::numeric(38,20) * (id / 10.0)::numeric(38,20) FROM a.edge
SELECT (999999999999999998 + id)::numeric(18,0) + (999999999999999998 + id)::numeric(18,0), (repeat('9', 37 + id))::numeric(38,0) + 1 FROM a.one
SELECT avg(d), percentile_cont(0.5) WITHIN GROUP (ORDER BY d) FROM a.u

-- Input from text
SELECT d::text::int FROM a.t WHERE id = 2
SELECT x::bool FROM a.one, unnest(ARRAY['on', 'of', 'y' || repeat('es', id)]) x
SELECT ('P' || id || 'DT2H')::interval, ('Jan ' || id || ' 2024')::date, ('2024-01-01 12:00+0' || id)::timestamp, ('2024-03-10 12:00+0' || id)::timestamptz, ('\x414' || id)::bytea, ('{1,' || id || '}')::int[] FROM a.t

-- NULLs and rows
SELECT string_agg(coalesce(i4::text, 'N'), ',' ORDER BY i4 DESC) FROM a.t
SELECT id, ROW(id, i4) = ROW(id, i4), ROW(i2, i4) IS NULL, (id, i4) NOT IN (SELECT 3, i4 FROM b.v WHERE id = 4) FROM a.t
SELECT sum(CASE WHEN id <> 6 THEN 0 ELSE (SELECT v.id FROM b.v WHERE v.id > t.id) END) FROM a.t
SELECT "A" FROM (SELECT id AS a, i4 AS "A" FROM a.t) x

-- Strings
SELECT ch = 'a  ', length(ch), concat(ch, '|', NULL, ok), s::varchar(3), upper(s), initcap(s), octet_length(s), btrim(s, 'a'), lpad(s, 3, ''), format('%s-%L', s, vc), substring(s, -1, 3) FROM a.t
SELECT s LIKE '%a\_\%', s ~ 'b', s ~* 'B', s SIMILAR TO 'a%', substring(s FROM 'b.C'), regexp_replace(s || s, '(a)\1', 'x'), regexp_replace(s, 'a(?=b)', 'x'), regexp_replace(s, 'a|ab', 'x'), regexp_replace(s || chr(10) || 'b', 'a.b', 'x') FROM a.t
SELECT substring(s, 2, i4) FROM a.t
SELECT split_part(s, ',', i4) FROM a.t
SELECT chr(i4) FROM a.t WHERE i4 = 0
SELECT to_char(dt, 'YYYY-MM-DD'), to_char(d, '9,999.99'), to_date(id || '/03/2024', 'DD/MM/YYYY') FROM a.t

-- Dates and times
SELECT date_trunc('month', dt), date_trunc('century', ts), extract(second FROM ts), extract(epoch FROM ts), extract(epoch FROM iv), dt - '2024-01-01', pg_typeof(dt - dt) FROM a.t
SELECT age(ts, '2024-01-30'), iv * 1.5, justify_hours(iv), tz AT TIME ZONE 'America/New_York', tz AT TIME ZONE 'UTC+3' FROM a.t
SELECT dt - 1 FROM a.edge WHERE id = 5

-- Arrays and JSON
SELECT ia[-1], ia[0], array_length(ia, 1), cardinality(ia), sa || 'x'::text FROM a.t
SELECT js::jsonb, jb = '{"b": [1, 2], "a": 1}', jb > '10', js ->> 'b', json_build_object('$x', id) ->> '$x', jb @> '{"b": 1}' FROM a.t

-- A sort keeps the sign of zero
SELECT first_value(sa) OVER (ORDER BY f8, id), f8 FROM b.v
SELECT f4, rank() OVER (ORDER BY f4) FROM a.t
SELECT f8, count(*) OVER (PARTITION BY f8) FROM b.v
SELECT f8, count(*) OVER (ORDER BY f8 RANGE 1 PRECEDING) FROM b.v
SELECT f8, string_agg(s, '') OVER (PARTITION BY f8, id), sum(f8) OVER (ORDER BY f8, id) FROM b.v
SELECT f8 FROM b.v ORDER BY f8, id
SELECT f8 FROM b.v ORDER BY f8, id OFFSET 1
SELECT DISTINCT ON (f8) f8, id FROM b.v ORDER BY f8, id DESC
SELECT f4 FROM a.t INTERSECT ALL SELECT f4 FROM a.t
SELECT f4 FROM a.t EXCEPT ALL SELECT f4 FROM b.v WHERE id = 1
SELECT f4, iv FROM a.t UNION SELECT f4, iv FROM b.empty
SELECT t.id, x.* FROM a.t, LATERAL (SELECT f8 FROM b.v WHERE v.id > t.id ORDER BY f8, id LIMIT 2) x
SELECT v.f8, t.id FROM b.v JOIN a.t ON v.f8 < t.f8 AND v.id > t.id
SELECT v.f8, t.f8 FROM b.v FULL JOIN a.t ON v.f8 = t.f8
