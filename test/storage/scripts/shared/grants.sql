-- Roles belong to the whole server, so this script drops all that it makes.
create role ann
create role "Bo b" with nologin createdb noinherit connection limit 3 password null
create group crew
create user cy nologin superuser
select rolname, rolsuper, rolinherit, rolcreaterole, rolcreatedb, rolcanlogin, rolconnlimit from pg_roles where rolname !~ '^pg_' order by oid
select 'ann'::regrole::text, pg_get_userbyid('"Bo b"'::regrole), pg_has_role('ann', 'crew', 'member')
create role ann
create role postgres
create role public
create role none
create role pg_mine
create role current_user
create role dee inherit noinherit
create role dee connection limit -2
code: create role dee flying
refused: alter role ann rename to dee
refused: alter role ann set search_path = s

create schema s; create table t (a int primary key, b text); create table s.u (a serial); create view s.v as select a from t; create sequence q
create materialized view s.m as select 1 as one
select relname, relacl from pg_class where relname in ('t', 'u', 'v', 'm', 'q')
grant select, insert on t to ann, "Bo b"
grant update, select on table t, s.u to group crew with grant option granted by current_user
grant select on s.v to public
grant all privileges on s.m to ann
grant usage on q to ann
grant all on sequence q to crew with grant option
select relname, relacl from pg_class where relname in ('t', 'u', 'v', 'm', 'q')
select grantor, grantee, table_name, privilege_type, is_grantable, with_hierarchy from information_schema.role_table_grants where table_name in ('t', 'u', 'v', 'm', 'q')
select grantee, table_name, privilege_type from information_schema.table_privileges where table_schema = 's'
select grantee, column_name, privilege_type from information_schema.column_privileges where table_name = 't'
select r, p, has_table_privilege(r, 't', p), has_table_privilege(r, 's.v', p) from unnest(array['ann', 'crew', 'cy', 'public']::name[]) r, unnest(array['select', 'update', 'select with grant option']) p
select has_column_privilege('ann', 't', 'b', 'insert'), has_column_privilege('ann', 't', 'b', 'update'), has_any_column_privilege('crew', 't', 'update'), has_sequence_privilege('ann', 'q', 'usage'), has_sequence_privilege('ann', 'q', 'update')
select has_table_privilege('ann', 'pg_class', 'select'), has_table_privilege('ann', 'pg_class', 'insert'), has_function_privilege('ann', 'now()', 'execute')
grant select on t to crew
revoke grant option for update on t from crew cascade
revoke select, delete on t from ann, public restrict
select relacl from pg_class where relname = 't'
revoke all on t from ann, "Bo b", crew
revoke delete on t from current_user
select relacl, has_table_privilege('t', 'delete') from pg_class where relname = 't'
revoke all on t from postgres
select relacl, (select count(*) from information_schema.role_table_grants where table_name = 't') from pg_class where relname = 't'
grant all on t to session_user

grant select on nowhere to nobody
grant select on nowhere.t to ann
grant select on t to nobody
grant flying on t to nobody
grant flying on t to ann
grant usage on t to ann
grant execute on t to ann
grant temp on t to ann
grant select on schema s to ann
grant usage on schema nowhere to ann
grant insert on sequence q to ann
grant select on sequence t to ann
grant insert, select on q to "Bo b"
revoke insert on q from ann
grant select on t_pkey to ann
grant select on t to ann, public with grant option
grant select on t to ann granted by crew
grant connect on database nowhere to ann
grant select on all tables in schema nowhere to ann
grant select on t ann
grant select on t to
begin read only; grant select on t to ann
rollback; begin read only; create role dee
rollback
refused: grant select (a) on t to ann
refused: grant all (a) on t to ann
refused: grant execute on function now() to ann
refused: grant execute on all functions in schema s to ann
refused: grant select on pg_class to ann
refused: grant usage on schema pg_catalog to ann
select relname, relacl from pg_class where relname in ('t', 'q')
create table schema (a int); grant select on schema to ann; select relacl from pg_class where relname = 'schema'; drop table schema

grant usage on schema s to ann, public
grant all on schema s to crew with grant option
revoke create on schema s from crew
select nspacl, has_schema_privilege('Bo b', 's', 'usage'), has_schema_privilege('crew', 's', 'create'), has_schema_privilege('ann', 'public', 'usage'), has_schema_privilege('ann', 'public', 'create') from pg_namespace where nspname = 's'
revoke usage on schema public from public
select has_schema_privilege('ann', 'public', 'usage')
grant usage on schema public to public
grant delete on all tables in schema s to "Bo b"
grant usage on all sequences in schema s, public to "Bo b"
revoke update on all tables in schema s from crew
select relname, relacl from pg_class where relname in ('t', 'u', 'v', 'm', 'q', 'u_a_seq')

-- Grants follow their objects.
alter table s.u rename to w
alter table s.v set schema public
alter schema s rename to r
alter table r.w rename column a to b
create table r.u (a int)
select relname, relacl from pg_class where relname in ('u', 'v', 'w', 'm', 'u_a_seq')
select nspacl from pg_namespace where nspname = 'r'
create or replace view v as select a, b from t
select relacl from pg_class where relname = 'v'
code: drop role "Bo b"
drop table t cascade
create table t (a int); create view v as select a from t
select relname, relacl from pg_class where relname in ('t', 'v')

-- They obey the transaction.
begin; create role dee; grant select on t to dee; savepoint a; grant insert on t to dee; savepoint b; drop table t cascade
rollback to b; select relacl from pg_class where relname = 't'
rollback to a; grant update on t to dee; select relacl from pg_class where relname = 't'
savepoint c; grant delete on t to dee; release c; savepoint d; grant trigger on t to dee; select 1 / 0
rollback to d; commit
select relacl from pg_class where relname = 't'
begin; revoke all on t from dee; drop role dee; create role eve; alter table t rename to gone; rollback
grant references on t to dee; select 1 / 0
select relacl, to_regrole('eve') from pg_class where relname = 't'
begin; create table fresh as select 1 as a; alter table t rename to old; alter table fresh rename to t; grant insert on t to ann; commit
select relname, relacl from pg_class where relname in ('t', 'old')
drop role dee
drop table old cascade
drop role dee

alter table t owner to postgres
alter schema r owner to current_user
drop role nobody
drop role if exists nobody, cy
drop role postgres
drop role public
drop role current_user
drop owned by nobody
drop owned by postgres
drop owned by ann, crew
select relname, relacl from pg_class where relname in ('t', 'm', 'q')
drop schema r cascade; drop sequence q
drop role ann, "Bo b"; drop group crew
select count(*) from pg_roles where rolname !~ '^pg_'
