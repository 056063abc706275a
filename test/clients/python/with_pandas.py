import pandas as pd
import sqlalchemy as sa

from sections import section


def show(frame):
    print(frame.dtypes.astype(str).to_dict())
    print(frame.to_csv())


frame = pd.DataFrame({
    "whole": [1, 2, 3], "real": [0.1, None, 1e300], "Some Words": ["a", None, "ç"], "flag": [True, False, True],
    "at": pd.to_datetime(["2020-01-02 03:04:05", None, "1999-12-31 00:00:00"]),
})

for driver in ("psycopg", "psycopg2"):
    engine = sa.create_engine(f"postgresql+{driver}://")

    @section
    def reading():
        show(pd.read_sql("select * from shop.spending order by name", engine))
        show(pd.read_sql(sa.text("select * from shop.orders where total > :least order by id"), engine, params={"least": 5}))
        show(pd.read_sql_table("customers", engine, schema="shop").sort_values("id", ignore_index=True))
        print([len(chunk) for chunk in pd.read_sql("numbers", engine, chunksize=2000)])

    @section
    def writing():
        frame.to_sql("written", engine, if_exists="replace")
        frame.to_sql("written", engine, if_exists="append", method="multi")
        show(pd.read_sql("written", engine).sort_values("index", ignore_index=True))
