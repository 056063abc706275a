{{$from := source "crm" "customers"}}{{$to := model "tiers"}}
{{$row := "customer_id, tier, md5(coalesce(customer_id::varchar, '') || '|' || coalesce(updated_at::varchar, '')) as version, updated_at as opened, nullif(updated_at, updated_at) as closed"}}
begin
select now()::timestamp without time zone where false limit 0
{{if .First}}
create table {{$to}} as (select {{$row}} from {{$from}});
{{else}}
create temporary table "tiers_new" as (with latest as (select {{$row}} from {{$from}}), held as (select * from {{$to}} where closed is null) select 'add' as step, l.* from latest l left join held h using (customer_id) where h.opened is null or h.opened < l.opened union all select 'close', h.customer_id, h.tier, h.version, h.opened, l.opened from latest l join held h using (customer_id) where h.opened < l.opened);
{{template "columns" "tiers_new"}}
update {{$to}} set closed = n.closed from "tiers_new" as n where n.version::text = {{$to}}.version::text and n.step::text = 'close' and {{$to}}.closed is null; insert into {{$to}} select customer_id, tier, version, opened, closed from "tiers_new" where step::text = 'add';
{{end}}
commit
