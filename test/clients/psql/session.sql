\echo == start-up
\echo :ENCODING :USER :DBNAME
select current_user, current_setting('application_name') as application, current_schemas(false), current_setting('extra_float_digits') as digits;
select * from orders order by id;
\encoding SQL_ASCII
select name from customers order by id;
\encoding UTF8
;
-- only a comment
/* and another */;

\echo == errors
select 'é', nosuch from customers;
select 1 \; select 1 / 0 \; select 3;
\echo :SQLSTATE :ROW_COUNT
insert into customers (name, email) values ('Twin', 'ana@example.com');

\echo == copy
\copy every_type to 'all.txt'
\copy (select * from every_type order by id) to 'all.csv' with (format csv, header)
\copy every_type to 'all.bin' binary
create table copied (like every_type);
\copy copied from 'all.txt'
\copy copied from 'all.csv' csv header
\copy copied from 'all.bin' with (format binary)
\copy copied (id, c_text) from stdin with delimiter as '|' null as 'none'
4|none
5|tab\there
\.
\copy copied (id) from stdin
6
seven
\.
\copy (select * from copied order by id) to stdout csv force quote c_text
select name from customers order by id \g (format=csv)

\echo == FETCH_COUNT
\set FETCH_COUNT 2
select id, name, tags from customers order by id;
select * from every_type order by id;
select n from numbers where n < 0;
begin;
insert into numbers values (0, 'zero');
select * from numbers where n < 4 order by n;
rollback;
select nosuch;
\set FETCH_COUNT 1000
select * from numbers order by n \g (format=unaligned) | cksum
\unset FETCH_COUNT

\echo == ON_ERROR_ROLLBACK
\set ON_ERROR_ROLLBACK on
begin;
create table kept (n int primary key);
insert into kept values (1);
insert into kept values (2), (1);
declare c cursor for select * from kept;
select 1 / 0;
savepoint mine;
insert into kept values (3);
rollback to mine;
insert into kept values (4);
fetch all c;
commit;
\unset ON_ERROR_ROLLBACK
select * from kept order by n;

\echo == variables and parameters
select max(id) as last from customers \gset
select name from customers where id = :last;
select name, $2::numeric(4,1) as rounded from customers where id = $1 \bind 2 1.25 \g
select format('select %L as word', name) from customers order by id \gexec
\set AUTOCOMMIT off
delete from kept;
rollback;
\set AUTOCOMMIT on
select count(*) from kept;

\echo == gdesc
select * from every_type \gdesc
select sum(total), now(), 'x', array[placed], $1::int8 + 1 as next from orders group by placed \gdesc
insert into kept values (9) returning n::text \gdesc
delete from kept \gdesc
prepare named (int) as select name from customers where id = $1;
execute named(1) \gdesc
select nosuch \gdesc

\echo == the probes of BI tools
create local temporary table "#probe_1" ("COL" integer) on commit preserve rows;
insert into "#probe_1" values (1);
begin isolation level read uncommitted read only;
declare "SQL_CUR1" cursor with hold for select * from "#probe_1";
commit;
drop table "#probe_1";
fetch 100 in "SQL_CUR1";
discard all;
