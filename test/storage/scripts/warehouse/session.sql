-- needs one session
create schema if not exists "analytics"
begin; create table "analytics"."m__dbt_tmp" as (with x as (select 1 as id, 'a' as s) select * from x); alter table "analytics"."m__dbt_tmp" rename to "m"; commit
create index if not exists "abc" on "analytics"."m" using btree (id)
drop table if exists "analytics"."m__dbt_backup" cascade
create temporary table "m__dbt_tmp123" as (select 1 as id, 'b' as s)
delete from "analytics"."m" where (id) in (select (id) from "m__dbt_tmp123"); insert into "analytics"."m" ("id", "s") (select "id", "s" from "m__dbt_tmp123")
delete from analytics.m as DBT_INTERNAL_DEST where (id, s) in (select distinct id, s from m__dbt_tmp123 as DBT_INTERNAL_SOURCE)
alter table analytics.m add column "s__dbt_alter" character varying(256); update analytics.m set "s__dbt_alter" = "s"; alter table analytics.m drop column "s" cascade; alter table analytics.m rename column "s__dbt_alter" to "s"
comment on table analytics.m is $dbt_comment_literal_block$hi$dbt_comment_literal_block$
update analytics.m set s = DBT_INTERNAL_SOURCE.s from m__dbt_tmp123 as DBT_INTERNAL_SOURCE where DBT_INTERNAL_SOURCE.id::text = analytics.m.id::text and analytics.m.s is null
create table analytics.c (id integer not null primary key check (id > 0), s text) ; insert into analytics.c (id, s) (select id, s from (select 1 id, 'a' s) as model_subq)
create schema s2 authorization current_user
refused: create schema s3 create table t (a int)
alter schema s2 owner to current_user
create temp table tt (a int primary key) on commit delete rows
insert into tt values (1); select count(*) from tt
select count(*) from tt
begin; insert into tt values (1); savepoint a; insert into tt values (2); drop table tt; rollback to a; insert into tt values (2); table tt; commit
begin; insert into tt values (1); commit and chain; table tt; commit
create temp table m (a serial)
create table m (b int)
insert into m default values returning *
select * from pg_temp.m
set search_path = public, pg_temp; table m; reset search_path
set search_path = pg_temp; create table intemp (a int); reset search_path
create view vt as select * from m
drop table m cascade
table m
create sequence sq
create view vs as select nextval('sq') n
table vs
alter sequence sq rename to sq2
table vs
drop sequence sq2
refused: select nextval('sq2'), nextval('sq2'), currval('sq2') from generate_series(1, 3)
select nextval('sq2') from generate_series(1, 100000) limit 2
select nextval('sq2')
select case when g > 2 then nextval('sq2') end from generate_series(1, 4) g
select nextval('sq2'::text), nextval('public.sq2'::regclass), nextval('"sq2"')
select setval(pg_get_serial_sequence('m', 'b'), 1)
create table ser (id serial primary key, a int); insert into ser (a) select 1 from generate_series(1, 5)
select setval(pg_get_serial_sequence('"ser"','id'), coalesce(max("id"), 1), max("id") IS NOT null) FROM "ser"
insert into ser values (nextval('ser_id_seq'), currval('ser_id_seq')) returning *
insert into ser (a) values (1), (2) returning id, currval('ser_id_seq')
update ser set a = nextval('sq2') where id < 3 returning *
update ser set id = default where id = 1 returning id
select last_value, is_called from ser_id_seq
insert into ser_id_seq values (1)
begin read only; insert into tt values (1); create temp table z (a int)
rollback
begin; truncate ser restart identity; insert into ser (a) values (1) returning id; rollback; insert into ser (a) values (1) returning id
create table z1 as select nextval('sq2') from generate_series(1, 3) with no data
select nextval('sq2')
vacuum full analyze ser
vacuum (analyze) ser (a)
truncate ser, ser
drop table ser, ser
discard all
table tt
code: drop schema public cascade
create table x (a int)
create temp table x (a int)
create schema public
create table x (a int)
set timezone = 'Asia/Tokyo'; set datestyle = 'ISO, DMY'; select set_config('datestyle', null, false), set_config('my.own', null, false); reset timezone
select 1; select current_query()
begin; create table ids as select txid_current() as id; select id = txid_current(), pg_typeof(id)::text from ids; commit
select id < txid_current() from ids
