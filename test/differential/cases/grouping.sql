-- What GROUP BY may refer to
SELECT i4 % 2 AS parity, count(*) FROM a.t GROUP BY parity ORDER BY 1
SELECT i4 + 1, (i4 + 1) * 2, count(*) FROM a.t GROUP BY i4 + 1
SELECT -i4 AS i4, count(*) FROM a.t GROUP BY i4
SELECT id, s, js, count(*) FROM a.t GROUP BY id
SELECT t.id, t.n, sum(v.d) FROM a.t LEFT JOIN b.v ON v.i4 = t.i4 GROUP BY t.id
SELECT 1 FROM a.t HAVING count(*) > 100
SELECT 1 FROM b.empty HAVING true
SELECT count(*) FROM b.empty GROUP BY 1 + 0
SELECT count(*) FROM a.t GROUP BY n
SELECT count(*) FROM a.t GROUP BY f8
SELECT count(*) FROM a.t GROUP BY iv
SELECT count(*) FROM a.t GROUP BY jb
SELECT count(*) FROM a.rare GROUP BY pad, fa

-- Grouping sets
SELECT i4, ok, GROUPING(i4, ok), count(*), sum(d) FROM a.t GROUP BY ROLLUP (i4, ok)
SELECT t.ok, v.s, GROUPING(v.s), count(*) FROM a.t JOIN b.v USING (i4) GROUP BY CUBE (t.ok, v.s) HAVING v.s IS NULL
SELECT i4, i4 + 1, count(*) FROM a.t GROUP BY GROUPING SETS ((i4), (i4 + 1), (), ())
SELECT i2, i4, count(*) FROM a.t GROUP BY DISTINCT ROLLUP (i2), ROLLUP (i2, i4)
SELECT i4, count(*), sum(n) FROM b.empty GROUP BY ROLLUP (i4)
SELECT count(*) FROM a.t GROUP BY GROUPING SETS ((), ())
SELECT GROUPING(d), count(*) FROM a.u GROUP BY d
SELECT trim_scale(n), GROUPING(n), count(*) FROM a.t GROUP BY ROLLUP (n)
SELECT id, x.* FROM a.u, LATERAL (SELECT v.ok, count(*) FROM b.v WHERE v.i4 = u.i4 GROUP BY ROLLUP (v.ok)) x
SELECT id, ARRAY(SELECT GROUPING(v.ok, v.s) FROM b.v WHERE v.i4 = u.i4 GROUP BY ROLLUP (v.ok, v.s) ORDER BY 1) FROM a.u
SELECT id, x.* FROM a.u, LATERAL (SELECT count(*) FROM b.v WHERE v.i4 = u.i4 GROUP BY GROUPING SETS ((), (), ok)) x -- may be refused

-- Aggregates
SELECT sum(i2), sum(i4), sum(i8), avg(i2), avg(i8), sum(n), avg(n), sum(d), avg(d), sum(wide), avg(wide), sum(iv), avg(iv) FROM a.t WHERE id <> 5
SELECT sum(n), avg(d), max(d), min(d), max(f8), min(f4), max(wide), sum(f8) FROM a.t
SELECT sum(i4), sum(i8), avg(i8), sum(n), sum(wide), sum(d * d), sum(wide * wide), min(dt), max(dt), min(ts), max(tz) FROM a.edge
SELECT count(*), sum(i4), avg(d), min(s), bool_or(ok), array_agg(id), string_agg(s, ','), jsonb_agg(jb) FROM b.empty
SELECT count(DISTINCT n), count(DISTINCT f8), count(DISTINCT ch), count(DISTINCT iv), count(DISTINCT jb), count(DISTINCT (i4, ok)), sum(DISTINCT d) FROM a.t
SELECT count(*) FILTER (WHERE ok), sum(d) FILTER (WHERE NOT ok), array_agg(id ORDER BY s DESC, id) FILTER (WHERE i4 > 0) FROM a.t
SELECT string_agg(DISTINCT s, '|'), array_agg(DISTINCT vc), json_object_agg(id, n ORDER BY id), jsonb_agg(tz ORDER BY id) FROM a.t
SELECT array_agg(s) FROM (SELECT s FROM a.t ORDER BY s, id) x
SELECT percentile_cont(0.3) WITHIN GROUP (ORDER BY i4), percentile_cont('{0.5,1}'::float8[]) WITHIN GROUP (ORDER BY i8 DESC), percentile_disc(0.5) WITHIN GROUP (ORDER BY s), mode() WITHIN GROUP (ORDER BY s) FROM a.t
SELECT rank('a') WITHIN GROUP (ORDER BY s), cume_dist(1, 'B') WITHIN GROUP (ORDER BY i4, s DESC) FROM a.t
SELECT k, count(*), sum(d), avg(n), sum(f8), stddev(d), var_pop(id), min(s), max(ch), max(tz), count(DISTINCT ch) FROM b.big GROUP BY k
SELECT corr(i4, id), regr_slope(i4, id), covar_pop(i4, i2), stddev(f4) FROM a.u
SELECT sum(f8) FROM a.edge e, generate_series(1, 2) WHERE e.id = 1

