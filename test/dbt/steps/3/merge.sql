{{$to := model "ledger"}}
{{if .Later}}
create temporary table "ledger_new" as (select order_id, status::varchar(30), amount, updated_at, amount >= 100 as large from {{model "sales"}} where updated_at > (select max(updated_at) from {{$to}}));
begin
{{template "columns" "ledger_new"}}
alter table {{$to}} add column "wider" varchar(30); update {{$to}} set "wider" = "status"; alter table {{$to}} drop column "status" cascade; alter table {{$to}} rename column "wider" to "status"
alter table {{$to}} add column if not exists "large" boolean
{{template "columns" "ledger"}}
merge into {{$to}} as held using "ledger_new" as fresh on (fresh.order_id = held.order_id) when matched then update set "status" = fresh."status", "updated_at" = fresh."updated_at", "large" = fresh."large" when not matched then insert ("order_id", "status", "amount", "updated_at", "large") values ("order_id", "status", "amount", "updated_at", "large")
{{template "grants" "ledger"}}
revoke insert on {{$to}} from PUBLIC; grant update on {{$to}} to reporter;
commit
{{else}}
begin
create table {{model "ledger_next"}} as (select order_id, status, amount, updated_at from {{model "sales"}});
create unique index if not exists "by_order_{{.Full}}" on {{model "ledger_next"}} (order_id)
{{template "swap" "ledger"}}
grant select, insert on {{$to}} to PUBLIC;
commit
drop table if exists {{model "ledger_last"}} cascade
{{end}}
