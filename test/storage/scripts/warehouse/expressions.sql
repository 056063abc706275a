create table e ("a" int check(not"a"is null), "B c" text default $x$it's $$ 'q'$x$ /* c */ check ("B c" /* in */ <> 'z' /* tail */), c numeric default - 1.50, d interval default interval '90' minute, f date default date '2020-01-02' + 1, g int[] default array[1,2], h text default U&'d\0061t' , i text default E'a\\b\n')
insert into e (a) values (1) returning *
alter table e rename a to b
alter table e rename "B c" to "select"
insert into e (b) values (1) returning *
insert into e (b, "select") values (1, 'z')
create table e2 (a int, s text, t timestamp, j jsonb, r int[], check (a between 1 and 10), check (a in (1,2,3)), check (case when a = 1 then true else s is not null end), check (s like 'a%' escape '!'), check (s similar to 'a%'), check (extract(year from t) > 2000), check (j ? 'a'), check (r[1] > 0), check ((r)[2:3] is not null), check (a = any (array[1,2,3])), check ((a, s) <> (9, 'x')), check (e2.a is distinct from 7), check (not"e2".a = 8), check (trim(both from s) <> ''), check (position('a' in s) > 0), check (t at time zone 'UTC' > '2001-01-01'), check (s collate "C" > ''), check (coalesce(a, 1) > 0), check (nullif(a, 5) is not null), check (-a < 0), check (a::text::int = a), check (cast(a as numeric(5,2)) > 0), check (((a) + (1)) * (2) > 0), check (a isnull or a notnull), check (substring(s from 1 for 1) = 'a'), check (s ~* '^A'), check (a operator(pg_catalog.>) 0), check (public.e2.a > 0))
insert into e2 values (1, 'a', '2020-01-01', '{"a":1}', '{1,2,3}')
alter table e2 rename a to "order"
alter table e2 rename s to year
alter table e2 rename t to "time"
alter table e2 rename to e3
insert into e3 values (2, 'a', '2020-01-01', '{"a":1}', '{1,2,3}')
insert into e3 values (4, 'a', '2020-01-01', '{"a":1}', '{1,2,3}')
alter table e3 rename r to ctid
refused: create table w1 (a int check (w1 is not null))
refused: create table w2 (a int check (w2.* is not null))
create table w3 (a int check (x.a > 0))
create table w4 (a int default null, b text default null::text, c varchar(3) default 'abcd', d char(2) default 'a', e int default (1), f int default ((1)+2), g bool default (not false), h numeric(4,1) default 1.25, i timestamptz default '2020-01-01 00:00', k time default '10:00', l int default '5', m text default 5, n text default current_user, o int default 1.5, p float8 default 'NaN', q bytea default '\x00ff', r text default ('a'), s timestamp(0) default timestamp '2020-01-01 00:00:00.6', u interval default '1' , v interval hour default '1', w text[] default '{}', x jsonb default '{}'::jsonb, y date[] default '{2020-01-02}', z interval day to second(1) default interval '1.26' second)
insert into w4 default values
insert into w4 (c) values ('a') returning *
alter table w4 alter l type text
alter table w4 alter m type int using m::int
alter table w4 alter o type numeric
alter table w4 alter h type numeric
alter table w4 alter d type text
alter table w4 alter a type date using null
alter table w4 alter c type varchar(10)
insert into w4 default values returning *
create table w5 (a int default count(*))
create table w5 (a int default generate_series(1,2))
create table w5 (a int check (sum(a) > 0))
create table w5 (a int check (row_number() over () > 0))
create table w5 (a int check (generate_series(1,a) > 0))
create table w5 (a int default 1/0, b int)
insert into w5 (b) values (1)
create table w6 (a timestamptz, b text generated always as (a::text) stored)
create table w6 (a int, b text generated always as (a::text || 'x') stored, c text, d timestamp, j jsonb)
create index on w6 ((a::text))
create unique index on w6 (coalesce(c, ''), date_trunc('day', d))
create unique index on w6 ((j ->> 'k'))
create index on w6 using gin (j)
create index on w6 ((d::date))
create index on w6 (c text_pattern_ops)
create index on w6 ((1))
create unique index on w6 ((c collate "C"))
create index concurrently on w6 (a)
code: insert into w6 (a, c, d, j) values (1, 'a', '2020-01-01', '{"k":1}'), (2, 'b', '2020-01-01', '{"k":1}')
code: insert into w6 (a, c, d, j) values (1, null, '2020-01-01', '{"k":1}'), (2, '', '2020-01-01 10:00', '{"k":2}')
create table w7 (a text check (a > '5'), b text check (length(b) > 0), c int check (c <> '0'), d text unique)
insert into w7 values ('6', '1', 1, '01'), ('7', '1', 1, '1')
alter table w7 alter b type int using b::int
alter table w7 alter c type numeric
alter table w7 alter d type int using d::int
table w7
create table w8 (a int, b int generated always as (a * 2) stored)
insert into w8 values (1), (2)
alter table w8 add c numeric(4,1) generated always as (a / 3.0) stored
alter table w8 alter b type text
alter table w8 alter c type numeric(6,3)
table w8
update w8 set a = a + 1 returning *
refused: alter table w8 alter b drop expression
alter table w8 add id serial primary key
alter table w8 add id2 bigint generated always as identity
alter table w8 alter id type bigint
table w8
refused: alter table w8 set (fillfactor = 70)
refused: alter table w8 alter a set statistics 100
alter table only w8 add constraint u unique (a)
create unlogged table w9 (a int) with (fillfactor=70)
create table w12 (a int, constraint k primary key (a), unique (a), constraint k2 unique (a))
insert into w12 values (1), (1)
create table w13 (a int check (a > 0) no inherit, b int constraint nn not null)
create table w14 (a serial default 1)
create table w14 (a int generated always as identity (sequence name myseq))
create table pg_catalog.x (a int)
comment on column w13 is 'x'
comment on index w12_pkey is 'x'
comment on constraint k on w12 is 'x'
alter table k rename to kk
alter table w13 drop a, drop b
insert into w13 default values
select * from w13
alter table w13 add a int default 3
table w13
create table w15 (a int, b text generated always as (a || 'x') stored)
create table w16 (a date, b text generated always as (a || 'x') stored)
insert into w15 values (1) returning *
