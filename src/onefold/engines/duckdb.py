"""DuckDB, where all shards are in this process."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyRelation

from onefold.engines.parcels import Addressed, Parcels, Stream
from onefold.engines.seam import Engine, Value, in_tables
from onefold.engines.stores import InMemory, OnDisk, Store
from onefold.progress import tracked

# DuckDB gives each batch that it is handed to one thread.
ROWS_PER_BATCH = 122_880
# So many of the longest values fit in an Arrow array.
ROWS_PER_READ = 20_000


class DuckDB(Engine):
    """A stream's origin is a function that gives its items."""

    def __init__(self, session: Any, shard_size: int | None) -> None:
        """Shards are there to save memory, so with them the parcels wait on disk."""
        super().__init__(session, shard_size)
        self._store: Callable[[], Store] = OnDisk if shard_size else InMemory

    def parcels(self, *values: Value) -> Parcels[Value]:
        return Parcels(self, (Stream(lambda: [(0, each) for each in values], iter),))

    def name(self, text: str) -> str:
        return '"' + text.replace('"', '""') + '"'

    def text(self, text: str) -> str:
        return "'" + text.replace("'", "''") + "'"

    def digest(self, expressions: Iterable[str]) -> str:
        return f"cast(hash({', '.join(expressions)}) >> 1 as bigint)"

    def select(self, relation: DuckDBPyRelation, expressions: Iterable[str]) -> Any:
        return relation.project(", ".join(expressions))

    def join(
        self, relation: DuckDBPyRelation, other: DuckDBPyRelation, column: str, how: str
    ) -> Any:
        return relation.set_alias("ours").join(other.set_alias("theirs"), column, how)

    def count(self, relation: DuckDBPyRelation) -> int:
        return len(relation)

    def to_arrow(self, relation: DuckDBPyRelation) -> pa.Table:
        return relation.to_arrow_table()

    def materialize(self, relation: DuckDBPyRelation) -> Any:
        return self.session.from_arrow(relation.to_arrow_table())

    def parts(self, relation: DuckDBPyRelation, size: int | None) -> Parcels[pa.Table]:
        def read() -> Addressed[pa.Table]:
            if size is None:
                return [(0, relation.to_arrow_table(ROWS_PER_READ))]
            total = math.ceil(len(relation) / size)
            batches = relation.to_arrow_reader(min(size, ROWS_PER_READ))
            return tracked(in_tables(size, batches), total, "Working through rows")

        return Parcels(self, (Stream(read, iter),))

    def result(self, schema: pa.Schema, tables: Parcels[pa.Table]) -> Any:
        batches = (
            batch
            for _, table in _run(tables.streams)
            for batch in table.to_batches(ROWS_PER_BATCH)
        )
        return pa.RecordBatchReader.from_batches(schema, batches)

    def relation(self, schema: pa.Schema, tables: Parcels[pa.Table]) -> Any:
        return self.session.from_arrow(self.result(schema, tables.kept()))

    def keep(self, streams: Iterable[Stream]) -> Stream:
        return self._holding(_run(streams))

    def exchange(
        self,
        work: Callable[[int, list[Any]], Addressed[Any]],
        streams: Iterable[Stream],
    ) -> Stream:
        return self._holding(
            new
            for shard, values in self._by_shard(_run(streams))
            for new in work(shard, values)
        )

    def collect(self, streams: Iterable[Stream]) -> list[Any]:
        return [value for _, value in _run(streams)]

    def _holding(self, parcels: Addressed[Any]) -> Stream:
        store = self._store()
        held = [(shard, store.put(value)) for shard, value in parcels]
        return Stream(lambda: ((shard, get()) for shard, get in held), iter)

    def _by_shard(self, parcels: Addressed[Any]) -> Addressed[list[Any]]:
        waiting, store = defaultdict(list), self._store()
        for shard, value in parcels:
            waiting[shard].append(store.put(value))
            del value
        for shard in tracked(sorted(waiting), len(waiting), "Working through shards"):
            yield shard, [each() for each in waiting.pop(shard)]


def _run(streams: Iterable[Stream]) -> Addressed[Any]:
    return (parcel for stream in streams for parcel in stream.unpack(stream.origin()))
