create role ann; create role bo; create table t (a int); create view v as select a from t
alter table t owner to nobody
grant select on t to ann with grant option; grant insert on t to bo
alter table t owner to ann; alter view v owner to ann
grant select on v to bo
select relname, relowner::regrole::text, relacl, has_table_privilege('ann', oid, 'delete with grant option') from pg_class where relname in ('t', 'v')
drop role ann
refused: drop owned by ann
alter table t owner to postgres; drop view v
select relacl from pg_class where relname = 't'
drop table t; drop role ann, bo
