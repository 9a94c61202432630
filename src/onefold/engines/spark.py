"""Spark, where a parcel is a row of a DataFrame and all work runs on executors.

It uses the DataFrame API alone, which is what dbt's Python models are given.
"""

import logging
import pickle
from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from typing import Any

import pyarrow as pa
from pyspark import StorageLevel, cloudpickle
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema

from onefold import progress
from onefold.engines.parcels import Addressed, Parcels, Stream
from onefold.engines.seam import Engine, Value, in_tables
from onefold.errors import OnefoldError

SHARD_SIZE = 200_000
PARCEL = pa.schema({"shard": pa.int64(), "value": pa.binary()})
# The parcels of this shard are messages for the driver's log.
MESSAGES = -1
REFUSAL_MARK = "\N{RECORD SEPARATOR}"

Batches = Iterable[pa.RecordBatch]


class Spark(Engine):
    """A stream's origin is a DataFrame, and its items are the batches of a task."""

    def __init__(self, session: Any, shard_size: int | None) -> None:
        super().__init__(session, shard_size or SHARD_SIZE)

    def parcels(self, *values: Value) -> Parcels[Value]:
        def unpack(batches: Batches) -> Addressed[Value]:
            return [(0, value) for _ in batches for value in values]

        one_row = self.session.range(1, numPartitions=1)
        return Parcels(self, (Stream(one_row, unpack),) if values else ())

    def name(self, text: str) -> str:
        return "`" + text.replace("`", "``") + "`"

    def text(self, text: str) -> str:
        return literal(text)

    def digest(self, expressions: Iterable[str]) -> str:
        return f"xxhash64({', '.join(expressions)})"

    def select(self, relation: DataFrame, expressions: Iterable[str]) -> Any:
        return relation.selectExpr(*expressions)

    def join(self, relation: DataFrame, other: DataFrame, column: str, how: str) -> Any:
        return relation.join(other, column, how).select(
            *map(self.name, relation.columns)
        )

    def count(self, relation: DataFrame) -> int:
        return int(relation.count())

    def to_arrow(self, relation: DataFrame) -> pa.Table:
        return relation.toArrow()

    def materialize(self, relation: DataFrame) -> Any:
        return relation.localCheckpoint(storageLevel=StorageLevel.DISK_ONLY)

    def parts(self, relation: DataFrame, size: int | None) -> Parcels[pa.Table]:
        unpack = partial(in_tables, size or SHARD_SIZE)
        return Parcels(self, (Stream(relation, unpack),))

    def result(self, schema: pa.Schema, tables: Parcels[pa.Table]) -> Any:
        return self._frame(tables.streams, schema, _as_batches)

    def relation(self, schema: pa.Schema, tables: Parcels[pa.Table]) -> Any:
        return self.result(schema, tables)

    def keep(self, streams: Iterable[Stream]) -> Stream:
        return self._held(self._frame(streams, PARCEL, _packed))

    def exchange(
        self,
        work: Callable[[int, list[Any]], Addressed[Any]],
        streams: Iterable[Stream],
    ) -> Stream:
        def on_shard(parcels: pa.Table) -> pa.Table:
            values = [value for _, value in _unpacked(parcels.to_batches())]
            made = _with_messages(lambda: work(parcels["shard"][0].as_py(), values))
            return pa.Table.from_batches(_marking_refusals(_packed(made)), PARCEL)

        by_shard = self._frame(streams, PARCEL, _packed).groupBy("shard")
        return self._held(by_shard.applyInArrow(on_shard, _spark_schema(PARCEL)))

    def collect(self, streams: Iterable[Stream]) -> list[Any]:
        return _values(self._frame(streams, PARCEL, _packed))

    def _frame(
        self,
        streams: Iterable[Stream],
        schema: pa.Schema,
        pack: Callable[[Addressed[Any]], Batches],
    ) -> DataFrame:
        def of(stream: Stream) -> DataFrame:
            unpack = stream.unpack
            return stream.origin.mapInArrow(
                lambda batches: _marking_refusals(pack(unpack(batches))), types
            )

        types = _spark_schema(schema)
        empty = self.session.createDataFrame([], types).limit(0)
        return reduce(DataFrame.union, map(of, streams), empty)

    def _held(self, parcels: DataFrame) -> Stream:
        held = parcels.localCheckpoint(False, StorageLevel.DISK_ONLY)
        for message in dict.fromkeys(_values(held.filter(f"shard = {MESSAGES}"))):
            progress.log.info("%s", message)
        return Stream(held.filter(f"shard != {MESSAGES}"), _unpacked)


def literal(text: str) -> str:
    """In hexadecimal, so that no setting of the parser or of variables can change it."""
    return f"cast(x'{text.encode().hex()}' as string)"


def write_table(
    model: Callable[[], DataFrame], name: str, file_format: str | None
) -> None:
    """Runs a model into a new table. A refusal on an executor loses its traceback here.

    The table is defined before it is filled, so that a killed build leaves no stray folder.
    """
    try:
        rows = model()
        rows.sparkSession.sql(f"drop table if exists {name}")
        rows.limit(0).write.saveAsTable(name, format=file_format)
        rows.write.insertInto(name)
    except PySparkException as error:
        _, *marked = str(error).split(REFUSAL_MARK)
        if not marked:
            raise
        raise OnefoldError(marked[0]) from None


def _marking_refusals(batches: Batches) -> Iterator[pa.RecordBatch]:
    try:
        yield from batches
    except OnefoldError as error:
        raise RuntimeError(f"{REFUSAL_MARK}{error}{REFUSAL_MARK}") from None


def _with_messages(work: Callable[[], Addressed[Any]]) -> Addressed[Any]:
    """The work's parcels, and what it logs. Its shares done would come too late."""
    messages: list[str] = []
    progress.forward_to(messages.append)
    progress.shares.setLevel(logging.WARNING)
    yield from work()
    yield from ((MESSAGES, message) for message in messages)


def _packed(parcels: Addressed[Any]) -> Batches:
    for shard, value in parcels:
        yield pa.record_batch([[shard], [cloudpickle.dumps(value)]], schema=PARCEL)


def _unpacked(batches: Batches) -> Addressed[Any]:
    for batch in batches:
        for shard, value in zip(*batch.columns, strict=True):
            yield shard.as_py(), pickle.loads(value.as_buffer())


def _values(parcels: DataFrame) -> list[Any]:
    return [value for _, value in _unpacked(parcels.toArrow().to_batches())]


def _as_batches(tables: Addressed[pa.Table]) -> Batches:
    return (batch for _, table in tables for batch in table.to_batches())


def _spark_schema(schema: pa.Schema) -> Any:
    return from_arrow_schema(schema, prefer_timestamp_ntz=True)
