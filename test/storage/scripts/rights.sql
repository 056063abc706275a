-- Roles belong to the whole server, so this script drops all that it makes.
create role owen; create role rita; create role team; create user max createrole in role team; create role walt noinherit in role team
select r.rolname, m.rolname, admin_option, inherit_option, set_option from pg_auth_members join pg_roles r on r.oid = roleid join pg_roles m on m.oid = member where r.rolname = 'team' order by 2
select pg_has_role('walt', 'team', 'usage'), pg_has_role('walt', 'team', 'set'), pg_has_role('max', 'team', 'usage'), pg_has_role('rita', 'team', 'member')
grant max to team
grant team to max
revoke team from rita
grant team to rita with flying true
set role nobody
create schema s; create table s.t (a int primary key, b text); insert into s.t values (1, 'x'); grant create, usage on schema s to owen
create table n (id serial, a int); create table i (id int generated always as identity, a int); create sequence q
create view v as select a from s.t; grant select on v to team; grant insert on n, i to rita

set role rita
select current_user, session_user, current_setting('is_superuser')
code: table s.t
table v
table n
insert into n (a) values (1)
insert into i (a) values (1)
insert into i (a) values (1) returning id
select nextval('q')
select setval('q', 5)
code: create table mine (a int)
code: create schema mine
create temp table mine (a serial); insert into mine default values; table mine; drop table mine
drop table n
alter table n add c int
alter table n rename to m
comment on table n is 'x'
create index on n (a)
truncate n
drop schema s
begin; lock n
rollback
grant select on v to rita
grant insert on n to owen
code: grant team to rita
code: create role other
code: alter role rita superuser
code: alter role owen password 'x'
code: drop role owen
code: drop owned by owen
reset role

grant usage on schema s to rita; grant update, insert, delete on s.t to rita; grant usage on n_id_seq to rita
set role rita
insert into n (a) values (1)
update s.t set b = 'y'
update s.t set b = 'y' where a = 1
update s.t set b = b
update s.t set b = (select 'y' where t.a = 1)
delete from s.t returning *
insert into s.t values (1) on conflict do nothing
insert into s.t values (1) on conflict (a) do nothing
merge into s.t using (select 1 as a) x on t.a = x.a when matched then delete
set role max
table v
set role walt
table v
set session authorization walt
select current_user, session_user
set role rita
begin; set local role team; table v; commit
select current_user
reset session authorization

-- A view has its owner's rights, even when a superuser reads it.
set role owen
create view s.w as select b from s.t; create table s.own (a int); grant select on s.w to rita
table s.w
create table s.child (a int references s.t)
create materialized view s.m as table s.t
alter view s.w owner to postgres
create or replace view s.w as select b from s.t
reset role
table s.w
grant select on s.t to owen with grant option
set role rita
table s.w
select b from s.w, s.t
table s.own
set role owen
create materialized view s.m as table s.t
grant select, delete on s.t to walt
reset role
select relacl from pg_class where oid = 's.t'::regclass
revoke select on s.t from owen
revoke select on s.t from owen cascade
select has_table_privilege('walt', 's.t', 'select')
refresh materialized view s.m

-- Schemas change hands with their grants.
create schema authorization owen; create schema o authorization rita; grant usage on schema o to walt; alter schema o owner to owen
select nspname, nspowner::regrole, nspacl from pg_namespace where nspname in ('o', 'owen') order by 1
create schema x authorization nobody
alter schema o owner to nobody
set role owen; create table mine (a int); create table o.t (a int); reset role
select schemaname, tableowner from pg_tables where tablename = 'mine'
set role rita
alter schema o owner to rita
select last_value from pg_sequences where sequencename = 'n_id_seq'
select pg_sequence_last_value('n_id_seq')
create temp table copied (like n)
code: select count(*) from pg_statistic
set role owen
alter schema o owner to rita
reset role
drop table o.t, owen.mine; drop schema o, owen

set role max
create role made login; alter role made nologin connection limit 2; grant made to rita
code: create role boss superuser
code: alter role made createdb
code: alter role rita login
code: set session authorization postgres; set role max; drop role rita
set role max; drop role made
reset role
drop view v; drop table n, i; drop materialized view s.m; drop view s.w; drop table s.t, s.own; drop schema s
drop role owen, rita, team, max, walt
