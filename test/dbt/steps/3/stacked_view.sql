-- Replacing sales has dropped this view.
select count(*) from pg_views where viewname = 'open_sales'
begin
create view {{model "open_sales_next"}} as (select order_id, rank() over (order by amount desc) from {{model "sales"}} where status = 'placed');
{{template "swap" "open_sales"}}
grant select on {{model "open_sales"}} to reporter
commit
drop view if exists {{model "open_sales_last"}} cascade
