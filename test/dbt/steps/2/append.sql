{{$query := print "select view_id, split_part(url, '/', 2) as part, date_trunc('hour', viewed_at) + interval '1 hour' * 2 as slot from " (source "web" "page_views")}}
{{if .Later}}
create temporary table "visits_new" as ({{$query}} where view_id > (select max(view_id) from {{model "visits"}}));
begin
{{template "columns" "visits_new"}}
insert into {{model "visits"}} ("view_id", "part", "slot") (select "view_id", "part", "slot" from "visits_new")
commit
{{else}}
begin
create table {{model "visits_next"}} as ({{$query}});
{{template "swap" "visits"}}
commit
drop table if exists {{model "visits_last"}} cascade
{{end}}
