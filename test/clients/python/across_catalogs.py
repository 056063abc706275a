import pandas as pd
import sqlalchemy as sa

engine = sa.create_engine("postgresql+psycopg://")
inspector = sa.inspect(engine)
print(sorted(inspector.get_table_names("sales.shop")), inspector.get_table_names("crm.main"))

metadata = sa.MetaData()
customers = sa.Table("customers", metadata, schema="sales.shop", autoload_with=engine)
notes = sa.Table("notes", metadata, schema="crm.main", autoload_with=engine)
with engine.connect() as conn:
    print(notes.primary_key.columns.keys(), conn.execute(sa.select(customers.c.name, notes.c.note).where(customers.c.id == notes.c.customer)).all())
print(pd.read_sql_table("orders", engine, schema="sales.shop").sort_values("id")["total"].tolist())
