begin
{{if .Full}}drop table if exists {{model "lands"}} cascade{{end}}
{{if .Later}}truncate table {{model "lands"}}{{else}}create table {{model "lands"}} ("code" varchar(2), "title" text, "rate" numeric(4,2), "since" date){{end}}
insert into {{model "lands"}} ("code", "title", "rate", "since") values ('DE', 'Germany', '0.19', '2021-05-01'::date), ('IE', 'Éire', '0.23', NULL), ('JP', 'Japan', '0.1', '2023-09-01'::date)
commit
