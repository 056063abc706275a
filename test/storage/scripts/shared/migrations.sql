-- needs one session
create table t (id serial primary key, s varchar(5) default 'd' check (s <> 'no'), n numeric(5,2), c char(3) default 'a', at timestamptz default now(), j jsonb default '{}', a text[] default array[]::text[], b bool default false not null, d date default '2020-01-02'::date, i interval default '1 day', u uuid default gen_random_uuid(), f float4 default 0.1)
insert into t (n) values (1.005), (2) returning id, s, n, c, j, a, b, d, i, f
alter table t alter s type varchar(10)
alter table t alter s type text
alter table t alter c type text
alter table t alter f type float8
alter table t alter n type varchar(2) using n::text
alter table t alter n type varchar(2)
insert into t (n) values (3) returning id, s, c
create table d (a varchar(3) default 'abcd', b numeric(3,1) default 1.25, c int default 1.5, e text default 'x'::varchar(9), z int)
insert into d (z) values (1)
insert into d (a) values ('a') returning *
alter table d alter b type numeric, alter c type numeric
create table g (a text, b varchar(2) generated always as (a) stored, k text check (k in ('a', 'b') and k like 'a%' and length(k) between 1 and 3 and k ~ '^a' and lower(k) = k and k > 'A'))
insert into g values ('abc')
insert into g (a, k) values ('ab', 'a') returning *
create unique index on g (lower(a))
insert into g (a) values ('AB') on conflict (lower(a)) do nothing
insert into g (a) values ('AB') on conflict ((lower(a))) do update set a = excluded.a returning *
create table soft (id int, mail varchar(20), gone bool default false, at timestamp)
create unique index on soft (mail) where not gone
create unique index on soft (id) where at is null
insert into soft values (1, 'a')
insert into soft values (2, 'a') on conflict (mail) where not gone do update set id = 3 returning id
insert into soft values (2, 'a') on conflict (mail) where gone = false do update set id = 4 returning id
insert into soft values (4, 'b') on conflict (id) where at is null and id > 0 do nothing
insert into soft values (4, 'b') on conflict (id) do nothing
insert into soft as s values (2, 'a') on conflict (mail) where not s.gone do nothing
create unique index on soft (lower(mail)) where mail <> ''
insert into soft values (9, 'A') on conflict (lower(mail)) where mail <> '' do nothing
create table "Mixed" (a int)
create table mixed (z int)
drop table mixed
drop table if exists mixed
table "Mixed"
create table if not exists mixed (y int)
table mixed
create table "Only" (a int); insert into "Only" values (1)
drop table if exists "only"
alter table if exists "only" rename to other
table "Only"
create temp table loc as select 1 as id, 'L' as s
update t set s = loc.s from loc where loc.id = t.id returning t.id, t.s
merge into t using loc on t.id = loc.id + 50 when not matched then insert (id, s) values (loc.id + 50, loc.s)
delete from t where id in (select id + 50 from loc) returning id
begin; insert into loc values (2, 'M'); savepoint a; insert into t (s) select s from loc; delete from loc; rollback to a; select count(*), (select count(*) from t) from loc; commit
insert into loc select id, s from t returning *
create temp sequence counter
insert into t (id) values (nextval('counter') + 100), (nextval('counter') + 100) returning id
insert into t (id) select nextval('counter') + 100 from generate_series(1, 2) returning id
insert into t (id) select nextval('counter') + 100 from loc where id = 2 returning id
select nextval('counter') from t where id = 1
update t set n = (select nextval('counter')) where id < 4 returning n
select currval('counter')
code: copy t (id, s) from stdin <<< 500\tno\n
code: copy t (id, s) from stdin <<< 500\ta\n501\tb\n500\tc\n
code: copy t (id, b) from stdin (format csv) <<< 500,t\n501,\n
copy g from stdin <<< a\ta\n
copy g (b) from stdin <<< a\n
copy g to stdout
create table idt (a int generated always as identity, b int references t)
copy idt from stdin <<< 5\t2\n
copy idt (b) from stdin <<< 2\n999\n
copy idt (b) from stdin <<< 2\n
table idt
create table c2 as select * from t where id = 2 with no data
create table c3 as values (1, 'a'), (2, null)
create table c4 as select sum(id), avg(id), 'a'::varchar(2) || 'b' x, array[1.5] y from t
table c4
select * into temp c5 from c3
create view lim as select id from t order by id desc limit 2
table lim
create view big as select id from t order by id desc
select * from big -- order by
create table ex (a int, b text); insert into ex values (1, 'x')
alter table ex add c int, alter c set default 5, alter c set not null
alter table ex add c int default 1, add check (c > 1)
alter table ex drop a, add a text default 'new'
alter table ex alter b type int using 1, alter b set default 2
alter table ex alter b drop default, alter b type bool using b::bool, alter b set default true
alter table ex add primary key (k), add k serial
alter table ex add constraint u unique (b), drop constraint if exists u
alter table ex add foreign key (k) references ex (m), add m int default 1 unique
alter table ex add z int not null, alter z set not null
table ex
