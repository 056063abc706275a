import datetime as dt
import decimal
import os
import sys

import pyodbc

from sections import section

pyodbc.pooling = False


def connect(autocommit=True, **options):
    env = os.environ
    return pyodbc.connect(driver=sys.argv[1], server=env["PGHOST"], port=env["PGPORT"], database=env["PGDATABASE"], uid=env["PGUSER"],
                          pwd=env["PGPASSWORD"], autocommit=autocommit, **options)


def show(cursor, without=()):
    names = [column[0].lower() for column in cursor.description]
    for row in cursor.fetchall():
        print([value for name, value in zip(names, row) if name not in without])


def failure(cursor, sql):
    try:
        cursor.execute(sql)
    except pyodbc.Error as e:
        return e.args[0]


@section
def tables():
    conn = connect()
    print([conn.getinfo(what) for what in (pyodbc.SQL_DBMS_NAME, pyodbc.SQL_DATABASE_NAME, pyodbc.SQL_MAX_IDENTIFIER_LEN)])
    show(conn.cursor().tables(schema="shop"))
    show(conn.cursor().tables(table="num%", tableType="TABLE"))
    show(conn.cursor().procedures(schema="shop"))


@section
def columns():
    cursor = connect().cursor()
    for schema, table in [("shop", "%"), ("public", "every_type")]:
        show(cursor.columns(table=table, schema=schema), without=["table oid", "table_oid"])


@section
def keys():
    cursor = connect().cursor()
    for table in ("customers", "orders", "Mixed Case"):
        show(cursor.primaryKeys(table, schema="shop"))
        show(cursor.statistics(table, schema="shop"))
        show(cursor.rowVerColumns(table, schema="shop"))
    show(cursor.foreignKeys(table="customers", schema="shop"))
    show(cursor.foreignKeys(foreignTable="orders", foreignSchema="shop"))


@section
def every_type():
    cursor = connect().cursor().execute("select * from every_type order by id")
    print(*cursor.description, sep="\n")
    show(cursor)


@section
def parameters():
    for prepare in (1, 0):
        cursor = connect(UseServerSidePrepare=prepare).cursor()
        cursor.execute(f"create table typed{prepare} (like every_type)")
        insert = (f"insert into typed{prepare} (id, c_bool, c_int8, c_float8, c_money, c_text, c_bytea, c_date, c_time, c_timestamp)"
                  " values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
        row = [True, 2**40, 0.1, decimal.Decimal("1.50"), "it's é", b"\0\xff", dt.date(2020, 1, 2), dt.time(3, 4, 5), dt.datetime(2020, 1, 2, 3, 4, 5, 6000)]
        cursor.executemany(insert, [[1, *row], [2, *row], [3] + [None] * len(row)])
        show(cursor.execute(f"select * from typed{prepare} where c_int8 = ? and c_text like ? and c_date < ? or id = ? order by id", 2**40, "it%", dt.date(2021, 1, 1), 3))
        show(cursor.execute("select {fn ucase(name)}, {d '2020-01-02'}, {fn length(name)} from shop.customers where id = ?", 2))


@section
def autocommit_off():
    conn = connect(autocommit=False)
    cursor = conn.cursor()
    cursor.execute("create table ledger (n int primary key)")
    print(cursor.execute("insert into ledger values (?)", 1).rowcount, failure(cursor, "insert into ledger values (2), (1)"))
    print(cursor.execute("insert into ledger values (3)").rowcount, failure(cursor, "select 1 / 0"))
    conn.commit()
    cursor.execute("delete from ledger")
    conn.rollback()
    show(cursor.execute("select * from ledger order by n"))


@section
def declare_and_fetch():
    for autocommit in (True, False):
        conn = connect(autocommit, UseDeclareFetch=1, Fetch=100)
        first, second = conn.cursor(), conn.cursor()
        first.execute("select n, label from numbers order by n")
        second.execute("select n from numbers where n > ? order by n desc", 4000)
        print(first.fetchmany(150)[-1], second.fetchone())
        conn.cursor().execute("update numbers set label = label || '!' where n = 5000")
        conn.commit()
        rest = first.fetchall()
        assert len(rest) == 4850, len(rest)
        print(rest[-1], len(second.fetchall()))
        conn.close()
