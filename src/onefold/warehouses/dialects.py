"""All that differs between warehouses. One that is not listed gets standard SQL."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

STANDARD_TYPES = {
    "varchar": "varchar",
    "boolean": "boolean",
    "integer": "integer",
    "bigint": "bigint",
    "float": "real",
    "double": "double precision",
    "decimal": "decimal({precision}, {scale})",
    "date": "date",
    "timestamp": "timestamp",
    "timestamptz": "timestamp with time zone",
    "blob": "varbinary",
}


@dataclass(frozen=True)
class Dialect:
    """How a warehouse names things, stores values and commits.

    `types` has the warehouse's name for each of DuckDB's types, and for an `array` of an
    `{element}`. A type that is left out is published as text, and an array as JSON.

    `transaction` is `whole` if DDL and bulk loads can be part of one, `script` if it must
    be sent as one text, and otherwise `statements`.
    """

    types: Mapping[str, str] = field(default_factory=lambda: STANDARD_TYPES)
    transaction: Literal["whole", "statements", "script"] = "statements"
    quote: str = '"'
    escape: str = '"'
    """What stands before a quote, or before itself, inside a quoted name."""
    unquoted_case: Callable[[str], str] = str
    has_null_elements: bool = True
    names_catalog: bool = True
    schemas_are_catalogs: bool = False
    query_options: Mapping[str, str] = field(default_factory=dict)

    def column_name(self, name: str) -> str:
        """A name in lower case must work without quotes, and any other keeps its case."""
        return self.unquoted_case(name) if name == name.lower() else name

    def column(self, name: str) -> str:
        return self.quoted(self.column_name(name))

    def quoted(self, name: str) -> str:
        escaped = (self.escape * (c in (self.quote, self.escape)) + c for c in name)
        return self.quote + "".join(escaped) + self.quote


DIALECTS = {
    "postgres": Dialect(
        types=STANDARD_TYPES
        | {"varchar": "text", "blob": "bytea", "array": "{element}[]"},
        transaction="whole",
        unquoted_case=str.lower,
        names_catalog=False,
    ),
    "sqlite": Dialect(
        types={
            "varchar": "text",
            "boolean": "boolean",
            "integer": "integer",
            "bigint": "integer",
            "double": "real",
            "blob": "blob",
        },
        schemas_are_catalogs=True,
        # The driver takes a column's type from the first batch, where it may be all null.
        query_options={"adbc.sqlite.query.batch_rows": str(10**8)},
    ),
    "snowflake": Dialect(
        types=STANDARD_TYPES
        | {
            "timestamp": "timestamp_ntz",
            "timestamptz": "timestamp_ltz",
            "array": "array",
        },
        unquoted_case=str.upper,
        query_options={"adbc.rpc.result_queue_size": "4"},
    ),
    "bigquery": Dialect(
        types=STANDARD_TYPES
        | {
            "varchar": "string",
            "float": "float64",
            "double": "float64",
            "decimal": "bignumeric({precision}, {scale})",
            "timestamp": "datetime",
            "timestamptz": "timestamp",
            "blob": "bytes",
            "array": "array<{element}>",
        },
        transaction="script",
        quote="`",
        escape="\\",
        has_null_elements=False,
    ),
}
