"""The tables and views of the embedded DuckDB, and which of them have changed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection
from pydantic import BaseModel, TypeAdapter

from onefold.primitives.sql import quoted
from onefold.warehouses import inputs
from onefold.warehouses.target import Tables

Checksum = tuple[int, ...]

SUM_OF_HASHES = "sum(hash(hash(_onefold_row)))"
"""The inner hash takes its last column by XOR, so like changes to two rows could cancel out."""


class Item(BaseModel):
    """A table, or a view with the statement that creates it."""

    schema_name: str
    name: str
    columns: dict[str, str]
    view: str | None = None
    published_as: str | None = None

    @property
    def key(self) -> str:
        return f"{self.schema_name}.{self.name}"

    @property
    def sql(self) -> str:
        return f"{quoted(self.schema_name)}.{quoted(self.name)}"


ITEMS = TypeAdapter(list[Item])


@dataclass(frozen=True)
class Contents:
    """All but the copies of the inputs, by key. Only tables have a checksum."""

    items: Mapping[str, Item] = field(default_factory=dict)
    checksums: Mapping[str, Checksum] = field(default_factory=dict)

    @property
    def published(self) -> list[Item]:
        """Tables come before views, for which the memory limit is lifted."""
        items = (item for item in self.items.values() if item.published_as)
        return sorted(items, key=lambda item: bool(item.view))

    def changed_since(self, former: "Contents") -> set[str]:
        return {
            key
            for key in self.items.keys() | former.items.keys()
            if self.items.get(key) != former.items.get(key)
            or self.checksums.get(key) != former.checksums.get(key)
        }

    def with_dependent_views(self, keys: set[str]) -> set[str]:
        """Add the views that mention one of the items, directly or through other views."""
        names = {key.partition(".")[2] for key in keys}
        dependent = {
            key
            for key, item in self.items.items()
            if item.view and names.intersection(re.findall(r"\w+", item.view))
        }
        return (
            keys if dependent <= keys else self.with_dependent_views(keys | dependent)
        )


def read_contents(database: DuckDBPyConnection, tables: Tables) -> Contents:
    rows = database.sql(
        f"""
        with items as (
            select database_name, schema_name, table_name, null as view from duckdb_tables()
            union all
            select database_name, schema_name, view_name, sql from duckdb_views() where not internal
        )

        select schema_name, table_name, view, list((column_name, data_type) order by column_index)
        from items
        inner join duckdb_columns() using (database_name, schema_name, table_name)
        where database_name = current_database() and schema_name != '{inputs.SCHEMA}'
        group by all
        order by all
        """
    ).fetchall()
    items = {}
    for schema, name, view, columns in rows:
        item = Item(schema_name=schema, name=name, view=view, columns=dict(columns))
        if schema == "main" and name in tables.public:
            item.published_as = str(tables.public[name])
        items[item.key] = item
    stored = (item for item in items.values() if not item.view)
    return Contents(items, {item.key: checksum(database, item) for item in stored})


def checksum(
    database: DuckDBPyConnection, item: Item, condition: str = "true"
) -> Checksum:
    """The number of rows, and the sum of their hashes."""
    (sums,) = database.sql(
        f"select count(*), {SUM_OF_HASHES} from {item.sql} as _onefold_row "
        f"where {condition}"
    ).fetchall()
    return sums
