"""The tables and views of the embedded DuckDB, and which of them have changed."""

import re
from collections.abc import Mapping

from duckdb import DuckDBPyConnection
from pydantic import BaseModel

from onefold.warehouses import inputs
from onefold.warehouses.column_types import quoted


class Item(BaseModel):
    """A table, or a view with the statement that creates it."""

    schema_name: str
    name: str
    columns: dict[str, str]
    view: str | None = None
    comment: str | None = None

    @property
    def key(self) -> str:
        return f"{self.schema_name}.{self.name}"

    @property
    def sql(self) -> str:
        return f"{quoted(self.schema_name)}.{quoted(self.name)}"


def read_contents(database: DuckDBPyConnection) -> dict[str, Item]:
    """All but the copies of the inputs, by key."""
    rows = database.sql(
        f"""
        with items as (
            select database_name, schema_name, table_name, null as view, comment
            from duckdb_tables()
            union all
            select database_name, schema_name, view_name, sql, comment
            from duckdb_views() where not internal
        )

        select
            schema_name,
            table_name as name,
            view,
            items.comment,
            list((column_name, data_type) order by column_index)
        from items
        inner join duckdb_columns() using (database_name, schema_name, table_name)
        where database_name = current_database() and schema_name != '{inputs.SCHEMA}'
        group by all
        order by all
        """
    ).fetchall()
    items = [
        Item(
            schema_name=schema,
            name=name,
            view=view,
            comment=comment,
            columns=dict(columns),
        )
        for schema, name, view, comment, columns in rows
    ]
    return {item.key: item for item in items}


def checksum(
    database: DuckDBPyConnection, item: Item, condition: str = "true"
) -> tuple[int, ...]:
    (sums,) = database.sql(
        f"select count(*), sum(hash(_onefold_row)) from {item.sql} as _onefold_row "
        f"where {condition}"
    ).fetchall()
    return sums


def with_dependent_views(keys: set[str], contents: Mapping[str, Item]) -> set[str]:
    """Add the views that mention one of the items, directly or through other views."""
    names = {key.partition(".")[2] for key in keys}
    dependent = {
        key
        for key, item in contents.items()
        if item.view and names.intersection(re.findall(r"\w+", item.view))
    }
    if dependent <= keys:
        return keys
    return with_dependent_views(keys | dependent, contents)
