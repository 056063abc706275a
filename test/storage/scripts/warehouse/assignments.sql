create table t (id int primary key, s text, v varchar(3), n numeric(5,2), a varchar(2)[], ts timestamp(0), i interval day, c char(3))
insert into t values (1, 'a', 'a', 1, '{ab}', '2020-01-01 00:00:00.6', '1 day 2 hours', 'a')
insert into t (id, a) values (2, '{abc}')
insert into t (id, i) values (2, '5') returning i
update t set i = '7' where id = 2 returning i
update t set a = array['abc']
update t set n = 999.995
update t set n = n / 3, ts = ts + interval '0.7 s', c = v, v = c returning *
insert into t (id, n) select 3, 1.005::float8 returning n
insert into t (id, v) select 4, 'abcd'::varchar(4)
insert into t (id, v, n) select 4, x, y from (values ('ab'::varchar(3), 1::numeric(5,2)), ('abcd', 1.234)) v (x, y) limit 1 offset 1
insert into t (id, n) select 4, coalesce(null::numeric(5,2), 1.234) returning n
insert into t (id, n) select 5, n from t where id = 1 union all select 6, 1.239 returning n
insert into t (id, n) select 7, case when id = 99 then n else 2.345 end from t where id = 1 returning n
insert into t (id, n) select 8, max(n) * 1.111 from t returning n
insert into t (id, n) select 9, lead(n, 1, 1.239) over () from t where id = 1 returning n
create table u as select n from t union all select 1.239
select sum(n) from u
create table u2 as select coalesce(n, 0) a, nullif(n, 1) b, greatest(n, n) c, (select n from t limit 1) d, lag(n, 1, 1.239) over (order by id) e, array[n] f, v::text g, c || '' h from t
table u2
create table u3 as select n, c from t full join (select 1.239 n, 'abcde'::char(5) c) x using (n, c)
table u3
create table u4 as with recursive r (n) as (select 1::numeric union all select n + 0.5 from r where n < 2) table r
table u4
create view nv as select n, v from t
select n + 1, v from nv
create table e (a int, b int)
update e set a = 1 returning *
delete from e returning (select 1)
merge into e using (values (1), (2)) v (x) on a = x when not matched then insert values (x, x)
update e set a = b, b = a + 10 returning *
update e set a = x from (values (1), (2)) v (x) where a = 1 and x = 1
update e set a = l.z from lateral (select 5 as z) l
update e set b = e2.b + 1 from e e2 join t on t.id = e2.b - 10 where e.b = e2.b
update e set b = r from (select b, row_number() over (order by b) r from e) w where w.b = e.b
update e set a = 0 where exists (select from t where t.id = e.b and t.id > 1)
update e set a = 9 where b not in (select id from t where id > 1)
update e set a = random() * 0 + b where random() < 2
delete from e where b = (select max(b) from e x where x.a <= e.a and x.b > 1)
delete from e using t left join u on false where u.n is null and e.a > 100
table e
update e set a = 1, a = 2
update e x set x.a = 1
update only e set a = 3
delete from only e where false
delete from e where null
update e set a = 4 where 1 = 0 returning a
merge into e using (select 1 where false) s (x) on true when matched then delete when not matched then insert values (1)
merge into e using (values (3)) s (x) on a = x when matched and 1 / (x - 3) > 0 then delete
merge into e using (values (3), (3)) s (x) on a = x when matched then do nothing
merge into e using (values (3), (3)) s (x) on a = x when matched then update set b = 1
merge into e using (values (3), (0)) s (x) on a = x when matched then update set b = 6 / x when not matched then insert values (x, (select count(*) from e))
merge into e using (values (7)) s (x) on a > x or a is null when not matched and x in (select id from t) then insert values (x)
with w as (select 7 x) merge into e using w on a = x when matched then delete
merge into e using e s on e.a = s.a when matched then update set b = (select sum(b) from e x where x.a <> s.a)
table e
create table nothing ()
insert into nothing select from generate_series(1, 300000)
delete from nothing where random() < -1
alter table nothing add a int default 1
select count(*), sum(a) from nothing
alter table nothing drop a
select count(*) from nothing
delete from nothing
create table late (a int); insert into late select generate_series(1, 20000)
alter table late add b text, add c numeric(30,2), add d bool, add e int[], add f uuid, add g interval, add h smallint, add k numeric
update late set b = 'x', c = 1, k = 1.50 where a = 5
select count(b), sum(c), count(d), count(e), count(f), count(g), count(h), sum(k) from late
alter table late add unique nulls not distinct (b)
alter table late add primary key (a), add unique (b)
insert into late (a, b) values (6, 'y') on conflict (a) do update set b = excluded.b, d = late.d is null returning *
alter table late drop a
select count(*), count(b) from late
begin; create table s (a int unique); insert into s values (1); savepoint x; insert into s values (2); delete from s where a = 1; rollback to x; insert into s values (2); insert into s values (1)
rollback to x; insert into s values (2); alter table s alter a type text; savepoint y; alter table s alter a type int using a::int + 1; rollback to y; insert into s values ('3'); insert into s values ('2')
rollback to y; commit
table s
create table x1 (a int); create table x2 (b int); insert into x1 values (1); insert into x2 values (2)
alter table x1 rename to tmp; alter table x2 rename to x1; alter table tmp rename to x2
select * from x1, x2
drop table x1; create table x1 (c serial primary key); drop table x1; create table x1 (c serial primary key); insert into x1 default values
alter table x1 rename to x3; create table x1 (c serial primary key); insert into x1 values (1), (1)
create table x4 (like x1 including all); insert into x4 default values returning *
drop table x1
create table fk1 (a int primary key); create table fk2 (a int references fk1); create table fk3 (a int references fk1); insert into fk1 values (1); insert into fk2 values (1)
alter table fk1 alter a type bigint using a + 1
alter table fk1 alter a type text
alter table fk2 alter a type smallint
refused: alter table fk1 alter a type numeric
alter table fk1 rename a to b
insert into fk2 values (2)
truncate fk1, fk2, fk3
drop table fk1, fk2
drop table fk3, fk1, fk2
create table dup (a int check (a > 0)); alter table dup rename to dup2; create table dup (a int check (a > 0)); insert into dup values (0)
create table dup3 (a int unique); create table dup4 (a int references dup3 (a)); alter table dup4 rename to dup5; create table dup4 (a int references dup3 (a)); insert into dup4 values (1)
create schema gateway
create table gateway.z (a int)
create schema "a.b"; create table "a.b"."c.d" (a serial); insert into "a.b"."c.d" default values returning a, pg_get_serial_sequence('"a.b"."c.d"', 'a')
alter schema "a.b" rename to pg_x
alter schema "a.b" rename to public
alter table "a.b"."c.d" set schema nope
create sequence "123"; select nextval('"123"')
create sequence cyc as smallint increment -20000 cycle; select nextval('cyc') from generate_series(1, 5)
create table own (a int); alter sequence cyc owned by own.a; alter table own drop a; select nextval('cyc')
create table ii (a int generated by default as identity (maxvalue 2)); insert into ii select from generate_series(1, 3)
alter table ii alter a type smallint
alter table ii alter a set maxvalue 100; insert into ii default values returning a
alter table ii_a_seq rename to iis; insert into ii default values returning a
create view dep as select a from ii; alter table ii alter a drop identity; alter table ii alter a add generated always as identity (start 50); insert into ii default values returning a
