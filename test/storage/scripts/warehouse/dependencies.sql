create table a (id int primary key, x text, u1 int, n numeric)
create table b (id int, y text, u2 int)
insert into a values (3, 'c', 1, 1.0), (1, 'a', 2, 2.00), (2, 'b', 3, 3)
insert into b values (2, 'bb', 1), (3, 'cc', 1), (4, 'dd', 1)
create view j1 as select id, x, y from a join b using (id)
create view j2 as select id, x, y from a natural full join b
create view j3 as select x from a where exists (select from b where b.id = a.id)
create view j4 as select p, q from a as t (p, q)
create view j5 as select count(*) from a, b
create view j6 as select (select max(y) from b) m, x from a order by x desc
create view j7 as with c as (select id, y from b) select * from c
create view j8 as select id, x from a union select id, y from b
create view j9 as select id, sum(id) over (order by x) from a
create view j10 as select j.id from (a join b using (id)) j
create view j11 as select l.z from a, lateral (select a.id + 1 as z) l
create view j12 as select id, x from a group by id
create view j13 as select distinct on (x) id from a
create view j14 as select string_agg(x, ',' order by n) from a
alter table a drop u1
alter table b drop u2
alter table a add y int
alter table b add x int
alter table b add n int
alter table a rename id to k
alter table b rename y to yy
table j1
table j2
table j3
table j4
table j5
select * from j6 -- order by
select * from j6 limit 1
table j7
table j8
table j9
table j10
table j11
table j12
table j13
table j14
code: alter table a drop n
code: alter table b drop id
code: alter table b drop yy
code: alter table a drop constraint a_pkey
create table c (p int, q int, r int)
insert into c values (1, 2, 3)
create view k1 as select to_jsonb(c) j, row_to_json(c) r, c::text t from c
alter table c rename q to qq
table k1
alter table c add s int default 4
table k1
alter table c drop r
table k1
drop view k1
create view k2 as select p from (select * from c) s
alter table c drop qq
drop view k2
create view k3 as select 1 as one where exists (select * from c)
alter table c drop qq
alter table c alter qq type text
table k3
drop view k3
create view k4 as select p from c order by qq
alter table c drop qq
drop view k4
create view k5 as with unused as (select qq from c) select 1 as one
alter table c drop qq
table k5
drop view k5
create view k6 as select 1 as one from c join c d using (qq)
alter table c drop qq
drop view k6
create view k7 as select qq from c union all select 1
alter table c drop qq
drop view k7
create view k8 as select 1 as one where 1 in (select qq from c)
alter table c drop qq
drop view k8
create view k9 as select public.c.p, c.qq from public.c
alter table c rename to cc
create schema other
alter table cc set schema other
table k9
create view k10 as values (1, 'a'), (2, null)
table k10
create view k11 as select null as a, 'x' as b, 1.50 as c, 'a'::varchar(3) d, 1::numeric(5,2) e;
table k11
create view k12 as (select 1 as a) -- trailing
table k12
create view k13 as with recursive r(n) as (select 1 union all select n + 1 from r where n < 3) select * from r
select * from k13 a, k13 b
create view k14 as select $1::int
create materialized view k17 as select 1 as data with data
create materialized view k18 (z) as select 1 data with no data
select 1; create view k19 as select k, date '2020-01-02' d from a /* é */ where x <> 'é'; select 2
table k19
create view k20 as select * from generate_series(1, 2) g, unnest(array['a']) with ordinality u
table k20
create view k21 as select
table k21
create view k22 as select interval '1' year a, interval '1-2' b, timestamptz '2020-01-01 10:00' c, time '10:00' d, '2020-01-01'::date + 1 e, date '2020-01-01' in ('2020-01-01', '1/2/2020') f, date '2020-01-05' between '2020-01-01' and '1/6/2020' g, '1/2/2020'::text::date h, case date '2020-01-02' when '1/2/2020' then 1 end i
set datestyle = 'dmy'; set timezone = 'Asia/Tokyo'; table k22; reset datestyle; reset timezone
alter view k10 rename column1 to z
refused: alter view k10 alter column z set default 1
create or replace view k10 as select 1 as z, 'x'::text as column2, 3 as more
alter table k10 rename to k100
table k100
set search_path = other; create view sp as select * from cc; reset search_path
create table cc (zz int)
table other.sp
drop view if exists k100, nope, k11 cascade
create view r1 as select random() r
select count(distinct r) from r1, generate_series(1,5)
create view t1 as table a
select t1::text from t1 where k = 1
select k, x from t1 group by k
create materialized view mv as select * from j1 order by id desc
select * from mv -- order by
alter materialized view mv rename column x to xx
refresh materialized view mv
table mv
truncate mv
copy mv to stdout
copy j1 to stdout
create view unicode as select U&'d\0061t' a, U&'d!0061t' uescape '!' b where 'a' = U&'\0061'
table unicode
create view grouped as select count(*) from a group by n order by max(x)
code: alter table a alter n type int
create table rec (a int, b text, c int); insert into rec values (1, 'x', 2)
create view f1 as select (x).*, 0 as last from (select rec x from rec) s
create view f2 as select ((array_agg(rec))[1]).c from rec
create view f3 as select u.*, (rec).b as again from rec, unnest(array[rec]) u
alter table rec add d int default 9
alter table rec rename c to z
code: alter table rec drop a
table f1
table f2
table f3
