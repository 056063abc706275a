-- Text orders and classifies by its bytes, whatever the collations of a source and of its columns.
SELECT t.id, v.id, t.vc < v.s, t.s >= v.vc, greatest(t.vc, v.s, 'Z'), t.vc || v.s > 'aZ', coalesce(t.vc, v.s) BETWEEN 'A' AND 'a' FROM a.t, b.v
SELECT u.s, v.s FROM a.u JOIN b.v ON u.s = v.s OR v.s LIKE u.s OR strpos(v.s, u.s) > 0
SELECT s FROM a.u UNION SELECT s FROM b.v UNION SELECT vc FROM a.t ORDER BY 1
SELECT s FROM b.v WHERE s IN (SELECT s FROM a.u) OR s > ALL (SELECT vc FROM a.t WHERE vc < 'a') OR s = ANY (sa)
SELECT nullif(v.s, u.s), CASE v.s WHEN u.s THEN 1 END, v.s IS DISTINCT FROM u.s, (v.s, 1) < (u.s, 2), ARRAY[v.s, u.s] < v.sa FROM a.u, b.v
SELECT id, rank() OVER (ORDER BY s), max(s) OVER (PARTITION BY lower(vc)), lag(s, 1, vc) OVER (ORDER BY sa, id) > 'Z' FROM b.v
SELECT s, count(*) FROM b.v GROUP BY ROLLUP (s) ORDER BY s, 2
SELECT DISTINCT s FROM b.v ORDER BY s DESC
SELECT DISTINCT ON (s) s, id FROM b.v ORDER BY s, id LIMIT 3
SELECT array_agg(DISTINCT s), array_agg(DISTINCT sa::text), string_agg(DISTINCT s, vc), jsonb_agg(DISTINCT s), mode() WITHIN GROUP (ORDER BY s DESC) FROM b.v
SELECT jsonb_agg(DISTINCT to_jsonb(s)), array_agg(id ORDER BY to_jsonb(s), id), percentile_disc(0.4) WITHIN GROUP (ORDER BY to_jsonb(s)) FROM b.v
SELECT id, to_jsonb(s) > '"Z"', greatest(to_jsonb(s), '"Z"'), ARRAY[to_jsonb(s)] > ARRAY['"Z"'::jsonb], to_jsonb(s) > ANY (ARRAY['"Z"'::jsonb]), to_jsonb(s) > ALL (SELECT jb FROM b.v WHERE id = 2) FROM b.v
SELECT id FROM b.v ORDER BY ROW(s, id)
SELECT id, i4::text < 'a', upper(md5(s)) < 'a', chr(65 + id::int) < 'a', jb ->> 'a' < 'Z', encode(bin, 'escape') < 'a', to_char(dt, 'Mon') < 'a', lower(to_char(dt, 'FMMONTH')) FROM b.v
SELECT id, upper(s || 'i'), lower(s || 'I'), initcap('i' || s), s ILIKE 'É', s ~ '[[:alpha:]]', s ~ '^[A-z]', regexp_replace(s, '\W', '#'), regexp_split_to_array(s || 'éa', '\m'), substring(s FROM '\w'), s SIMILAR TO '\w' FROM b.v
SELECT id, width_bucket(s, ARRAY['B', 'a']), quote_ident(s), translate(s, 'é', 'e'), array_position(sa, s), sa @> ARRAY[s], array_remove(sa, s) FROM b.v
SELECT to_char(d * 1000, 'L9G9S99D99'), to_char(dt, 'TMMonth TMDy'), to_number(i2 || ',5', '99D9') FROM b.v
SELECT nm FROM a.rare WHERE nm > 'Z' OR nm::text < 'a' ORDER BY nm || 'x'
WITH RECURSIVE r (s, step) AS (SELECT s, 1 FROM a.u UNION SELECT v.s, step + 1 FROM r JOIN b.v ON v.s > r.s WHERE step < 3) TABLE r
WITH x AS MATERIALIZED (SELECT s, upper(vc) AS up FROM b.v) SELECT x.s, y.up FROM x JOIN x y ON x.s = y.up OR x.s < y.up
SELECT x FROM b.v, LATERAL (VALUES (s), (vc), (upper(s))) y (x) ORDER BY x
SELECT (SELECT max(s) FROM a.u) = s, (SELECT upper(s) FROM a.u WHERE id = 1) < s, ARRAY(SELECT s FROM a.u ORDER BY s) = sa FROM b.v
SELECT s FROM b.v ORDER BY s COLLATE "C" DESC
