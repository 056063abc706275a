{{$query := print "select ordered_on, customer_id, sum(amount) as amount from " (model "sales") " group by 1, 2"}}
{{if .First}}
begin
create table {{model "days"}} as ({{$query}});
{{else}}
create temporary table "days_new" as ({{$query}} having ordered_on >= '2024-03-03');
begin
delete from {{model "days"}} as held where (ordered_on, customer_id) in (select distinct ordered_on, customer_id from "days_new"); insert into {{model "days"}} (select * from "days_new")
{{end}}
commit
