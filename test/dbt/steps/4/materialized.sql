{{$to := model "totals"}}
begin
{{if .Later}}
select i.relname, amname, indisunique, array_to_string(array_agg(attname order by attname), ',') from pg_index x join pg_class i on i.oid = indexrelid join pg_am m on m.oid = i.relam join pg_class t on t.oid = indrelid and t.relname = 'totals' and t.relkind in ('r', 'm') join pg_attribute on attrelid = t.oid and attnum = any (indkey) group by 1, 2, 3
refresh materialized view {{$to}}
{{else}}
drop materialized view if exists {{$to}} cascade; create materialized view if not exists {{$to}} as select order_id % 2 as parity, sum(amount) from {{model "ledger"}} group by 1; create unique index if not exists "by_parity" on {{$to}} (parity)
{{end}}
comment on materialized view {{$to}} is $note$Sums$note$
commit
