table t
table filed
select id from filed where dt > '2000-01-01' or n < 2
table s.counts
insert into s.parent (code) values ('d') returning *
insert into s.parent (code) values ('a')
insert into s.parent (code) values ('B')
insert into s.parent (code, n) values ('e', 0)
insert into s.renamed (parent) values (1) returning *
insert into s.renamed (parent) values (9)
insert into s.renamed (parent) values (null)
delete from s.parent where id = 2
table s.kept
refresh materialized view s.kept
table s.kept
drop table s.renamed
drop sequence s.numbers
table opened
