select count(distinct nspname) from pg_namespace where nspname = 'analytics'
begin
create schema if not exists "analytics"
commit
select * from (select 'table', tablename from pg_tables where schemaname ilike 'Analytics' union all select 'view', viewname from pg_views where schemaname ilike 'Analytics' union all select 'stored view', matviewname from pg_matviews where schemaname ilike 'Analytics') found order by 2
-- Which view reads what, by the two kinds of row that a view's rule has.
select distinct reader.relname, used.relname from pg_depend own join pg_depend reads on (reads.classid, reads.objid) = (own.classid, own.objid) and reads.refobjid <> own.refobjid join pg_class reader on reader.oid = own.refobjid join pg_class used on used.oid = reads.refobjid join pg_namespace n on n.oid = used.relnamespace where own.deptype = 'i' and own.classid = 'pg_rewrite'::regclass and reads.refclassid = 'pg_class'::regclass and nspname = 'analytics' order by 1, 2
begin
commit
commit
-- A session may end inside a transaction.
begin
create table {{model "abandoned"}} (a int); grant select on {{model "abandoned"}} to reporter
