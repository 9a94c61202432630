"""How values cross between the warehouse's types and DuckDB's."""

import re
from dataclasses import dataclass

import pyarrow as pa
from duckdb import DuckDBPyConnection

from onefold.primitives.sql import quoted
from onefold.warehouses.dialects import Dialect

MOST_DIGITS = 38
FAMILIES = {
    "varchar": "VARCHAR|STRING",
    "boolean": "BOOLEAN",
    "integer": "U?(TINY|SMALL)INT|INTEGER",
    "bigint": "UINTEGER|BIGINT",
    "float": "FLOAT",
    "double": "DOUBLE",
    "decimal": r"DECIMAL\((?P<precision>\d+), ?(?P<scale>\d+)\)",
    "date": "DATE",
    "timestamp": "TIMESTAMP(_S|_MS|_NS)?",
    "timestamptz": "TIMESTAMP WITH TIME ZONE",
    "blob": "BLOB",
}
# What Postgres sends as the value itself, and not in a binary form of its own.
POSTGRES_PLAIN = "bool|int[248]|float[48]|numeric|text|varchar|date|timestamp(tz)?"


@dataclass(frozen=True)
class Published:
    """A column's type in the warehouse, and DuckDB's SQL for the value to send."""

    type: str
    value: str


def published(name: str, type_name: str, dialect: Dialect) -> Published:
    """`type_name` is the column's type in DuckDB."""
    column, text = quoted(name), dialect.types["varchar"]
    element = type_name.removesuffix("[]")
    for family, pattern in FAMILIES.items():
        if (found := re.fullmatch(pattern, element)) and family in dialect.types:
            stored = dialect.types[family].format(**found.groupdict())
            sent = element if family == "decimal" else family
            if element == type_name:
                return Published(stored, f"cast({column} as {sent})")
            if array := dialect.types.get("array"):
                if not dialect.has_null_elements:
                    column = f"list_filter({column}, lambda each: each is not null)"
                return Published(
                    array.format(element=stored), f"cast({column} as {sent}[])"
                )
    value = f"to_json({column})" if _is_nested(type_name) else column
    return Published(text, f"cast({value} as varchar)")


def restored(field: pa.Field, type_name: str) -> str:
    """DuckDB's SQL for a published value, in the type that it had."""
    column = quoted(field.name)
    is_json = _is_nested(type_name) and not pa.types.is_list(field.type)
    return f"cast({f'cast({column} as json)' if is_json else column} as {type_name})"


def readable(column: str, field: pa.Field) -> str:
    """The warehouse's SQL for a source's column, in a type that its driver can send."""
    postgres_type = _metadata(field, "POSTGRESQL:type")
    if postgres_type in ("date", "timestamp", "timestamptz"):
        return f"case when isfinite({column}) then {column} end"
    if postgres_type == "money":
        return f"cast({column} as numeric)"
    if postgres_type and not re.fullmatch(f"_?({POSTGRES_PLAIN})", postgres_type):
        return f"cast({column} as text{'[]' if pa.types.is_list(field.type) else ''})"
    return f"to_json(array_compact({column}))" if _is_json_array(field) else column


def received(field: pa.Field, database: DuckDBPyConnection, table: str) -> str | None:
    """DuckDB's SQL for a source's column in `table`, if it arrived in another type."""
    column = quoted(field.name)
    postgres_type = _metadata(field, "POSTGRESQL:type")
    if postgres_type in ("numeric", "money", "_numeric"):
        is_array = pa.types.is_list(field.type)
        values = f"select {f'unnest({column})' if is_array else column} from {table}"
        decimal = _decimal_type(field, database, values)
        return decimal and f"cast({column} as {decimal}{'[]' if is_array else ''})"
    if _is_json_array(field):
        return f"cast(cast({column} as json) as varchar[])"
    if pa.types.is_timestamp(field.type) and field.type.unit != "us":
        return f"cast({column} as {'timestamptz' if field.type.tz else 'timestamp'})"
    return None


def _decimal_type(
    field: pa.Field, database: DuckDBPyConnection, values: str
) -> str | None:
    """Postgres sends a numeric as text. It stays text if no decimal can hold it."""
    ((digits, scale, has_nan),) = database.sql(
        f"""
        select
            coalesce(max(length(ltrim(split_part(value, '.', 1), '-0'))), 0),
            coalesce(max(length(split_part(value, '.', 2))), 0),
            bool_or(regexp_matches(value, '[a-zA-Z]'))
        from ({values}) as numbers(value)
        """
    ).fetchall()
    if has_nan or digits + scale > MOST_DIGITS:
        return None
    modifier = int(_metadata(field, "POSTGRESQL:typmod") or -1) - 4
    precision, declared_scale = divmod(modifier, 2**16)
    if modifier > 0 and declared_scale <= precision <= MOST_DIGITS:
        return f"decimal({precision}, {declared_scale})"
    return f"decimal({MOST_DIGITS}, {scale})"


def _is_nested(type_name: str) -> bool:
    return type_name.endswith("]") or type_name.startswith(("STRUCT", "MAP"))


def _is_json_array(field: pa.Field) -> bool:
    """Snowflake sends an array as JSON, and names the type by either key."""
    type_name = _metadata(field, "logicalType") or _metadata(field, "SNOWFLAKE_TYPE")
    return type_name.lower() == "array" and pa.types.is_string(field.type)


def _metadata(field: pa.Field, key: str) -> str:
    return str((field.metadata or {}).get(key.encode(), b"").decode())
