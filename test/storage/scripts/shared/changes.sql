create table org (id int primary key)
create table person (id int primary key, org int references org on delete cascade)
create table project (id int primary key, org int references org on delete cascade, owner int references person)
insert into org values (1), (2); insert into person values (1, 1), (2, 2); insert into project values (1, 1, 1), (2, 2, 2)
delete from org where id = 1
table project
create table tree (id int primary key, up int references tree on update cascade on delete set null)
insert into tree values (1, null), (2, 1), (3, 2), (4, 4)
update tree set id = id + 10
table tree
update tree set id = id + 10, up = up + 10
table tree
update tree set id = id + 10, up = 21 where id > 0
table tree
delete from tree where id in (21, 31)
table tree
create table t2 (id int primary key, up int references t2)
insert into t2 values (1, null), (2, 1), (3, 2)
update t2 set id = id + 10, up = up + 10
update t2 set id = id + 10
delete from t2
create table two (a int references org on update cascade on delete set null, b int references org on update cascade on delete cascade)
insert into two values (2, 2)
delete from project; delete from person
update org set id = 5
table two
insert into org values (6); insert into two values (6, 5), (5, 6)
delete from org where id = 5
table two
create table t (id int primary key, n int default 7, s varchar(3), m numeric)
insert into t values (1, 1, 'a', 1.0), (2, 2, 'b', 2.00)
update t set n = default, s = 'abc   ' returning *
update t set (n, s) = (1, 'x'), m = m * 1.0 where id = 1 returning t.*, (select count(*) from t)
update t set (n, s) = row(default, 'y') returning n
update t x set n = y.n + 1 from t y where y.id = x.id + 1 returning x.id, y.id, y.m
update t set n = (select max(n) from t u where u.id <> t.id) returning *
update t set n = 1/0 where false
update t set id = id - 1
update t set n = sum(n)
update t set n = generate_series(1,2)
delete from t using t u where t.id = u.id and u.id = 0 returning u.*
insert into t select * from t on conflict (id) do update set n = excluded.n + t.n, m = (select count(*) from t) where t.id in (select id from t) returning *
insert into t as z values (1), (5) on conflict on constraint t_pkey do update set id = z.id + 100 returning z.id
insert into t values (5), (5) on conflict do nothing
insert into t values (6), (6) on conflict do nothing returning id
insert into t values (6), (6) on conflict (id) do update set n = 1 where false
insert into t values (5), (50) on conflict (id) do update set n = default, s = excluded.s returning *
insert into t values (5) on conflict (id) do update set (n, s) = (excluded.n, 'q') where t.n is distinct from excluded.n + 1 returning *
insert into t values (5) on conflict do update set n = 1
with s as (select 8 as id) insert into t select id from s returning (select id from s)
with s as (select 8 as id) update t set n = 0 from s where s.id = t.id returning s.id
with s as materialized (select 8 as id) delete from t where id in (table s)
insert into t values ((select max(id) + 1 from t), default), ((select max(id) + 2 from t), 3) returning *
insert into t (id, m) values (200, 1.5), (201, 1.500), (202, 'NaN'), (203, 1e50) returning m
insert into t (id) select generate_series(300, 302) returning id
insert into t (id, n) select 400, '5' returning n
insert into t (id, n) select 401, null union all select 402, null
insert into t (id) values (500), (501) order by 1 desc limit 1 returning id
merge into t using (values (1, 'u'), (5, 'd'), (900, 'i'), (901, 'n')) v (id, op) on t.id = v.id when matched and op = 'd' then delete when matched then update set s = op when not matched and op = 'i' then insert values (v.id, default, op) when not matched then do nothing
merge into t using (select 910 id) v on false when not matched then insert (id, n) values (v.id, (select count(*) from t))
merge into t using (select 910 id) v on t.id = v.id and exists (select from t u where u.id = t.id) when matched and t.n > (select 0) then update set n = (select max(id) from t u where u.id < t.id)
merge into t using (select 911 id) v on t.id in (select v.id) when not matched then insert (id) values (v.id)
merge into t using t u on t.id = u.id + 1 when matched then update set m = u.m when not matched then insert (id, m) values (u.id + 1, u.m)
merge into t using (values (1), (1)) v (id) on t.id = v.id + 5000 when not matched then insert values (7000)
merge into t using (values (1)) v (id) on true when not matched then insert default values
table t
create table big (id int primary key, seq serial, s text)
insert into big (id, s) select g, 'x' from generate_series(1, 300000) g order by g desc
select count(*) from big where id + seq <> 300001
select id from big limit 3 -- order by
select id from big offset 280000 limit 3 -- order by
update big set id = id + 1
create table copied as select * from big order by seq desc
select id from copied offset 270000 limit 2 -- order by
merge into big using copied c on big.id = c.id * 2 when matched and c.id % 2 = 0 then delete when matched then update set s = 'm' when not matched then insert (id, seq) values (c.id * 2, 0)
insert into big select g, 0 from generate_series(1, 200000) g on conflict (id) do update set seq = big.seq + 1, s = null
insert into big select g % 140000, 0 from generate_series(1, 140001) g on conflict (id) do update set seq = 0
select count(*), sum(id), sum(seq), count(s) from big
create table mail (id int primary key, address text unique)
insert into mail values (1, 'a'), (2, 'b')
insert into mail values (1, 'c'), (3, 'a'), (2, 'd'), (4, 'b') on conflict (id) do update set address = excluded.address returning * -- order by
insert into mail values (1, 'e'), (5, 'd') on conflict (id) do update set address = excluded.address
table mail
