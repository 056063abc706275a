select count(*), count(*) != 0 as warns, count(*) != 0 as fails from (select order_id, amount from {{source "shop" "orders"}} except select order_id, amount from {{model "ledger"}}) as missed
create schema if not exists "audit"
drop table if exists "audit"."repeated" cascade
begin
create table "audit"."repeated" as (select part, count(*) from {{model "visits"}} group by part having count(*) > 1);
commit
select * from "audit"."repeated" order by 1
create temporary table "shape" as (select * from {{model "buyers"}} where false limit 0);
{{template "columns" "shape"}}
select cast(1 as integer), cast('Ann' as character varying(60)), cast(null as numeric(12,2)) union all select cast(2 as integer), cast('Bob' as character varying(60)), cast(3 as numeric(12,2)) order by 1
