"""What the tests' pyiceberg programs start with."""
import json
import os
import sys

import pyarrow as pa
from pyiceberg.catalog import Catalog, load_catalog
from pyiceberg.table import StaticTable, Table

properties: dict[str, str] = json.loads(sys.argv[1])


def catalog() -> Catalog:
    return load_catalog("test", **properties)


def table(name: str) -> Table:
    """Opens a table of the catalog, or of the path catalog whose root is the property root."""
    if "root" in properties:
        return StaticTable.from_metadata(properties["root"] + "/" + name.replace(".", "/"), properties)
    return catalog().load_table(name)


def show(rows: pa.Table) -> None:
    for line in sorted("|".join(str(value) for value in row.values()) for row in rows.to_pylist()):
        print(line)


def finish() -> None:
    """Skips the clean-up of Arrow's S3 client, which can hang."""
    sys.stdout.flush()
    os._exit(0)


