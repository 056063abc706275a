-- needs one session
create sequence s
select currval('s')
select lastval()
select nextval('s'), nextval('s'), currval('s'), lastval()
select nextval('s') from generate_series(1, 3)
select nextval('public.S')
select nextval('nope')
select setval('s', 100), nextval('s'), setval('s', 200, false), nextval('s')
select setval('s', 0)
select last_value, is_called from s
begin; select nextval('s'); rollback
select nextval('s')
begin read only; select nextval('s')
rollback
alter sequence s increment -5 minvalue 190 cycle maxvalue 210 start 200
select nextval('s') from generate_series(1, 4)
alter sequence s restart
select nextval('s')
create sequence small as smallint start 32766
select nextval('small') from generate_series(1, 2)
select nextval('small')
create sequence bad increment 0
create sequence bad start 0
create sequence bad as text
create sequence if not exists s
create table t (id int default nextval('s'), n serial)
alter sequence s rename to s2
insert into t default values returning *
drop sequence s2
drop sequence t_n_seq
select nextval('t')
select pg_get_serial_sequence('t', 'n'), pg_get_serial_sequence('t', 'id')
drop sequence s2 cascade
insert into t default values returning *
alter table t add column m bigserial
table t
alter sequence small owned by t.id
insert into t_n_seq values (1)
drop table t
select nextval('small')
select nextval('t_n_seq')
create sequence s
select nextval('s')
discard sequences
select currval('s')
