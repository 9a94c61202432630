"""The embedded DuckDB as a mirror of the warehouse: filled from it, and published to it."""

import tempfile
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import duckdb
import pyarrow as pa

from onefold.progress import log
from onefold.warehouses import working_data
from onefold.warehouses.column_types import published, quoted
from onefold.warehouses.connection import Connection, Relation, connect
from onefold.warehouses.contents import (
    Item,
    checksum,
    read_contents,
    with_dependent_views,
)
from onefold.warehouses.embedded import write_project
from onefold.warehouses.inputs import SCHEMA, copy_inputs, find_inputs
from onefold.warehouses.locations import locations_note, require_history_in_place
from onefold.warehouses.restoring import ITEMS, restore
from onefold.warehouses.scratch import Scratch
from onefold.warehouses.target import LEDGER, Target
from onefold.warehouses.writing import (
    ALL_ROWS,
    Version,
    Write,
    read_version,
    write_together,
)

BATCH_ROWS = 50_000


class Mirror:
    """`version`, `_contents` and `_checksums` describe what the warehouse holds."""

    def __init__(self, target: Target, scratch: Scratch) -> None:
        self.target = target
        with connect(target.driver) as warehouse:
            require_history_in_place(target, warehouse)
            self._inputs = find_inputs(target, warehouse)
        self.embedded = write_project(scratch, target, self._inputs)
        self.version = Version()
        self._contents: Mapping[str, Item] = {}
        self._checksums: Mapping[str, tuple[int, ...]] = {}

    def is_current(self) -> bool:
        with connect(self.target.driver) as warehouse:
            return (
                read_version(warehouse, self.target.tables.last_build) == self.version
            )

    def fill(self) -> None:
        """Copy today's inputs and the last build. Start again if another is published."""
        target, embedded = self.target, self.embedded
        embedded.database.unlink(missing_ok=True)
        with connect(target.driver) as warehouse, embedded.connect() as database:
            version = read_version(warehouse, target.tables.last_build)
            copy_inputs(self._inputs, warehouse, database)
            is_new = not warehouse.exists(target.tables.public[LEDGER])
            origin = target.deferred if is_new and target.deferred else target.tables
            origin_version = read_version(warehouse, origin.last_build)
            if origin_version.built_at:
                log.info(
                    "Reading the build of %s from %s.",
                    origin_version.built_at,
                    origin.public[LEDGER].without_identifier(),
                )
            restore(warehouse, origin, target.history, database, embedded.folder)
            is_whole = read_version(warehouse, origin.last_build) == origin_version
            self._remember(database, read_contents(database))
        if origin is target.deferred:
            self._contents = {}
        self.version = version
        if not is_whole:
            self.fill()

    def publish(self, built_at: str | None = None, everything: bool = False) -> None:
        """Write what has changed. `built_at` is given by a build, and by nothing else."""
        tables = self.target.tables
        with (
            connect(self.target.driver) as warehouse,
            self.embedded.connect() as database,
            tempfile.TemporaryDirectory(dir=self.embedded.folder) as folder,
        ):
            contents = read_contents(database)
            changed = set(contents) if everything else self._changed(database, contents)
            if built_at:
                changed |= {f"{SCHEMA}.{each.table}" for each in self._inputs.copied}
            elif not changed:
                return
            changed = with_dependent_views(changed, contents)

            public = {
                item.key: tables.public[item.name]
                for item in contents.values()
                if item.schema_name == "main" and item.name in tables.public
            }
            writes = [
                self._public_write(warehouse, database, contents[key], table)
                for key, table in public.items()
                if key in changed or not warehouse.exists(table)
            ]
            if built_at:
                log.info("Publishing %d of %d models.", len(writes), len(public))
                writes.append(self._failures_write(warehouse, database))
            writes += self._emptied(warehouse, database, contents)
            stored = [
                item
                for key, item in contents.items()
                if not (item.view or key in public)
            ]
            writes.append(
                self._working_data_write(
                    database, contents, stored, changed, Path(folder)
                )
            )
            writes.append(locations_note(self.target))
            version = self.version.next(built_at)
            write_together(warehouse, writes, tables.last_build, self.version, version)
            self.version = version
            if not built_at:
                self._remember(database, contents)

    def publish_test_failures(self) -> None:
        """After a failed build. The version stays, so another build is not refused for it."""
        with (
            connect(self.target.driver) as warehouse,
            self.embedded.connect() as database,
        ):
            writes = [self._failures_write(warehouse, database)]
            table = self.target.tables.last_build
            write_together(warehouse, writes, table, self.version, self.version)

    def _remember(
        self, database: duckdb.DuckDBPyConnection, contents: Mapping[str, Item]
    ) -> None:
        self._contents = contents
        self._checksums = {
            key: checksum(database, item)
            for key, item in contents.items()
            if not item.view
        }

    def _changed(
        self, database: duckdb.DuckDBPyConnection, contents: Mapping[str, Item]
    ) -> set[str]:
        return (self._contents.keys() - contents.keys()) | {
            key
            for key, item in contents.items()
            if item != self._contents.get(key)
            or (not item.view and checksum(database, item) != self._checksums[key])
        }

    def _public_write(
        self,
        warehouse: Connection,
        database: duckdb.DuckDBPyConnection,
        item: Item,
        table: Relation,
    ) -> Write:
        former = self._contents.get(item.key)
        rows = item.sql
        replaced: str | None = ALL_ROWS
        if item.name == LEDGER and former and former.columns == item.columns:
            old = self._checksums[item.key]
            if checksum(database, item, f"seq <= {old[0]}") == old:
                rows, replaced = f"{item.sql} where seq > {old[0]}", None
        reader = partial(_sent, warehouse, database, item.columns, rows)
        former_columns = former.columns if former else {}
        return Write(table, item.columns, reader, replaced, former_columns)

    def _emptied(
        self,
        warehouse: Connection,
        database: duckdb.DuckDBPyConnection,
        contents: Mapping[str, Item],
    ) -> Iterator[Write]:
        """A public table that is gone, such as the ledger after a reset, loses its rows."""
        for key, item in self._contents.items():
            table = self.target.tables.public.get(item.name)
            if table and key not in contents:
                nulls = ", ".join(f"null as {quoted(name)}" for name in item.columns)
                rows = f"(select {nulls} where false)"
                reader = partial(_sent, warehouse, database, item.columns, rows)
                yield Write(table, item.columns, reader)

    def _failures_write(
        self, warehouse: Connection, database: duckdb.DuckDBPyConnection
    ) -> Write:
        columns = {"test_name": "VARCHAR", "failing_row": "VARCHAR"}
        queries = ["select '' as test_name, '' as failing_row where false"] + [
            f"select {duckdb.ConstantExpression(name)}, to_json(failing) "
            f"from (\n{query}\n) as failing"
            for name, query in self.embedded.failed_tests().items()
        ]
        rows = f"({' union all '.join(queries)})"
        reader = partial(_sent, warehouse, database, columns, rows)
        return Write(self.target.tables.test_failures, columns, reader)

    def _working_data_write(
        self,
        database: duckdb.DuckDBPyConnection,
        contents: Mapping[str, Item],
        stored: list[Item],
        changed: set[str],
        folder: Path,
    ) -> Write:
        files = {working_data.CONTENTS: folder / "contents"}
        files[working_data.CONTENTS].write_bytes(ITEMS.dump_json([*contents.values()]))
        kept = ["''"]
        for item in stored:
            if item.key in changed:
                files[item.key] = folder / str(len(files))
                database.sql(f"from {item.sql}").write_parquet(str(files[item.key]))
            else:
                kept.append(str(duckdb.ConstantExpression(item.key)))
        return Write(
            self.target.tables.working_data,
            working_data.COLUMNS,
            partial(working_data.as_rows, files),
            f"file_name not in ({', '.join(kept)})",
        )


def _sent(
    warehouse: Connection,
    database: duckdb.DuckDBPyConnection,
    columns: Mapping[str, str],
    rows: str,
) -> pa.RecordBatchReader:
    values = ", ".join(
        f"{published(name, kind, warehouse.dialect).value} as {quoted(name)}"
        for name, kind in columns.items()
    )
    return database.sql(f"select {values} from {rows}").to_arrow_reader(BATCH_ROWS)
