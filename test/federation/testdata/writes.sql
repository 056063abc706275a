-- Each line runs in a transaction on the gateway and on one PostgreSQL. What follows <<< is COPY data, with Go's escapes.
insert into shop.stock (id) values (10) returning id, label, twice
insert into shop.stock (id, code, price, mood) values (10, 'ab   ', 1.005, 'ok'), (11, default, null, null)
insert into shop.stock (id, label) values (10, E'''); delete from stock; --\\')
insert into shop.stock (id, code) values (10, 'abcd')
insert into shop.stock (id, price) values (10, 100)
insert into shop.stock (id, mood) values (10, 'cross')
insert into shop.stock (id, twice) values (10, 1)
insert into shop.stock (id) values (1)
insert into shop.stock (id, label, price) select id + 10, name, balance / 3 from crm.customers
insert into shop.stock (id, code) select id + 10, name from crm.customers
insert into shop.stock (id) select 1000 / (id - 7) + 5000 from crm.customers
insert into shop.stock (id, mood) select s.id + 10, mood from shop.stock s join lite.tags on customer = s.id
insert into shop.stock as s (id, label) select id, name from crm.customers on conflict (id) do update set label = s.label || excluded.label where s.label > 'Z' returning id
insert into shop.stock (id) select id from crm.customers on conflict do nothing
insert into shop.ruled select id from crm.customers
insert into shop.cheap select id + 10, 50 from crm.customers
with recursive n(i) as (select 10 union all select i + 1 from n where i < 13) insert into shop.stock (id) select i from n
update shop.stock set label = default, price = price / 3 returning price
update shop.stock s set label = c.name from crm.customers c where c.id = s.id and c.region > 1 returning s.id, c.balance
update shop.stock s set label = (select tag from lite.tags where customer = s.id + 8)
update shop.stock set label = (select name from crm.customers)
update shop.stock s set label = f.text from (select id, to_char(id, 'FM00') as text from shop.stock) f where f.id = s.id
update only shop.parent set id = id + 10
delete from shop.stock where id not in (select nullif(id, 2) from crm.customers)
delete from shop.stock s using crm.customers c, lite.tags t where c.id = s.id and t.customer = c.id and t.tag = 'tag 2' returning s.label
delete from only shop.parent
merge into shop.stock s using crm.customers c on c.id = s.id when matched and c.id = 1 then delete when matched then update set label = c.name when not matched and c.id < 6 then insert (id) values (c.id)
merge into shop.stock s using crm.customers c on s.id = 1 when matched then update set label = c.name
savepoint s; delete from shop.stock; rollback to s; delete from shop.stock where id = 1; select count(*) from shop.stock join crm.customers using (id)
set transaction read only; delete from shop.stock
select p.id, q.id, name from only shop.parent p join crm.regions using (id), shop.parent q
select count(*) from only lite.tags

copy shop.stock (id, label, price) from stdin <<< 10\ta\\tb\t1.005\n11\t\\N\t2\n
copy shop.stock (id, label, mood) from stdin (format csv, header) <<< id,label,mood\r\n10,\"a\"\"\nb\",ok\r\n11,\"\",\r\n
copy shop.stock (id, code) from stdin <<< 10\tab\n11\tabcd\n
copy shop.stock (id, label) from stdin <<< 10\n
copy shop.ruled (id) from stdin <<< 1\n
copy shop.cheap from stdin <<< 10\t1\n
copy shop.parted from stdin <<< 2\n
copy shop.stock to stdout
copy shop.stock (id, label, price) to stdout (format binary)
copy shop.parent to stdout
copy shop.parted to stdout
copy shop.cheap to stdout
copy (select label, name from shop.stock join crm.customers using (id) order by id) to stdout (format csv, header, force_quote (name))
