"""DuckDB, where Python runs in the same process as the queries."""

import uuid
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from onefold.engines.table import PARTITION, Engine, Table, Work
from onefold.primitives.parallel import batches, in_parallel
from onefold.primitives.sql import quoted
from onefold.progress import tracked

# DuckDB gives each batch that it is handed to one thread.
ROWS_PER_SCAN = 122_880
# So many of the longest values fit in an Arrow array.
ROWS_PER_READ = 20_000


class DuckDB(Engine):
    """With a partition size, results are temporary tables, which DuckDB spills to disk.

    Without, they stay Arrow tables, and pass between Python steps with no copy.
    """

    explode, array_size, inlined = "unnest", "len", "not materialized"

    def __init__(self, session: Any, partition_size: int | None) -> None:
        super().__init__(session, partition_size)
        self._arrow = weakref.WeakKeyDictionary[Table, pa.Table]()

    def quoted(self, name: str) -> str:
        return quoted(name)

    def literal(self, text: str) -> str:
        return "'" + text.replace("'", "''") + "'"

    def digest(self, *expressions: str) -> str:
        return f"cast(hash({', '.join(expressions)}) >> 1 as bigint)"

    def from_relation(self, relation: Any) -> Table:
        table = self._temporary(self.session.unregister)
        self.session.register(table.source, relation)
        return table

    def from_arrow(self, rows: pa.Table) -> Table:
        table = self._temporary(self.session.unregister, rows.column_names)
        self.session.register(table.source, _Stream(rows))
        self._arrow[table] = rows
        return table

    def to_arrow(self, table: Table) -> pa.Table:
        if table in self._arrow:
            return self._arrow[table]
        return self.session.sql(f"from {table.source}").to_arrow_table(ROWS_PER_READ)

    def union(self, tables: Sequence[Table]) -> Table:
        parts = " union all by name ".join(f"from {each.source}" for each in tables)
        known = [each.known_columns for each in tables]
        columns = list(dict.fromkeys(chain(*known))) if all(known) else ()
        return Table(self, f"({parts})", tuple(tables), columns)

    def cache(self, table: Table) -> Table:
        if not table.inputs:
            return table
        if self.partition_size:
            return self._stored(table)
        return self.from_arrow(self.to_arrow(table))

    def map(self, table: Table, work: Work, schema: pa.Schema) -> Table:
        if self.partition_size:
            number = f"(row_number() over () - 1) // {self.partition_size}"
            numbered = table.query(f"select *, {number} as {PARTITION} from this")
            return self.map_partitions(lambda rows: work(rows), schema, rows=numbered)
        rows = self.to_arrow(table)
        parts = batches(len(rows)) if len(rows) else []
        made = in_parallel(lambda part: list(work(rows[part])), parts)
        return self._collected(
            tracked(made, len(parts), "Working through rows"), schema
        )

    def map_partitions(self, work: Work, schema: pa.Schema, **tables: Table) -> Table:
        if not any(PARTITION in each.columns for each in tables.values()):
            whole = {name: each.to_arrow() for name, each in tables.items()}
            made = [work(**whole)] if any(map(len, whole.values())) else []
            del whole
            return self._collected(made, schema)
        if not self.partition_size:
            return self._collected(_side_by_side(work, tables), schema)

        ordered = {
            name: self._stored(each.query(f"from this order by {PARTITION}"))
            for name, each in tables.items()
        }
        listed = self.union([each.select(PARTITION) for each in ordered.values()])
        numbers = listed.query("select distinct * from this").to_arrow()[0].to_pylist()

        def run(number: int) -> Iterable[pa.Table]:
            own = f"select * exclude ({PARTITION}) from this where {PARTITION} = {number:d}"
            return work(
                **{n: each.query(own).to_arrow() for n, each in ordered.items()}
            )

        steps = tracked(numbers, len(numbers), "Working through partitions")
        return self._collected(map(run, steps), schema)

    def write(self, table: Table, name: str, column_options: Mapping[str, str]) -> None:
        described = self.session.execute(f"describe from {table.source}").fetchall()
        columns = ", ".join(
            f"{self.quoted(column)} {type} {column_options.get(column, '')}"
            for column, type, *_ in described
        )
        pa.default_memory_pool().release_unused()
        self.session.execute(f"create or replace table {name} ({columns})")
        self.session.execute(f"insert into {name} from {table.source}")

    def _collected(
        self, made: Iterable[Iterable[pa.Table]], schema: pa.Schema
    ) -> Table:
        parts = (part for each in made for part in each)
        if not self.partition_size:
            return self.from_arrow(
                pa.concat_tables(list(parts) or [schema.empty_table()])
            )
        stored = self._stored(self.empty(schema))
        for part in map(self.from_arrow, parts):
            self.session.execute(f"insert into {stored.source} from {part.source}")
        return stored

    def _stored(self, table: Table) -> Table:
        session = self.session
        stored = self._temporary(
            lambda name: session.execute(f"drop table {name}"), table.known_columns
        )
        session.execute(
            f"create temporary table {stored.source} as from {table.source}"
        )
        return stored

    def _temporary(
        self, free: Callable[[str], object], columns: Sequence[str] = ()
    ) -> Table:
        table = Table(self, f"onefold_{uuid.uuid4().hex}", known_columns=columns)
        weakref.finalize(table, _quietly, free, table.source)
        return table


def _side_by_side(work: Work, tables: Mapping[str, Table]) -> Iterator[list[pa.Table]]:
    whole = {name: each.to_arrow() for name, each in tables.items()}

    def run(number: int) -> list[pa.Table]:
        own = {
            name: each.filter(pc.equal(each[PARTITION], number)).drop_columns(PARTITION)
            for name, each in whole.items()
        }
        return list(work(**own))

    numbers = (each[PARTITION].unique().to_pylist() for each in whole.values())
    return in_parallel(run, set(chain(*numbers)))


class _Stream:
    """Given a pyarrow table itself, DuckDB would filter it through pyarrow, more slowly."""

    def __init__(self, rows: pa.Table) -> None:
        self._rows = rows

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._rows.to_reader(ROWS_PER_SCAN).__arrow_c_stream__(requested_schema)


def _quietly(free: Callable[[str], object], name: str) -> None:
    """A closed connection has freed everything already."""
    with suppress(duckdb.Error):
        free(name)
