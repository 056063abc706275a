create catalog shop type = postgres connection = (url = 'postgres://reader:secret@127.0.0.1:1/shop')
create table t (id int, b bool, i2 int2, i8 int8, f4 float4, f8 float8, n numeric, d numeric(10,2), w numeric(38,10), h numeric(60,20), s text, v varchar(4), c char(4), nm name, ch "char", o oid, bin bytea, dt date, tm time(3), ts timestamp, tz timestamptz, iv interval, u uuid, j json, jb jsonb, ia int[], sa text[], na numeric[])
insert into t (id) values (0)
insert into t values (1, true, -32768, -9223372036854775808, '-0', 'NaN', 1.500, 'NaN', 1234567890123456789012345678.0123456789, 1e39, E'é\n\t', 'ab', 'ab', 'nm', 'x', 4294967295, '\x00ff', '4713-01-01 BC', '24:00', '294276-12-31 23:59:59.999999', '-infinity', '1 year -2 days 00:00:00.000001', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a": 1,  "a": 2}', '{"a": 1.50}', '[2:3][0:0]={{1},{NULL}}', '{"",NULL,"a b"}', '{1.0,1.00}')
insert into t values (2, false, 32767, 9223372036854775807, 'Infinity', '4.9e-324', 'Infinity', -99999999.99, -0.0000000001, -1e-20, '', '', '', '', '', 0, '', 'infinity', '00:00:00.0005', '-infinity', '2024-03-10 07:00+00', '-178000000 years', '00000000-0000-0000-0000-000000000000', 'null', 'null', '{}', '{}', '{NaN}')
create table filed as select *, repeat('x', 12000) as padding from t
alter table filed drop padding, add added int
create schema s
create sequence s.numbers increment 3
create table s.parent (id int generated always as identity primary key, code text unique, n int default nextval('s.numbers') check (n > 0), up text generated always as (upper(code)) stored)
create table s.child (id serial, parent int not null references s.parent on delete cascade, at date default '2020-01-02')
create unique index lowered on s.parent (lower(code)) where id > 1
insert into s.parent (code) values ('a'), ('b'), ('c')
insert into s.child (parent) select 1 + g % 3 from generate_series(1, 4000) g
delete from s.child where id % 10 = 0
create view s.counts as select p.*, count(c.id) from s.parent p join s.child c on c.parent = p.id where at > '2020-01-01' group by p.id
create materialized view s.kept as table s.counts
alter table s.child rename to renamed
comment on table s.parent is 'a comment'
create table pair as select 1 as a, 2 as b
create view opened as select (p).* from (select pair as p from pair) s
alter table pair rename a to renamed
