begin
create view {{model "sales_next"}} as (with kept as (with every as (select * from {{source "shop" "orders"}}) select * from every) select * from kept);
{{template "swap" "sales"}}
comment on view {{model "sales"}} is $note$The shop's orders$note$; comment on column {{model "sales"}}.status is $note$$note$
commit
drop view if exists {{model "sales_last"}} cascade
