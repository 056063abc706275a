create table p (i int, n numeric, m numeric(10,2), f float8, t text, v varchar(5), c char(3), d date, ts timestamp, tz timestamptz, u uuid, s smallint, b bool)
insert into p values (1, 1.0, 1, 1, 'a', 'a ', 'a', '2020-01-01', '2020-01-01', '2020-01-01', '00000000-0000-0000-0000-000000000001', 1, true)
insert into p values (null, 'NaN', 'NaN', 'NaN', '', '', '', 'infinity', 'infinity', 'infinity', 'ffffffff-0000-0000-0000-000000000001', -1, null)
insert into p values (-5, '-Infinity', -1.25, '-0', 'é', 'B', 'B', '-infinity', '-infinity', '0001-01-01 BC', null, null, false)
insert into p default values
insert into p (i, n, m, t) values (7, 1e40, 99999999.99, repeat('z', 200)), (8, 1e-30, 0, 'b')
select i from p where i > 1.5 or i = 1.0
select i from p where i <> 1
select i from p where i not in (1, null)
select i from p where i is distinct from 1
select i from p where i is not distinct from null
select i from p where i < 9000000000 and s < 100000
select i from p where n > 5
select i from p where n = 'NaN' or m = 'NaN'
select i from p where m > 99999999.985
select i from p where m = 1.001 or m::int = -1
select i from p where m::numeric(10,0) = -1
select i from p where n < 0
select i from p where n = 1
select i from p where f = 0 or f > 5
select i from p where t > 'z'
select i from p where t = ''
select i from p where v = 'a'::char(3)
select i from p where v::char(3) = 'a'
select i from p where c = 'a  '
select i from p where c::text = 'a'
select i from p where t::varchar(1) = 'z'
select i from p where t::name = repeat('z', 200)::name
select i from p where d > '3000-01-01'
select i from p where d = timestamp '2020-01-01'
select i from p where d < timestamptz '2020-01-01 01:00'
select i from p where ts = date '2020-01-01'
select i from p where ts::timestamp(0) >= '2020-01-01'
select i from p where tz < '0001-01-01'
select i from p where u > '80000000-0000-0000-0000-000000000001'
select i from p where (i, s) > (0, 0)
select i from p where not (i > 0)
select i from p where (i > 0) is not true
select i from p where b is not true
select i from p where i = any ('{}')
select i from p where i <> all ('{}')
select i from p where i < any ('{{0,null},{2,-9}}')
select i from p where 0 > i
select i from p where p is null
select i from p where t like 'z%'
select i from p where coalesce(i, 0) = 0
select a.i, b.i from p a left join p b on a.i = b.i and b.i > 5 where b.i is null
select a.i from p a join p b on a.i = b.s where b.t = 'a'
select count(*), min(n), max(n), sum(m), max(t) from p
select sum(n) from p where i > 0
select m * m * m * m * m from p
alter table p add z int
select count(*) from p where z is null
select count(*) from p where z is distinct from 1
alter table p alter i type text
select i from p where i < '2'
alter table p alter m type float8
select i from p where m > 1
create table ty as select 1::oid o, 'a'::name n, 'a'::"char" c, '1 day'::interval i, '{"a": 1,  "a":2}'::json j, array[[1,2],[3,4]] a, '[0:1]={1,2}'::int[] lb, array[1.0, 'NaN', 1e60] an, 1e-100 num, ''::bytea b, '-0'::float4 f from generate_series(1, 3000)
select distinct ty::text from ty
create table ty3 as select x::numeric(38,10) a, x::numeric(19,0) b, x::numeric(5,-2) c, (x/1e9)::numeric(3,7) d, x::numeric(60,20) e from generate_series(-3000, 3000) x
select sum(a), sum(b), sum(c), sum(abs(d)), max(e), min(c), min(d) from ty3
create table ty4 as select sum(a) s, avg(a) v, coalesce(max(a), 0) co, a / 3 q, case when a > 0 then a else 0 end k from ty3 group by a
select md5(string_agg(ty4::text, ',' order by s)) from ty4
create table ty5 as select coalesce(nullif(a, 1), 2.5) x, a::numeric y from ty3
select * from ty5 where y between 0 and 2
create table wide as select g, repeat(md5(g::text), 10000) s, decode(repeat('ab', g), 'hex') b from generate_series(1, 40) g
update wide set g = g + 1 returning g, length(s), md5(s), b
select sum(length(s)), md5(string_agg(b, '' order by g)) from wide
