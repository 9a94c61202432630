"""Values on their way from a warehouse into DuckDB, and out to each dialect and back."""

import duckdb
import pyarrow as pa
import pytest
from psycopg2.extensions import make_dsn

from onefold.warehouses.column_types import published, received, restored
from onefold.warehouses.connection import WarehouseError, connect
from onefold.warehouses.dialects import DIALECTS, Dialect
from onefold.warehouses.inputs import Input, Inputs, copy_inputs
from onefold.warehouses.profile import Driver

FROM_POSTGRES = {
    "1.50::numeric(10, 2)": ("DECIMAL(10,2)", "1.50"),
    "-0.125::numeric": ("DECIMAL(38,3)", "-0.125"),
    "'NaN'::numeric": ("VARCHAR", "nan"),
    "1e40::numeric": ("VARCHAR", "1" + 40 * "0"),
    "array[1.5, 2]": ("DECIMAL(38,1)[]", "[1.5, 2.0]"),
    "'$1.25'::money": ("DECIMAL(38,2)", "1.25"),
    "'ab'::char(4)": ("VARCHAR", "ab"),
    "'10.0.0.1/8'::inet": ("VARCHAR", "10.0.0.1/8"),
    "array['10.0.0.1/8'::inet]": ("VARCHAR[]", "[10.0.0.1/8]"),
    "'{\"a\": 1}'::jsonb": ("VARCHAR", '{"a": 1}'),
    "'infinity'::date": ("DATE", None),
    "'2024-01-02 03:04:05'::timestamp": ("TIMESTAMP", "2024-01-02 03:04:05"),
    "0.1::real": ("FLOAT", "0.1"),
}
VALUES = [
    "['a,b', 'ü\"', '']",
    "[1.50::decimal(9, 2)]",
    "12345678901234567890123456789.12::decimal(38, 2)",
    "timestamptz '2024-03-10 01:30:00.123456-08'",
    "date '1981-04-29'",
    "0.1::float",
    "170141183460469231731687303715884105727::hugeint",
    "{'a': [1], 'b': 'x'}",
]


def copy_from_postgres(server, expressions, rows="(select 1) as one"):
    uri = make_dsn(**server.credentials("postgres"))
    driver = Driver("adbc_driver_postgresql", DIALECTS["postgres"], {"uri": uri}, [])
    copied = Input(("labels",), {sql: sql for sql in expressions}, rows)
    database = duckdb.connect()
    with connect(driver) as warehouse:
        copy_inputs(Inputs([copied], [], {}, ""), warehouse, database)
    return database.table(f"warehouse.{copied.table}")


def test_each_type_of_postgres_arrives_as_its_value(server):
    table = copy_from_postgres(server, FROM_POSTGRES)
    (texts,) = table.select("cast(columns(*) as varchar)").fetchall()
    found = zip(map(str, table.types), texts, strict=True)
    assert dict(zip(FROM_POSTGRES, found, strict=True)) == FROM_POSTGRES


def test_a_failure_late_in_a_source_is_not_taken_for_its_end(server):
    rows = "generate_series(1, 400000) as number"
    with pytest.raises(WarehouseError, match="division by zero"):
        copy_from_postgres(server, ["repeat('x', 100)", "1 / (400000 - number)"], rows)


@pytest.mark.parametrize(
    "dialect", [Dialect(), *DIALECTS.values()], ids=["other", *DIALECTS]
)
def test_a_published_value_is_restored_as_it_was(dialect):
    for value in VALUES:
        original = duckdb.sql(f"select {value} as x")
        kind = str(original.types[0])
        sent = original.select(
            f"{published('x', kind, dialect).value} as x"
        ).to_arrow_table()
        back = duckdb.from_arrow(sent).select(restored(sent.field(0), kind))
        assert back.types == original.types
        assert back.to_arrow_table()[0] == original.to_arrow_table()[0]


def test_what_snowflake_and_bigquery_need():
    snowflake, bigquery = DIALECTS["snowflake"], DIALECTS["bigquery"]
    assert [snowflake.column("entity_id"), snowflake.column("Tags")] == [
        '"ENTITY_ID"',
        '"Tags"',
    ]

    field = pa.field("x", pa.string(), metadata={"logicalType": "ARRAY"})
    array = duckdb.sql("""select '[\n  "a,b",\n  7\n]' as x""")
    assert array.select(received(field, duckdb.connect(), "")).fetchall() == [
        (["a,b", "7"],)
    ]

    tags = published("x", "VARCHAR[]", bigquery)
    assert tags.type == "array<string>"
    assert duckdb.sql("select ['a', null] as x").select(tags.value).fetchall() == [
        (["a"],)
    ]


@pytest.mark.parametrize(
    ("warehouse", "name", "expected"),
    [("postgres", 'A"b\\', '"A""b\\"'), ("bigquery", "a`b\\", r"`a\`b\\`")],
)
def test_a_name_cannot_leave_its_quotes(warehouse, name, expected):
    assert DIALECTS[warehouse].column(name) == expected
