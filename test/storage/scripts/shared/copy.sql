create table t (id int primary key, s text default 'none', n numeric(4,1) not null default 0, check (n >= 0))
copy t from stdin <<< 1\tone\t1.25\n2\t\\N\t2\n3\ta\\tb\\\\\t3\n
copy t (id) from stdin <<< 4\n5\n
copy t from stdin (format csv, header) <<< id,s,n\n6,\"a,\"\"b\"\"\",1\n7,,2\n8,\"\",3\n
copy t from stdin <<< 10\tx\t1\n11\ty\tz\n
copy t from stdin <<< 10\tx\t1\n11\ty\n
copy t from stdin <<< 10\tx\t1\t2\n
copy t from stdin <<< 10\tx\t1000\n
code: copy t from stdin <<< 10\tx\t1\n11\ty\t\\N\n
code: copy t from stdin <<< 10\tx\t1\n11\ty\t-1\n
code: copy t from stdin <<< 10\tx\t1\n1\ty\t1\n
code: copy t from stdin <<< 10\tx\t1\n10\ty\t1\n
copy t from stdin (format csv, force_null (s)) <<< 20,a,1\r\n21,é,.5\r\n22,,2.\r\n23,\"\",-0\r\n24,\\,1\r\n\\.\r\n
copy t from stdin <<< 30\ta\t1\r\n31\ta\t1\n
code: copy t from stdin <<< 30\ta\t1\n31\t\xc3\t1\n
copy t from stdin (format csv) <<< 30,a,1\n31,a,.\n
create table days (d date, t timestamp)
copy days from stdin (format csv) <<< 2024-02-29,2024-02-29 24:00:00\n0001-01-01 23:59:60,0099-12-31\n
copy days from stdin (format csv) <<< 2023-02-29,\n
copy days from stdin (format csv) <<< 0000-01-01,\n
copy days from stdin (format csv) <<< ,2023-13-01 00:00:00\n
copy days from stdin (format csv) <<< ,2023-01-01 00:61:00\n
table days
copy (select * from t order by id) to stdout
copy (select * from t order by id) to stdout (format csv, header)
copy (select * from t order by id) to stdout (format binary)
create table one as select 1 as a, 'x' as b
copy one to stdout
copy one (b) to stdout (format csv, force_quote *)
copy one from stdin (format binary) <<< PGCOPY\n\xff\r\n\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\x00\x04\x00\x00\x00\x07\xff\xff\xff\xff\xff\xff
table one
create view v as table one
copy v to stdout
