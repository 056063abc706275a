-- needs one session
create table t (a text)
insert into t values ('lasting')
create temp table t (a text, id serial primary key)
insert into t values ('temporary')
table t
table public.t
table pg_temp.t
create view v as table t
table v
create temp table public.bad (a int)
create table bad (id int references t)
create table bad (a int) on commit drop
create materialized view bad as table t
drop table t cascade
table t
begin
create temp table dropped on commit drop as select 1 as a
create temp table emptied (a int) on commit delete rows
insert into emptied table dropped
table emptied
commit
table dropped
table emptied
insert into emptied values (1)
table emptied
create temp table kept (a int)
begin read only; insert into kept values (1); commit
create temp sequence ts
select nextval('ts')
begin; discard temp; rollback
table kept
discard temp
table kept
select nextval('ts')
create temp table kept (a int)
discard all
table kept
