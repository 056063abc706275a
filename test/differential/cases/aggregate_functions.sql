-- Plain aggregates
SELECT count(*), count(x), sum(x), avg(x), min(x), max(x), sum(x::int8), avg(x::int2), sum(x / 3.0), avg(x::float4), sum(x::float4 / 3::float4), bit_and(x), bit_or(x), bit_xor(x) FROM (VALUES (1), (NULL), (7), (13)) v(x)
SELECT count(*), count(x), sum(x), avg(x), min(x), stddev(x), bool_and(x > 0), string_agg('a', ','), array_agg(x), regr_count(x, x), corr(x, x), any_value(x) FROM (VALUES (1)) v(x) WHERE false
SELECT sum(x), avg(x) FROM (VALUES (9223372036854775807), (9223372036854775807)) v(x)
SELECT sum(x), avg(x), var_pop(x), max(x) FROM (VALUES ('Infinity'::numeric), (1)) v(x)
SELECT sum(x), avg(x), var_pop(x), stddev(x) FROM (VALUES (1), ('Infinity'::float8)) v(x)
SELECT sum(x) FROM (VALUES (1e308::float8), (1e308)) v(x)
SELECT var_pop(x) FROM (VALUES (1e200::float8), (-1e200)) v(x)
SELECT sum(x) FROM (VALUES (3e38::float4), (3e38::float4)) v(x)
SELECT sum(x), avg(x), min(x) FROM (VALUES (interval '1 month'), ('1 day 01:00'), (NULL), ('-3 s')) v(x)
SELECT min(x), max(x), min(a), max(a), bool_and(b), bool_or(b), every(b) FROM (VALUES ('a', ARRAY[1, 2], true), ('B', ARRAY[1], NULL), ('é', NULL, false)) v(x, a, b)
SELECT string_agg(x, d), string_agg(x::bytea, d::bytea), array_agg(x), array_agg(ARRAY[x, d]) FROM (VALUES (NULL, '0'), ('a', '1'), ('b', NULL), ('', '3')) v(x, d)
SELECT array_agg(a) FROM (VALUES (ARRAY[1]), (NULL)) v(a)
SELECT array_agg(a) FROM (VALUES ('{}'::int[])) v(a)
SELECT array_agg(a) FROM (VALUES (ARRAY[1]), (ARRAY[1, 2])) v(a)
-- Statistics
SELECT var_pop(x), var_samp(x), stddev_pop(x), stddev(x), variance(x::int), stddev(x::int8), var_pop(x::float8), stddev(x::float4) FROM (VALUES (1.5), (2.25), (1000000), (NULL), (-7)) v(x)
SELECT var_pop(x), var_samp(x), stddev_pop(x), var_pop(x::float8), stddev_samp(x::float8), var_pop('NaN'::float8), var_samp('NaN'::numeric) FROM (VALUES (1.50)) v(x)
SELECT corr(y, x), covar_pop(y, x), covar_samp(y, x), regr_count(y, x), regr_avgx(y, x), regr_avgy(y, x), regr_sxx(y, x), regr_syy(y, x), regr_sxy(y, x), regr_slope(y, x), regr_intercept(y, x), regr_r2(y, x) FROM (VALUES (1.1, 2), (2.7, 3.3), (NULL, 1), (10, -4.9), (0.3, 7)) v(x, y)
SELECT corr(1, x), regr_r2(1, x), regr_slope(x, 1), regr_r2(x, 1), covar_pop(x, 'Infinity'), regr_sxx('NaN', x) FROM (VALUES (1), (2)) v(x)
-- Ordered sets
SELECT percentile_cont(0.3) WITHIN GROUP (ORDER BY x), percentile_disc(0.5) WITHIN GROUP (ORDER BY x DESC), percentile_cont('{{0,NULL},{0.9,1}}'::float8[]) WITHIN GROUP (ORDER BY x), percentile_disc(ARRAY[0, 0.26]) WITHIN GROUP (ORDER BY x::text), percentile_cont(0.4) WITHIN GROUP (ORDER BY x * interval '1 day'), mode() WITHIN GROUP (ORDER BY x), percentile_disc(NULL::float8) WITHIN GROUP (ORDER BY x) FROM (VALUES (1), (3), (3), (NULL), (10)) v(x)
SELECT percentile_cont(1.5) WITHIN GROUP (ORDER BY x) FROM (VALUES (1)) v(x)
SELECT rank(3) WITHIN GROUP (ORDER BY x), dense_rank(4) WITHIN GROUP (ORDER BY x NULLS FIRST), percent_rank(3) WITHIN GROUP (ORDER BY x DESC), cume_dist(3) WITHIN GROUP (ORDER BY x), rank(3, 'b') WITHIN GROUP (ORDER BY x, y DESC) FROM (VALUES (1, 'a'), (3, 'a'), (3, 'c'), (NULL, 'a'), (10, NULL)) v(x, y)
SELECT rank(1) WITHIN GROUP (ORDER BY x), percent_rank(1) WITHIN GROUP (ORDER BY x), cume_dist(1) WITHIN GROUP (ORDER BY x), mode() WITHIN GROUP (ORDER BY x), percentile_cont(0.5) WITHIN GROUP (ORDER BY x) FROM (VALUES (1)) v(x) WHERE false
-- Windows
SELECT x, row_number() OVER w, rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w, ntile(2) OVER w, lag(x) OVER w, lead(x, 2, -1) OVER w, first_value(x) OVER w, last_value(x) OVER w, nth_value(x, 2) OVER w FROM (VALUES (1), (3), (3), (NULL)) v(x) WINDOW w AS (ORDER BY x) ORDER BY 2

-- The engine hopes for narrow arguments and finite years, and starts again
SELECT extract(year FROM d), extract(second FROM d::timestamp), count(*) FROM (VALUES (date '2020-05-01'), ('infinity'), ('0044-03-15 BC'), (NULL), ('2020-06-01')) v(d) GROUP BY 1, 2 ORDER BY 1
SELECT extract(month FROM d), sum(extract(doy FROM d) * 1.5), max(extract(microseconds FROM d)) FROM (VALUES (timestamp '2020-05-01 1:2:3.456789'), (NULL), ('2021-05-09')) v(d) GROUP BY 1 ORDER BY 1
SELECT sum(x * x), avg(x * x - x), sum(-x + 0.001) FROM (VALUES (9999999999999.99::numeric(15,2)), (1.25::numeric(15,2)), (NULL::numeric(15,2))) v(x)
SELECT g, sum(x * 0), sum(x), avg(1 - x) FROM (VALUES (1, 'NaN'::numeric(15,2)), (1, 1.25::numeric(15,2)), (2, 2::numeric(15,2))) v(g, x) GROUP BY 1 ORDER BY 1
