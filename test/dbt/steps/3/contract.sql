{{$query := print "select c.customer_id, c.full_name, l.title, coalesce(sum(s.amount), 0)::numeric(12, 2) as spent from " (source "crm" "customers") " c left join " (model "lands") " l on l.code = c.country_code left join " (model "sales") " s using (customer_id) group by 1, 2, 3"}}
select * from ({{$query}}) as probe where false limit 0
begin
create table {{model "buyers_next"}} (customer_id integer not null primary key, full_name varchar(60) not null, title text, spent numeric(12,2) check (spent >= 0)); insert into {{model "buyers_next"}} (customer_id, full_name, title, spent) ({{$query}});
create index if not exists "by_title_{{.First}}_{{.Full}}" on {{model "buyers_next"}} (title, spent)
{{template "swap" "buyers"}}
{{template "grants" "buyers"}}
grant select on {{model "buyers"}} to "reporter", PUBLIC; grant usage on schema analytics to reporter
{{template "grants" "buyers"}}
comment on table {{model "buyers"}} is $note$What each has spent$note$
commit
drop table if exists {{model "buyers_last"}} cascade
