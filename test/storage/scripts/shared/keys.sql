create table parent (id int primary key, code text unique, a int, b int, unique (a, b))
create table bad (p int references nope)
create table bad (p int references parent (a))
create table bad (p text references parent)
create table bad (p int, q int, foreign key (p, q) references parent)
create table child (id int primary key, p bigint references parent, code text references parent (code) on delete set null on update cascade)
create table pair (b int, a int, foreign key (b, a) references parent (b, a) match full on delete cascade)
create table grandchild (c int default 2 references child on delete set default on update restrict)
insert into parent values (1, 'x', 1, 10), (2, 'y', 2, 20), (3, 'z', 3, 30), (4, null, null, null), (5, null, null, null)
insert into child values (1, 1, 'y'), (2, null, 'z'), (3, null, null)
insert into child values (4, 9, null)
insert into child values (4, 9000000000, null)
insert into child values (4, 1, 'X')
insert into pair values (20, 2), (null, null)
insert into pair values (2, 20)
insert into pair values (20, null)
insert into grandchild values (1), (3)
update child set p = 8 where id = 1
delete from parent where id = 1
update parent set id = 11 where id = 1
update parent set id = id, a = 7 where id = 1
update parent set code = 'zz' where code = 'z'
delete from parent where id = 2
table child
table pair
update child set id = 30 where id = 3
delete from child where id = 3
table grandchild
delete from child where id = 2
truncate parent
drop table parent
alter table parent drop constraint parent_code_key
alter table parent drop column code
alter table parent drop column code cascade
insert into child values (4, 1, 'anything')
alter table child add foreign key (id) references parent
alter table child add foreign key (id) references parent not valid
alter table child validate constraint child_id_fkey
insert into child values (40, 1)
code: truncate parent cascade
select count(*) from grandchild
code: drop table parent cascade
insert into child values (40, 1)
create table tree (id int primary key, up int references tree on delete cascade)
insert into tree values (3, 2), (2, 1), (1, null), (4, 4)
insert into tree values (5, 6)
delete from tree where id = 1
table tree
create table equal (n numeric unique, f float8 unique, c char(3) unique, i interval unique, j jsonb unique, a int[] unique, z int unique nulls not distinct)
insert into equal values (1.0, 0, 'a', '1 day', '{"a": 1.0}', '{1,NULL}', null)
insert into equal (n, z) values (1.00, 1)
insert into equal (f, z) values ('-0', 1)
insert into equal (c, z) values ('a  ', 1)
insert into equal (i, z) values ('24 hours', 1)
insert into equal (j, z) values ('{"a": 1}', 1)
insert into equal (a, z) values ('{1,NULL}', 1)
insert into equal (z) values (null)
insert into equal (n, f, z) values ('NaN', 'NaN', 1)
insert into equal (f, z) values ('NaN', 2)
delete from equal where z is null
insert into equal values (1, 0, 'a', '1 day', '{"a": 1}', '{1,NULL}', null)
