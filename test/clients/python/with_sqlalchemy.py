import sqlalchemy as sa
from sqlalchemy import orm
from sqlalchemy.dialects.postgresql import JSONB, insert

from sections import section

engine = sa.create_engine("postgresql+psycopg://")


@section
def listings():
    inspector = sa.inspect(engine)
    print(inspector.default_schema_name, engine.dialect.server_version_info[0], engine.dialect.default_isolation_level)
    print([name for name in inspector.get_schema_names() if "." not in name])  # the default catalog lists the mounted schemas too
    for schema in (None, "shop"):
        for listing in (inspector.get_table_names, inspector.get_view_names, inspector.get_materialized_view_names, inspector.get_sequence_names):
            print(sorted(listing(schema)))
    print(inspector.get_temp_table_names(), inspector.get_enums(), inspector.get_domains("shop"))
    print(inspector.has_table("numbers"), inspector.has_table("orders"), inspector.has_schema("shop"), inspector.has_index("orders", "orders_by_customer", "shop"))


def reflect(driver):
    inspector = sa.inspect(sa.create_engine(f"postgresql+{driver}://"))
    for schema, table in [("shop", "customers"), ("shop", "orders"), ("shop", "spending"), ("shop", "Mixed Case"), (None, "every_type")]:
        print(*inspector.get_columns(table, schema), sep="\n")
        for part in ("pk_constraint", "foreign_keys", "indexes", "unique_constraints", "check_constraints", "table_comment", "table_options"):
            print(table, part, getattr(inspector, "get_" + part)(table, schema))


@section
def reflection_with_psycopg():
    reflect("psycopg")


@section
def reflection_with_psycopg2():
    reflect("psycopg2")


@section
def queries_over_reflected_tables():
    metadata = sa.MetaData()
    metadata.reflect(engine, schema="shop", views=True)
    print([table.name for table in metadata.sorted_tables])
    customers, orders = metadata.tables["shop.customers"], metadata.tables["shop.orders"]
    query = sa.select(customers.c.name, sa.func.sum(orders.c.total)).select_from(customers.outerjoin(orders)).group_by(customers.c.name).order_by(customers.c.name)
    with engine.connect() as conn:
        print(conn.execute(query).all(), conn.execution_options(yield_per=2).execute(query.limit(5).offset(1)).all())


@section
def mapped_classes():
    class Base(orm.DeclarativeBase):
        pass

    class Note(Base):
        __tablename__ = "notes"
        id = orm.mapped_column(sa.Integer, primary_key=True)
        title = orm.mapped_column(sa.String(20), unique=True, comment="short")
        body = orm.mapped_column(JSONB, server_default="{}")
        parent = orm.mapped_column(sa.ForeignKey("notes.id"), index=True)

    for _ in range(2):
        Base.metadata.create_all(engine)
    with orm.Session(engine) as session:
        notes = [Note(title=f"n{i}") for i in range(3)]
        session.add_all(notes)
        session.flush()
        with session.begin_nested():
            notes[1].parent, notes[2].body = notes[0].id, {"k": [1]}
        session.execute(insert(Note).values(title="n0").on_conflict_do_update(index_elements=["title"], set_={"body": {"k": 2}}))
        session.commit()
        print([(n.id, n.title, n.body, n.parent) for n in session.scalars(sa.select(Note).order_by(Note.id))])
    Base.metadata.drop_all(engine)
    print(sa.inspect(engine).has_table("notes"))
