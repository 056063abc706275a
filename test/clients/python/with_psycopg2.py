import datetime as dt
import decimal
import io

import psycopg2
import psycopg2.extras

from sections import section

conn = psycopg2.connect("")
cursor = conn.cursor()


def plain(row):
    return [bytes(value) if isinstance(value, memoryview) else value for value in row]


@section
def every_type():
    cursor.execute("select * from every_type order by id")
    print([tuple(column) for column in cursor.description])
    print(*map(plain, cursor), sep="\n")


@section
def inlined_values():
    for value in [-1, 1.5, float("nan"), decimal.Decimal("1.50"), True, None, "it's a \\", b"\0\xff", dt.date(2020, 1, 2), dt.time(1, 2),
                  dt.datetime(2020, 1, 2, 3, 4, 5, 6), dt.datetime(2020, 1, 2, tzinfo=dt.timezone.utc), dt.timedelta(1, 2, 3),
                  [1, None], [], [["a"], ["b"]], [dt.date(2020, 1, 2)], psycopg2.extras.Json({"a": 1})]:
        cursor.execute("select %s", [value])
        print(cursor.description[0].name, cursor.description[0].type_code, plain(cursor.fetchone()))
    cursor.execute("select name from shop.customers where id in %s and id = any(%s) order by id", [(1, 2), [2, 3]])
    print(cursor.fetchall())


@section
def bulk_writes():
    cursor.execute("create table bulk (id serial primary key, word text, price numeric(5,2))")
    rows = [(f"w{i}", i / 4) for i in range(250)]
    print(psycopg2.extras.execute_values(cursor, "insert into bulk (word, price) values %s returning id", rows, fetch=True)[-1])
    psycopg2.extras.execute_batch(cursor, "update bulk set price = price + 1 where id = %s", [[i] for i in range(5)])
    cursor.copy_from(io.StringIO("copied\t\\N\n"), "bulk", columns=("word", "price"))
    out = io.StringIO()
    cursor.copy_expert("copy (select * from bulk where id < 3 or id > 249 order by id) to stdout with csv header", out)
    print(out.getvalue(), cursor.rowcount)
    conn.commit()


@section
def named_cursors():
    with conn.cursor("reader") as reader:
        reader.itersize = 700
        reader.execute("select n from numbers where n > %s order by n", [3])
        total = 0
        for (n,) in reader:
            if n % 1000 == 0:
                cursor.execute("insert into numbers values (%s, 'unseen')", [n + 10000])
            total += n
        print(total)
    conn.rollback()


@section
def session_characteristics():
    conn.set_session(isolation_level="READ COMMITTED", readonly=True, deferrable=False)
    try:
        cursor.execute("delete from numbers")
    except psycopg2.Error as e:
        print(e.pgcode, e.pgerror, conn.get_transaction_status())
    conn.reset()
    conn.set_session(autocommit=True, readonly=True)
    cursor.execute("show transaction_read_only")
    print(cursor.fetchone(), conn.get_parameter_status("default_transaction_read_only"), conn.encoding, conn.server_version // 10000)


@section
def hstore_lookup():
    print(psycopg2.extras.HstoreAdapter.get_oids(conn))
