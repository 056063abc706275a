-- Subqueries, conditionals and orders that the local engine has to be led through.
select n, (select array_agg(m) from (select m from generate_series(1,5) m order by m desc limit n) s) from generate_series(0,3) n order by 1
select n, array(select m from generate_series(1,5) m where m > n order by m desc offset n) from generate_series(0,3) n order by 1
select * from generate_series(1,3) n, lateral (select m from generate_series(1,5) m order by m limit n) s order by 1,2
select * from generate_series(1,3) n left join lateral (select m from generate_series(1,5) m where m > n*2 order by m limit 1) s on true order by 1,2
select n, (select count(*) from generate_series(1,3) a full join generate_series(2,4) b on a = b where coalesce(a,b) > n) from generate_series(1,3) n order by 1
select n, (select count(b) from generate_series(1,3) a left join generate_series(2,4) b on a = b and b > n) from generate_series(1,3) n order by 1
select n, (with recursive r(x) as (select n union all select x+1 from r where x < 5) select sum(x) from r) from generate_series(1,3) n order by 1
select n, (with c as (select n*2 k) select a.k+b.k from c a, c b) from generate_series(1,3) n order by 1
select a, b from generate_series(1,3) a left join generate_series(2,4) b on a = b and b in (select c from generate_series(1,2) c where c >= a) order by 1,2
select generate_series(1,2) g, count(*) from generate_series(1,3) group by 1 order by 1
select n, generate_series(1,n) from generate_series(1,3) n order by n desc limit 4
select x, x is null, x is not null from (select row(null::int, null::int) x union all select null union all select row(1,null::int)) t
select t from generate_series(1,2) n left join (select 1 a, null::int b) t on a = n order by n
select to_json(t), row_to_json(t), t::text from (select 1 a, 'x y' "B", array[1.50] c) t
select (select sum(n) from generate_series(1,2)) from generate_series(1,3) n
select (select sum(n)) from generate_series(1,3) n
select n from generate_series(1,3) n group by n having (select max(n)) > 1 order by 1
select 1 from generate_series(1,3) having true
select count(*) from generate_series(1,0) group by grouping sets ((),())
select 1 a, count(*) from generate_series(1,3) group by rollup(1) order by 1 -- refused
select from generate_series(1,3) union select
select count(*) from (select from generate_series(1,3) intersect all select from generate_series(1,2)) t
select (1,2) in (select 1, null::int), (1,2) not in (select 2, null::int), (1,2) < all (select 1, 3), (1,2) = (select 1, 2), (1,2) = (select 1, 2 where false)
select n, n in (select nullif(m,2) from generate_series(1,3) m where m <= n), n > all (select nullif(m,2) from generate_series(1,3) m where m < n), null::int in (select m from generate_series(1,3) m where m > n) from generate_series(1,4) n order by 1
select x from (values (0.0::float8), ('-0')) t(x) order by x, x::text
select x, count(*) from (values ('-0'::float8)) t(x) group by x
select min(x), max(x), sum(x) from (values ('-0'::float8)) t(x)
select min(x), max(x) from (values (1.0),(1.00)) t(x)
select ntile(3) over (order by n), lag(n,-1) over (order by n), lead(n,n,0) over (order by n), nth_value(n,2) over (order by n) from generate_series(1,4) n
select string_agg(x::text, ',') from (select x from generate_series(1,5) x order by x desc) s
select row_number() over (), x from (select x from generate_series(1,5) x order by x desc) s
select x % 2, array_agg(x) from (select x from generate_series(1,6) x order by x desc) s group by 1 order by 1
with c as (select x from generate_series(1,5) x order by x desc) select array_agg(x) from c
select array_agg(x) from (select 3 x union all select 1 union all select 2) t
select array_agg(x), json_agg(y) from unnest(array[3,1,2]) x, unnest(array['a','b']) y
select k, array_agg(v) from (values (1,'c'),(2,'z'),(1,'a'),(1,'b')) t(k,v) group by k order by k
select array(select unnest(a) order by 1), array(select x*2 from unnest(a) x), (select string_agg(x::text,'') from unnest(a) x) from (values (array[3,1,2]), (array[9,8])) t(a) order by 1
select (select json_agg(e) from jsonb_array_elements(j) e), (select jsonb_object_agg(key, value) from jsonb_each(j->0)) from (values ('[{"b":1,"a":2},3,1]'::jsonb), ('[{"z":0},2]')) t(j) order by j
select exists (select 1/0), exists(select 1/n from generate_series(0,1) n)
select n from generate_series(0,2) n where n = 0 or 4/n > 2 order by 1
select coalesce(n, 1/(n-n)), case when n > 0 then 1 else (select 1/(n-1)) end from generate_series(1,2) n
select case when n = 1 then 0 else (select 10/(n-1)) end from generate_series(1,2) n
select case when n = 1 then 0 else (select sum(m/(n-1)) from generate_series(1,2) m) end from generate_series(1,2) n
select n from generate_series(1,2) n where n > 1 and exists (select from generate_series(1,2) m where m/(n-1) = 1)
select x::int from (values ('1'),('a')) t(x) where x ~ '^[0-9]+$'
select * from (select x::int v from (values ('1'),('a')) t(x) where x ~ '^[0-9]+$') s join generate_series(1,2) n on n = v
select n, sum(n) over w, avg(n) over (w rows 1 preceding) from generate_series(1,3) n window w as (order by n)
select d, count(*) over (order by d range between interval '1 month' preceding and current row) from (values (date '2024-03-31'), ('2024-02-29'), ('2024-02-28'), ('infinity'), (null)) t(d) order by 1
select distinct on (n%2) n%2, n from generate_series(1,5) n order by n%2, n desc
select array_agg(distinct n%3), string_agg(distinct (n%3)::text, '' order by (n%3)::text desc), count(distinct (n%2, n%3)) from generate_series(1,9) n
select n, (select count(b) from generate_series(1,3) a left join generate_series(2,4) b on a = b + n) from generate_series(0,3) n order by 1
select n, (select count(b) from generate_series(1,3) a left join generate_series(2,4) b on a = b and a > n * 1.5) from generate_series(0,3) n order by 1
select n, n = 1 or (select 10/(n-1)) > 2, n <> 1 and exists(select where 10/(n-1) > 2), coalesce(nullif(n,2), (select 1/(n-1))) from generate_series(1,2) n
select string_agg(x::text, ''), json_agg(x) from (select generate_series(5,1,-1) x union all select 9 union all (select y from generate_series(1,3) y order by y desc)) t
select n, (select array_agg(x) from (select n x union all select 0 union all select n*2) t) from generate_series(1,3) n order by 1
-- A volatile call runs once for each row, however often its value is read.
select count(distinct r) from (select (select random()) r from generate_series(1,10)) t
select count(distinct r) from (select (select random() + 0*n/n) r from (select 1 n from generate_series(1,10)) g) t
select count(distinct r) from generate_series(1,10) n, lateral (select random() r where n > 0) t
select count(distinct r) from (select gen_random_uuid() r from generate_series(1,10)) t
select count(*) from (select random() r from generate_series(1,1000)) t where r <> r
select bool_and(a = b) from (select r a, r b from (select random() r from generate_series(1,100)) t) u
select count(*) from generate_series(1,100) where random() < 2 and random() <> random()
select sum(case (random()*2)::int when 0 then 1 when 1 then 1 when 2 then 1 else 1000 end) from generate_series(1,1000)
select count(*) from (select random() a, random() b from generate_series(1,100)) t where a = b
