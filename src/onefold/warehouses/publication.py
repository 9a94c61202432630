"""The writes that bring the warehouse up to date with the embedded DuckDB."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pyarrow as pa
from duckdb import ConstantExpression, DuckDBPyConnection

from onefold.primitives.sql import quoted
from onefold.warehouses import working_data
from onefold.warehouses.changed_rows import ID_COLUMNS, Digests
from onefold.warehouses.column_types import published
from onefold.warehouses.connection import Connection, Relation
from onefold.warehouses.contents import ITEMS, Contents, Item, checksum
from onefold.warehouses.embedded import lift_memory_limit
from onefold.warehouses.target import LEDGER, Tables
from onefold.warehouses.writing import ALL_ROWS, Ids, Write

BATCH_ROWS = 50_000


@dataclass(frozen=True)
class Publication:
    """`former` is what the warehouse holds, and `digests` has those of some of its models."""

    warehouse: Connection
    database: DuckDBPyConnection
    tables: Tables
    former: Contents
    digests: Mapping[str, Digests]

    def public_models(self, contents: Contents, changed: set[str]) -> Iterator[Write]:
        for item in contents.published:
            table = self.tables.public[item.name]
            if item.key in changed or not self.warehouse.exists(table):
                yield self._public_model(item, table)

    def emptied_models(self, contents: Contents) -> Iterator[Write]:
        """A public table that is gone, such as the ledger after a reset, loses its rows."""
        for key, item in self.former.items.items():
            if key not in contents.items and item.name in self.tables.public:
                nulls = ", ".join(f"null as {quoted(name)}" for name in item.columns)
                rows = partial(
                    self._rows, item.columns, f"(select {nulls} where false)"
                )
                yield Write(self.tables.public[item.name], item.columns, rows)

    def test_failures(self, queries: Mapping[str, str]) -> Write:
        columns = {"test_name": "VARCHAR", "failing_row": "VARCHAR"}
        parts = ["select '' as test_name, '' as failing_row where false"] + [
            f"select {ConstantExpression(name)}, to_json(failing) from (\n{query}\n) as failing"
            for name, query in queries.items()
        ]
        rows = partial(
            self._rows, columns, f"({' union all '.join(parts)})", is_query=True
        )
        return Write(self.tables.test_failures, columns, rows)

    def working_data(
        self, contents: Contents, changed: set[str], folder: Path
    ) -> Write:
        listing = folder / working_data.CONTENTS
        listing.write_bytes(ITEMS.dump_json([*contents.items.values()]))
        files, kept = {working_data.CONTENTS: listing}, ["''"]
        for key, item in contents.items.items():
            if item.view or item.published_as:
                continue
            if key in changed:
                files[key] = folder / str(len(files))
                self.database.execute(
                    f"copy {item.sql} to {ConstantExpression(str(files[key]))} "
                    "(format parquet, compression zstd, compression_level 1)"
                )
            else:
                kept.append(str(ConstantExpression(key)))
        return Write(
            self.tables.working_data,
            working_data.COLUMNS,
            partial(working_data.as_rows, files),
            replaced=f"file_name not in ({', '.join(kept)})",
        )

    def _public_model(self, item: Item, table: Relation) -> Write:
        former = self.former.items.get(item.key)
        if item.name == LEDGER and item == former:
            count, _ = old = self.former.checksums[item.key]
            if checksum(self.database, item, f"seq <= {count}") == old:
                added = f"{item.sql} where seq > {count}"
                rows = partial(self._rows, item.columns, added)
                return Write(table, item.columns, rows, replaced=None)
        is_same_table = former and former.published_as == item.published_as
        former_columns = former.columns if former and is_same_table else {}
        if former_columns == item.columns and (ids := self._changed_ids(item, table)):
            column = ID_COLUMNS[item.name]
            changed = f"{item.sql} where {column} in (select id from {ids})"
            replaced = Ids(column, partial(self._rows, {"id": "VARCHAR"}, ids))
            return Write(
                table,
                item.columns,
                partial(self._rows, item.columns, changed),
                replaced,
            )
        rows = partial(self._rows, item.columns, item.sql, is_query=bool(item.view))
        return Write(table, item.columns, rows, ALL_ROWS, former_columns)

    def _changed_ids(self, item: Item, table: Relation) -> str | None:
        """None for a table that has lost rows or columns since it was published."""
        digests, warehouse = self.digests.get(item.key), self.warehouse
        wanted = set(map(warehouse.dialect.column_name, item.columns))
        if not digests or not wanted <= set(warehouse.columns(table)):
            return None
        if warehouse.rows(f"select count(*) from {table}") != [(digests.row_count,)]:
            return None
        return digests.changed_ids(self.database, item)

    def _rows(
        self, columns: Mapping[str, str], origin: str, is_query: bool = False
    ) -> pa.RecordBatchReader:
        if is_query:
            lift_memory_limit(self.database)
        values = ", ".join(
            f"{published(name, kind, self.warehouse.dialect).value} as {quoted(name)}"
            for name, kind in columns.items()
        )
        rows = self.database.sql(f"select {values} from {origin}")
        return rows.to_arrow_reader(BATCH_ROWS)
