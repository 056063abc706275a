"""What the tests' Python programs start with. The arguments are the lake's root and its storage options."""
import datetime
import json
import os
import sys
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, QueryBuilder, write_deltalake

ROOT, OPTIONS = sys.argv[1], json.loads(sys.argv[2])


def table(name, **options):
    return DeltaTable(f"{ROOT}/{name}", storage_options=OPTIONS, **options)


def write(name, rows, **options):
    write_deltalake(f"{ROOT}/{name}", pa.table(rows), storage_options=OPTIONS, **options)


def show(name, query="SELECT * FROM t ORDER BY 1", **options):
    result = QueryBuilder().register("t", table(name, **options)).execute(query).read_all()
    for row in pa.table(result).to_pylist():
        print(*row.values(), sep="|")


def finish():
    """Skips the interpreter's shutdown, in which Arrow's threads can abort."""
    sys.stdout.flush()
    os._exit(0)

