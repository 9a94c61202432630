"""DuckDB, where all shards are in this process."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyRelation

from onefold.engines.parcels import Addressed, Parcels, Stream
from onefold.engines.seam import Engine, Value

# DuckDB gives each batch that it is handed to one thread.
ROWS_PER_BATCH = 122_880


class DuckDB(Engine):
    """A stream's origin is a function that gives its items."""

    shard_size = None

    def parcels(self, *values: Value) -> Parcels[Value]:
        return Parcels(self, (_holding((0, value) for value in values),))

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
        def read() -> Iterator[tuple[int, pa.Table]]:
            if size is None:
                yield 0, relation.to_arrow_table()
            else:
                yield from (
                    (0, pa.table(each)) for each in relation.to_arrow_reader(size)
                )

        return Parcels(self, (Stream(read, iter),))

    def result(self, schema: pa.Schema, tables: Parcels[pa.Table]) -> Any:
        batches = (
            batch
            for _, table in _run(tables.streams)
            for batch in table.to_batches(ROWS_PER_BATCH)
        )
        return pa.RecordBatchReader.from_batches(schema, batches)

    def relation(self, schema: pa.Schema, tables: Parcels[pa.Table]) -> Any:
        return self.session.from_arrow(self.result(schema, tables).read_all())

    def keep(self, streams: Iterable[Stream]) -> Stream:
        return _holding(_run(streams))

    def exchange(
        self,
        work: Callable[[int, list[Any]], Addressed[Any]],
        streams: Iterable[Stream],
    ) -> Stream:
        by_shard = defaultdict(list)
        for shard, value in _run(streams):
            by_shard[shard].append(value)
        return _holding(
            new
            for shard in sorted(by_shard)
            for new in work(shard, by_shard.pop(shard))
        )

    def collect(self, streams: Iterable[Stream]) -> list[Any]:
        return [value for _, value in _run(streams)]


def _run(streams: Iterable[Stream]) -> Addressed[Any]:
    return (parcel for stream in streams for parcel in stream.unpack(stream.origin()))


def _holding(parcels: Addressed[Any]) -> Stream:
    held = list(parcels)
    return Stream(lambda: held, iter)
