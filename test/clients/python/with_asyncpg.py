import asyncio
import datetime as dt
import io

import asyncpg

from sections import section


def connected(work):
    async def run():
        conn = await asyncpg.connect()
        try:
            await work(conn)
        finally:
            await conn.close()

    def start():
        asyncio.run(run())

    start.__name__ = work.__name__
    section(start)


async def failure(work):
    try:
        await work
    except (asyncpg.PostgresError, TimeoutError) as e:
        return type(e).__name__


@connected
async def inferred_parameters(conn):
    statement = await conn.prepare("select name, joined + $3::int as later from shop.customers where name like $1 and joined < $2 order by id limit $4")
    print([t.name for t in statement.get_parameters()], [(a.name, a.type.name) for a in statement.get_attributes()])
    print(await statement.fetch("%", dt.date(2030, 1, 1), 1, 2), statement.get_statusmsg())


@connected
async def type_introspection(conn):
    print(await conn.fetch("select n, array[n, null]::int2[] as pair, array[n / 2.0] as half from numbers where n = any($1) order by n", [3, 1]))
    print(await conn.fetchval("select $1::timestamp[]", [dt.datetime(2020, 1, 2)]), await conn.fetchval("select row(1, 'a'::text)"))
    await conn.set_type_codec("jsonb", schema="pg_catalog", encoder=str, decoder=len)
    print(await conn.fetchval("select '[1,2]'::jsonb"), await conn.fetchval("show jit"))


@connected
async def every_type_there_and_back(conn):
    rows = await conn.fetch("select * from every_type order by id")
    print(*rows, sep="\n")
    await conn.execute("create table again (like every_type)")
    await conn.executemany(f"insert into again values ({', '.join(f'${i + 1}' for i in range(len(rows[0])))})", rows)
    print(await conn.copy_records_to_table("again", records=rows))
    print(*await conn.fetch("select * from again order by id"), sep="\n")


@connected
async def cursors(conn):
    async with conn.transaction():
        first, second = await conn.cursor("select n from numbers order by n"), await conn.cursor("select label from numbers where n > $1 order by n", 10)
        print(await first.fetch(2), await second.fetchrow(), await first.forward(4000), await first.fetchrow(), await second.fetch(2))
        print(await first.forward(4000), sum([row["n"] async for row in conn.cursor("select n from numbers", prefetch=600)]))


@connected
async def copy_out(conn):
    out = io.BytesIO()
    print(await conn.copy_from_query("select * from numbers where n < $1 order by n", 3, output=out, format="csv", header=True), out.getvalue())


@connected
async def stale_statements(conn):
    await conn.execute("create table changing as select 1 as a")
    print(await conn.fetch("select * from changing"))
    await conn.execute("alter table changing add b text default 'new'")
    print(await conn.fetch("select * from changing"))
    async with conn.transaction():
        await conn.execute("alter table changing drop a")
        print(await failure(conn.fetch("select * from changing")))


@connected
async def timeouts(conn):
    print(await failure(conn.execute("select pg_sleep(50)", timeout=0.3)), await conn.fetchval("select 1"))


@connected
async def pool(conn):
    async with asyncpg.create_pool(min_size=1, max_size=1, server_settings={"search_path": "shop"}) as one:
        async with one.acquire() as borrowed:
            await borrowed.execute("set search_path = public; select pg_advisory_lock(1); declare left_open cursor with hold for select 1")
            print(await conn.fetchval("select pg_try_advisory_xact_lock(1)"))
        print(await conn.fetchval("select pg_try_advisory_xact_lock(1)"), await one.fetchval("show search_path"), await failure(one.execute("close left_open")))
    async with asyncpg.create_pool(min_size=2, max_size=5) as several:
        print(await asyncio.gather(*[several.fetchval("select count(*) from numbers where n % $1 = 0", i + 1) for i in range(20)]))
