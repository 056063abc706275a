create table t (id int primary key)
begin
insert into t values (1)
create table u as select id + 1 as id from t
savepoint a
drop table t
table t
select 1
rollback to a
table t
alter table u add column s text default 'x'
savepoint b
update u set s = 'y'
savepoint b
insert into t values (1)
release b
rollback to b
table u
release b
rollback to b
table u
rollback to a
table u
insert into t values (2)
rollback to nope
commit
table t
table u
begin
create schema s
create table s.t (id int)
insert into s.t values (1)
create view s.v as table s.t
alter table s.t rename to old
create table s.t as select 2 as id
table s.v
commit
table s.v
begin; drop schema s cascade; rollback
table s.t
insert into t values (5); insert into t values (5)
insert into t values (5); commit; insert into t values (5)
table t
create table gone (a int); select 1 / 0
table gone
begin read only
insert into t values (6)
rollback
begin read only
create table no (a int)
rollback
begin
truncate t
insert into t values (5)
delete from t
insert into t values (5), (6)
update t set id = 7 where id = 5
insert into t values (5)
lock t in share mode
commit and chain
delete from t
rollback
table t
begin; set local timezone = 'Asia/Tokyo'; create table stamped as select '2020-01-01 00:00'::timestamptz as at; commit
table stamped
