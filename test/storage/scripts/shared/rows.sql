create table t (id int primary key, s text default 'none', v varchar(3), n numeric(5,2) check (n < 100), twice int generated always as (id * 2) stored)
insert into t (id) values (1) returning *
insert into t (id, s, v, n) values (2, 'B', 'ab   ', 1.005), (3, default, null, null), (4, E'''); drop table t; --\\', '', -1)
insert into t (id, v) values (5, 'abcd')
insert into t (id, n) values (5, 100)
insert into t (id, n) values (5, 1000)
insert into t (id, twice) values (5, 1)
insert into t (id) values (1)
insert into t (id) values (5), (5)
insert into t (s) values ('no id')
insert into t default values
insert into t (id, id) values (1, 2)
insert into t (nope) values (1)
insert into t (id) values ('x')
insert into t (id) values (true)
select * from t
insert into t (id, s) select id + 10, upper(s) from t returning id, s, twice
insert into t (id) select 100 / (id - 13) + 500 from t
insert into t (id) select id from t where false
update t set s = default, n = n / 3 where id < 10 returning id, n
update t set id = id + 100 where id > 10 returning twice
update t set id = 1 where id = 2
update t set id = null
update t set n = 200 where id = 2
update t set twice = 1
update t set twice = default, s = s || id
update t set (s, v) = ('x', 'y') where id = 3
update t a set s = b.s from t b where b.id = a.id + 110 returning a.id, b.id, a.s
update t set n = (select max(n) from t) where n is null
update t set n = 1 where false
select * from t
delete from t where id = 114 returning *
delete from t a using t b where b.id = a.id - 110 and b.id = 3 returning a.id, b.id
delete from t where id in (select id + 110 from t where id = 2)
delete from t where not exists (select from t u where u.id > t.id)
select * from t
insert into t (id) values (1), (50) on conflict do nothing returning id
insert into t (id, s) values (1, 'new'), (51, 'other'), (51, 'again') on conflict (id) do nothing returning id, s
insert into t (id, s) values (1, 'new'), (52, 'other') on conflict (id) do update set s = t.s || excluded.s returning *
insert into t (id, s) values (1, 'a'), (1, 'b') on conflict (id) do update set s = excluded.s
insert into t (id, s) values (60, 'a'), (60, 'b') on conflict (id) do update set s = excluded.s
insert into t (id, s) values (1, 'a'), (2, 'b') on conflict on constraint t_pkey do update set s = excluded.s where t.id = 2 returning id
insert into t (id) values (1) on conflict (s) do nothing
insert into t (id) values (1) on conflict on constraint nope do nothing
insert into t (id) values (1) on conflict do update set s = 'x'
insert into t (id) values (1) on conflict (id) do update set id = 2
insert into t (id) values (1) on conflict (id) do update set n = 500
insert into t (id) values (1) on conflict (id) do update set id = 70 returning twice
select * from t
create table changes (id int, s text, gone bool)
insert into changes values (2, 'merged', false), (3, null, true), (80, 'fresh', false), (81, null, true)
merge into t using changes c on c.id = t.id when matched and gone then delete when matched then update set s = c.s when not matched and not gone then insert (id, s) values (c.id, c.s)
select * from t
merge into t using (values (2), (2)) c (id) on c.id = t.id when matched then update set s = 'twice'
merge into t using (values (2), (2)) c (id) on c.id = t.id when matched then do nothing
merge into t using (values (90), (90)) c (id) on c.id = t.id when not matched then insert (id) values (c.id)
merge into t using (values (2, 0), (91, 1)) c (id, d) on c.id = t.id when matched then update set n = 5 when not matched then insert (id, n) values (c.id, 1 / d)
select * from t
with doomed as (select id from t where id > 60) delete from t where id in (table doomed)
create table twins (a int, b text)
insert into twins values (1, 'x'), (1, 'x'), (2, null), (null, null)
update twins set a = a + 1 where b = 'x'
update twins set b = 'joined' from changes where twins.a = 2
delete from twins where a is null
table twins
delete from twins
table twins
truncate t, changes
select count(*) from t
insert into t (id) values (1)
