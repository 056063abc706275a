create table t (id int primary key, s varchar(5), n numeric(6,2))
insert into t values (1, 'a', 1.5), (2, 'B', null), (3, 'c', 3)
create view v as select * from t where id < 3
create view w (total) as select sum(n), count(*) from v
create view v as select 1
create view bad as select id, id from t
create view bad as select * from nope
table v
table w
alter table t add column extra int default 7
table v
alter table t rename column s to label
alter table t rename to renamed
create table t (other int)
table v
alter view v rename to v2
alter view v2 rename column n to amount
table v2
table w
select a.id, b.total from v2 a, w b where a.s > 'Z'
alter table renamed drop column n
alter table renamed alter n type int
alter table renamed drop column extra
drop table renamed
drop view v2
drop table v2
drop view renamed
create or replace view w as select 1::numeric as total, 2::bigint as count, 'more' as more
create or replace view w as select 1::numeric as total
create or replace view w as select 1 as total, 2::bigint as count, 'more' as more
create or replace view w as select 1::numeric as sum, 2::bigint as count, 'more' as more
create or replace view t as select 1
table w
create view with_cte as with v2 as (select 5 as id) select id from v2 union all select id from public.v2
table with_cte
create materialized view m as select id, n * 2 as n from renamed
create materialized view if not exists m as select 1
create materialized view later as select * from m with no data
code: table later
insert into renamed values (4, 'd', 4)
table m
refresh materialized view m
table m
refresh materialized view later
table later
refresh materialized view v2
insert into m values (1)
delete from m
create unique index on m (id)
refresh materialized view concurrently m
code: refresh materialized view concurrently later
alter materialized view m rename to m2
drop materialized view m2
drop view m2
code: drop table renamed cascade
table v2
table later
table w
create view fresh as select now() - interval '1 day' < now() as ok, current_date is not null as today, date '2020-01-02' as fixed
table fresh
create table wide (a int, b int, unused int)
create view joined as select distinct on (x.a) x.a, y.b from wide x left join wide y using (a) order by x.a, y.b
alter table wide drop unused
code: alter table wide drop b
