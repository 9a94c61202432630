"""Making the embedded DuckDB what it was at the end of the last build."""

import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

import duckdb

from onefold.errors import OnefoldError
from onefold.primitives.sql import quoted
from onefold.warehouses import working_data
from onefold.warehouses.column_types import restored
from onefold.warehouses.connection import Connection, Relation
from onefold.warehouses.contents import ITEMS, Item
from onefold.warehouses.copying import copy_into
from onefold.warehouses.target import Tables


def restore(
    warehouse: Connection,
    tables: Tables,
    history: Mapping[str, Mapping[str, str]],
    database: duckdb.DuckDBPyConnection,
    scratch: Path,
) -> dict[str, Item]:
    """Returns what that build had. A public table is stored only where it is published."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        files = working_data.download(warehouse, tables.working_data, Path(folder))
        contents = files.get(working_data.CONTENTS)
        items = ITEMS.validate_json(contents.read_bytes()) if contents else []
        unlisted = history.keys() - {item.name for item in items}
        # The ids outlast a loss of the working data.
        items += [
            Item(schema_name="main", name=name, columns=dict(history[name]))
            for name in unlisted
            if _has_rows(warehouse, tables.public[name])
        ]

        for item in items:
            database.execute(f"create schema if not exists {quoted(item.schema_name)}")
            table = tables.public.get(item.name)
            if item.key in files:
                _load_file(database, item, files[item.key])
            elif not item.view and table and warehouse.exists(table):
                _load_published(warehouse, table, database, item, item.name in history)
    _create_views(database, [item for item in items if item.view])
    return {item.key: item for item in items}


def _has_rows(warehouse: Connection, table: Relation) -> bool:
    query = f"select 1 from {table} limit 1"
    return warehouse.exists(table) and bool(warehouse.rows(query))


def _load_file(database: duckdb.DuckDBPyConnection, item: Item, path: Path) -> None:
    columns = ", ".join(f"{quoted(name)} {kind}" for name, kind in item.columns.items())
    database.execute(f"create table {item.sql} ({columns})")
    database.execute(f"insert into {item.sql} from read_parquet(?)", [str(path)])


def _load_published(
    warehouse: Connection,
    table: Relation,
    database: duckdb.DuckDBPyConnection,
    item: Item,
    is_history: bool,
) -> None:
    """A table that has lost a column is left for the build to make again, if it can."""
    dialect, present = warehouse.dialect, warehouse.columns(table)
    if lost := [n for n in item.columns if dialect.column_name(n) not in present]:
        if is_history:
            raise OnefoldError(
                f"{table} has no column {lost[0]}. Restore the table from a backup."
            )
        return
    columns = ", ".join(map(dialect.column, item.columns))
    with warehouse.read(f"select {columns} from {table}") as rows:
        values = ", ".join(
            f"{restored(field, kind)} as {quoted(name)}"
            for field, (name, kind) in zip(
                rows.schema, item.columns.items(), strict=True
            )
        )
        copy_into(database, item.sql, rows, f"select {values} from rows")


def _create_views(database: duckdb.DuckDBPyConnection, views: Iterable[Item]) -> None:
    """A view must follow those that it reads. One whose table is gone is left out."""
    waiting, failed = list(views), []
    for item in waiting:
        try:
            database.execute(str(item.view))
        except (duckdb.CatalogException, duckdb.BinderException):
            failed.append(item)
    if len(failed) < len(waiting):
        _create_views(database, failed)
