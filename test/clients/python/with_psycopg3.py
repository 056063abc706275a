import datetime as dt
import decimal
import threading
import uuid

import psycopg
from psycopg.types.json import Json, Jsonb

from sections import section


def connect(**options):
    return psycopg.connect(autocommit=True, **options)


def failure(work):
    try:
        work()
    except psycopg.Error as e:
        return type(e).__name__, e.diag.message_primary, e.diag.constraint_name


@section
def every_type_in_text_and_binary():
    with connect(options="-c timezone=Europe/Paris") as conn:
        for binary in (False, True):
            cursor = conn.execute("select * from every_type order by id", binary=binary)
            print([tuple(column) for column in cursor.description])
            print(*cursor.fetchall(), sep="\n")


@section
def parameters():
    values = [1, 40000, 2**40, 10**30, 1.5, decimal.Decimal("1.50"), True, None, "it's", b"\0\xff", dt.date(2020, 1, 2), dt.time(1, 2, 3),
              dt.datetime(2020, 1, 2, 3, 4, 5, 6), dt.datetime(2020, 1, 2, tzinfo=dt.timezone.utc), dt.timedelta(1, 2, 3), uuid.UUID(int=7),
              [1, None], [[1.5], [2.5]], Json({"a": 1}), Jsonb([1, "b"])]
    with connect() as conn:
        for value in values:
            for placeholder in ("%s", "%t", "%b"):
                cursor = conn.execute("select " + placeholder, [value])
                print(cursor.description[0].type_code, cursor.fetchone())
        print(conn.execute("select name from shop.customers where id = any(%s) and joined < %s and name <> all(%s) order by id limit %s",
                           [[1, 2, 3], "2021-01-01", ["Ana"], 1]).fetchall())
        print(failure(lambda: conn.execute("select concat(%s)", ["untyped"])))


@section
def transactions():
    with psycopg.connect() as conn:
        conn.execute("create table ledger (n int primary key)")
        print(conn.info.transaction_status.name)
        with conn.transaction('a "quoted" name'):
            conn.execute("insert into ledger values (1)")

        def clash():
            with conn.transaction():
                conn.execute("insert into ledger values (2), (1)")

        print(failure(clash), conn.info.transaction_status.name)
        conn.commit()
        print(failure(lambda: conn.execute("select 1 / 0")), conn.info.transaction_status.name)
        conn.rollback()
        conn.read_only = True
        print(conn.execute("select * from ledger").fetchall(), failure(lambda: conn.execute("delete from ledger")))


@section
def prepared_statements():
    with psycopg.connect() as conn:
        conn.prepared_max = 2
        for i in range(24):
            print(conn.execute(f"select label, {i // 8} from numbers where n = %s", [i + 1]).fetchone())
        conn.rollback()  # which deallocates all
        print(conn.execute("select %s + 1", [1], prepare=True).fetchone())


@section
def pipeline():
    with connect() as conn:
        conn.execute("create table piped (id serial primary key, word text)")
        cursor = conn.cursor()
        cursor.executemany("insert into piped (word) values (%s) returning id", [[f"w{i}"] for i in range(50)], returning=True)
        print([result.fetchone() for result in cursor.results()])
        with conn.pipeline() as pipe:
            print(conn.execute("select count(*) from piped").fetchone())

            def all_or_nothing():
                conn.execute("delete from piped where id > 1")
                conn.execute("insert into piped values (1, 'again')")
                pipe.sync()

            print(failure(all_or_nothing))
        print(conn.execute("select count(*) from piped").fetchone())


@section
def server_side_cursors():
    with psycopg.connect() as conn:
        for binary in (False, True):
            with conn.cursor("my cursor", scrollable=True, withhold=True, binary=binary) as cursor:
                cursor.execute("select n, label, n * 0.5 from numbers where n > %s and label like %s order by n", [10, "row%"])
                print([column.name for column in cursor.description], cursor.fetchmany(2))
                conn.commit()
                cursor.scroll(100)
                print(cursor.fetchone())
                cursor.scroll(-50)
                print(cursor.fetchone())
                cursor.scroll(0, "absolute")
                print(sum(row[0] for row in cursor))
        with conn.cursor("typed") as cursor:
            print(*cursor.execute("select * from every_type order by id"), sep="\n")


@section
def copy():
    with connect() as conn, conn.cursor() as cursor:
        cursor.execute("create table loaded (n int, word text, at date)")
        for options in ("", "(format binary)"):
            with cursor.copy("copy loaded from stdin " + options) as load:
                load.set_types(["int4", "text", "date"])
                for i in range(3):
                    load.write_row((i, "a\tb" if i else None, dt.date(2020, 1, i + 1)))
        with cursor.copy("copy (select * from loaded order by n) to stdout (format binary)") as dump:
            dump.set_types(["int4", "text", "date"])
            print(list(dump.rows()), cursor.rowcount)


@section
def cancel_and_notices():
    with connect() as conn:
        conn.add_notice_handler(lambda notice: print(notice.severity, notice.message_primary))
        conn.execute("drop table if exists nothing")
        conn.execute("commit")
        done = threading.Event()

        def keep_cancelling():
            while not done.wait(0.05):
                conn.cancel_safe()

        canceller = threading.Thread(target=keep_cancelling)
        canceller.start()
        print(failure(lambda: conn.execute("select pg_sleep(50)")))
        done.set()
        canceller.join()


@section
def type_lookup():
    with connect() as conn:
        for name in ("int4", "numeric", "timestamp with time zone", "hstore"):
            info = psycopg.types.TypeInfo.fetch(conn, name)
            print(info and (info.name, info.oid, info.array_oid, info.regtype, info.delimiter))


@section
def session_views():
    with connect(application_name="watcher") as conn, psycopg.connect(application_name="watched") as other:
        other.execute("select 'last'")
        print(conn.execute("select datname, usename, application_name, state, wait_event, query, xact_start <= query_start, pid = %s"
                           " from pg_stat_activity where application_name like 'watche%%' order by application_name", [other.info.backend_pid]).fetchall())
        conn.execute("prepare by_sql (int) as select $1 + 1.5")
        conn.execute("select %s::text", ["by protocol"], prepare=True)
        print(conn.execute("select name, statement, parameter_types::text, result_types::text, from_sql from pg_prepared_statements order by name").fetchall())
        conn.execute("declare held binary no scroll cursor with hold for select 1")
        print(conn.execute("select name, statement, is_holdable, is_binary, is_scrollable from pg_cursors").fetchall())
        conn.execute("set statement_timeout = '2min'; set temp_buffers = '16MB'")
        print(*conn.execute("select name, setting, unit, vartype, context, source, min_val, max_val, enumvals, boot_val, reset_val from pg_settings where name in"
                            " ('application_name', 'statement_timeout', 'temp_buffers', 'work_mem', 'IntervalStyle', 'max_index_keys', 'random_page_cost',"
                            " 'client_min_messages', 'jit', 'role') order by name"), sep="\n")
