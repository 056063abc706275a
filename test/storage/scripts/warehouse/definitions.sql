create table model (id int generated always as identity primary key, s text not null default 'x' check (s <> ''), up text generated always as (upper(s)) stored, unique (s))
create table bare (like model)
create table whole (like model including all)
insert into bare (id) values (1)
insert into bare values (1, '', 'free') returning *
insert into whole default values returning *
insert into whole default values
insert into whole (s) values ('')
alter table whole drop column s
create table a_very_long_table_name_that_goes_on_and_on_and_on_and_on_and_on (a_very_long_column_name_that_goes_on_and_on_too int unique check (a_very_long_column_name_that_goes_on_and_on_too > 0))
insert into a_very_long_table_name_that_goes_on_and_on_and_on_and_on_and_on values (1), (1)
insert into a_very_long_table_name_that_goes_on_and_on_and_on_and_on_and_on values (0)
create table twice (a int check (a > 0) check (a > 1), b int, check (a > b))
insert into twice values (1)
insert into twice values (2, 3)
create table stamped (id int, at timestamptz default now(), u uuid default gen_random_uuid())
insert into stamped (id) values (1), (2)
insert into stamped (id) values (3)
alter table stamped add column r float8 default random()
select count(distinct at), count(distinct u), count(distinct r) from stamped
create view ids as select id from stamped
alter table stamped drop column r
alter table stamped alter u type text
create view loop1 as select 1 as a
create view loop2 as table loop1
create or replace view loop1 as table loop2
code: table loop1
create table big as select g as id, g % 7 as k, md5(g::text) as s from generate_series(1, 200000) g
alter table big add primary key (id)
delete from big where k = 3
update big set s = 'changed' where id % 1000 = 0
insert into big select g, 0, 'again' from generate_series(1, 50000) g on conflict (id) do update set k = big.k + 100
insert into big values (199999)
select k, count(*), sum(id), min(s), max(s) from big group by k
select * from big where id in (3, 4, 1000, 150000)
delete from big where id > 10
table big
refused: create table parted (a int) partition by range (a)
refused: create table heir () inherits (model)
refused: create table later (a int unique deferrable)
refused: insert into ids values (1)
refused: begin isolation level serializable
refused: begin isolation level repeatable read
