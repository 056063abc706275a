-- Windows whose frames are as long as their partitions, over enough rows that quadratic work would show.
select md5(string_agg(s::text, ',' order by n)) from (select n, sum(sqrt(n::float8)) over (order by n) s from generate_series(1, 50000) n) t
select md5(string_agg(s::text, ',' order by n)) from (select n, avg(n / 7.0::float8) over (partition by n % 3 order by n rows unbounded preceding) s from generate_series(1, 50000) n) t
select md5(string_agg(s::text, ',' order by n)) from (select n, sum((n / 4.0)::float4) filter (where n % 5 > 0) over (order by n desc) s from generate_series(1, 5000) n) t
select n, sum(nullif(n, 1)::float8) over (partition by n % 2 order by n / 4), count(*) over (order by n) from generate_series(1, 12) n order by n
select md5(string_agg(s::text, ',' order by n)) from (select n, sum(1 / n::float8) over (order by n rows 20 preceding) s from generate_series(1, 5000) n) t
select sum(s) from (select stddev(n * 0.25) over (partition by n % 3) s from generate_series(1, 30000) n) t
select sum(s) from (select var_pop(n) over (order by n) s from generate_series(1, 30000) n) t
select count(distinct s), max(s) from (select corr(n, n % 7) over (partition by n % 3 order by n rows between unbounded preceding and unbounded following) s from generate_series(1, 30000) n) t
select n, array_agg(n) over (partition by nullif(n % 3, 0) * 1.0 order by n desc rows between unbounded preceding and unbounded following), sum(n::float8) over (), row_number() over (order by n) from generate_series(1, 7) n order by n
select n, (select max(s) from (select sum(m::float8) over (order by m) s from generate_series(1, n) m) t), (select max(s) from (select stddev(m::float8) over (partition by m % 2) s from generate_series(1, n) m) t) from generate_series(1, 4) n order by n
select sum(x) over (order by x) from (values (1e308::float8), (1.5e308)) t(x)
select stddev(x), variance(x), var_pop(x), stddev_pop(x::int8), variance(distinct x) from (values (1.5), (2.25), (2.25), (100), (null)) t(x)
select g, stddev(x), var_pop(x) filter (where x > 0) from (values (1, 'NaN'::numeric), (1, 2), (2, 'Infinity'), (2, 1), (3, 7), (4, null), (5, 1e40), (5, 3e-30)) t(g, x) group by g order by g
select variance(x) from (values (9223372036854775807), (-9223372036854775807), (5)) t(x)
with recursive r(n) as (select 1.5 union select (n + 1) % 4 from r) select n from r order by n
select n / 3 from generate_series(1, 9) n order by 1 offset 1 fetch first (select 2) rows with ties
select n / 3 from generate_series(1, 9) n order by 1 offset 3 fetch first (1 - 1) rows with ties
select n / 3 from generate_series(1, 9) n order by 1 fetch first (-1) rows with ties
select * from (select n, sum(n::float8) over (order by n rows unbounded preceding) s from generate_series(1, 9) n) t where n > 6 order by n
select * from (select n, sum(n::float8) over (order by n) s from generate_series(1, 9) n) t where n % 2 = 0 order by n desc limit 2 offset 1
select s from (select n, sum(n::float8) over (order by n rows unbounded preceding) s from generate_series(1, 9000) n) t join (values (3), (8000)) v(n) using (n) order by 1
select n, sum(n::float8) over (order by n rows unbounded preceding) from generate_series(1, 9) n order by n desc limit 2
select s from (select sum(n::float8) over (order by n rows unbounded preceding) s from generate_series(1, 9) n) t offset 7
select m, (select s from (select n, sum(n::float8) over (order by n rows unbounded preceding) s from generate_series(1, 9) n) t where n = m) from generate_series(3, 4) m order by 1
-- Sums of quotients, whose scales vary and exceed a native decimal's.
select sum(n / 3.0), avg(-1 / (n * 7.0)), sum(1e12 / n), sum(1e-30 / n), sum(n % 2 * 1e20 / 7) from generate_series(1, 5000) n
select x, sum(x) over (order by x) from (values (-999999999999999.9999999999999), (1e15), (-1e-39), (1e-40), (0), (null), ('NaN')) t(x) order by x