-- Windows
SELECT id, row_number() OVER w, rank() OVER (ORDER BY n), dense_rank() OVER (ORDER BY ch DESC), percent_rank() OVER (ORDER BY f8), cume_dist() OVER (ORDER BY iv), ntile(3) OVER w FROM a.t WINDOW w AS (ORDER BY s, id)
SELECT id, lag(n) OVER w, lead(d, 2, 0) OVER w, lag(s, i2) OVER w, first_value(jb) OVER w, last_value(ia) OVER w, nth_value(ch, 2) OVER w FROM a.t WINDOW w AS (PARTITION BY ok ORDER BY id)
SELECT id, sum(d) OVER (w ROWS 1 PRECEDING), avg(n) OVER (w ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING), array_agg(s) OVER (w ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING EXCLUDE CURRENT ROW) FROM b.v WINDOW w AS (ORDER BY id)
SELECT id, count(*) OVER (ORDER BY i4 GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING EXCLUDE TIES), sum(id) OVER (ORDER BY i4 GROUPS CURRENT ROW EXCLUDE GROUP) FROM a.t
SELECT id, count(*) OVER (ORDER BY i4 RANGE 2 PRECEDING), count(*) OVER (ORDER BY d DESC RANGE BETWEEN 1.5 PRECEDING AND 0.001 FOLLOWING), count(*) OVER (ORDER BY f8 RANGE 1 PRECEDING), count(*) OVER (ORDER BY dt RANGE '1 mon' PRECEDING), count(*) OVER (ORDER BY tz RANGE '1 hour' PRECEDING) FROM a.t
SELECT id, count(*) OVER (ORDER BY i8 RANGE BETWEEN 1 PRECEDING AND 9223372036854775807 FOLLOWING), count(*) OVER (ORDER BY ts RANGE '1 day' PRECEDING) FROM a.edge WHERE id <> 2
SELECT id, count(*) OVER (ORDER BY d RANGE BETWEEN 1 PRECEDING AND 1 PRECEDING), count(*) OVER (ORDER BY f8 DESC RANGE BETWEEN 1 FOLLOWING AND 2 FOLLOWING) FROM a.t
SELECT id, count(*) OVER (ORDER BY n RANGE BETWEEN 2 PRECEDING AND 1 PRECEDING), count(*) OVER (ORDER BY dt DESC RANGE BETWEEN '1 day' FOLLOWING AND '2 days' FOLLOWING), count(*) OVER (ORDER BY ts RANGE BETWEEN '2 mons' PRECEDING AND '1 mon' PRECEDING) FROM a.edge WHERE id > 2
SELECT id, count(*) OVER (ORDER BY n RANGE 1 PRECEDING) FROM a.t -- may be refused
SELECT ok, sum(sum(i4)) OVER (ORDER BY ok), count(*) FILTER (WHERE ok) OVER () FROM a.t GROUP BY ok
SELECT * FROM (SELECT id, row_number() OVER (PARTITION BY k ORDER BY s DESC, id) AS r FROM b.big) x WHERE r <= 2
SELECT id, sum(f8 / 3) OVER (ORDER BY id), avg(d) OVER (ORDER BY id ROWS 99 PRECEDING), min(s) OVER (PARTITION BY k) FROM b.big

-- A correlated aggregate has its total even without rows
SELECT NULL::date FROM a.t t1 JOIN LATERAL ((SELECT t1.u, true FROM a.t t2 WHERE ROW(t1.s, t1.vc)::text LIKE '' GROUP BY CUBE (t2.dt)) UNION (SELECT * FROM (VALUES (t1.u, NULL::bool)) v3)) q ON true
SELECT u.id, x.* FROM a.u, LATERAL (SELECT v.ok FROM b.v WHERE v.i8 = u.i8 GROUP BY ROLLUP (v.ok) UNION ALL SELECT true) x
SELECT u.id, x.* FROM a.u, LATERAL (SELECT max(v.id) FROM b.v WHERE v.i8 = u.i8 UNION ALL SELECT 9) x
SELECT u.id, x.* FROM a.u, LATERAL (SELECT 9 UNION ALL SELECT 1 FROM b.v WHERE v.i8 = u.i8 GROUP BY ()) x
SELECT u.id, x.* FROM a.u, LATERAL (SELECT NULL EXCEPT SELECT max(v.id) FROM b.v WHERE v.i8 = u.i8) x
SELECT u.id, (SELECT one.id FROM a.one, (SELECT max(v.id) FROM b.v WHERE v.i8 = u.i8) x(m) WHERE m IS NULL) FROM a.u
SELECT u.id, (SELECT sum(one.id) FROM a.one, (SELECT FROM b.v WHERE v.i8 = u.i8 GROUP BY ROLLUP (v.ok)) x) FROM a.u
SELECT u.id, x.* FROM a.u, LATERAL (WITH c AS (SELECT id FROM b.v WHERE v.i8 = u.i8) SELECT max(id) FROM c UNION ALL SELECT min(id) FROM c) x

-- Whether PostgreSQL 16 shows a constant key as NULL depends on its plan
SELECT 0::int8 FROM a.t GROUP BY CUBE (0::int8) EXCEPT SELECT id FROM b.w -- refused
SELECT coalesce('1e10'::float8, f8) + 0::float8 FROM b.v GROUP BY ROLLUP (coalesce('1e10'::float8, f8)) -- refused
SELECT DISTINCT 'x' FROM a.u GROUP BY ROLLUP (1) -- refused
SELECT u.id, x.* FROM a.u, LATERAL (SELECT DISTINCT u.i2 FROM b.v GROUP BY ROLLUP (u.i2)) x -- refused
SELECT (SELECT u.i2) + 1 FROM a.u GROUP BY ROLLUP ((SELECT u.i2)) -- refused
SELECT DISTINCT k, k + 1 FROM (SELECT 7 AS k FROM a.u) x GROUP BY ROLLUP (k) EXCEPT SELECT id, id FROM b.w
SELECT 'x' AS k, i2, count(*) FROM a.u GROUP BY k, ROLLUP (i2)
SELECT NULL::int, count(*) FROM a.u GROUP BY ROLLUP (1)
