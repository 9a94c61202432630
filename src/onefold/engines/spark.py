"""Spark, through the DataFrame API alone, which Spark Connect has too."""

import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.errors import PySparkException
from pyspark.sql.pandas.types import from_arrow_schema

from onefold.engines.table import PARTITION, Engine, Table, Work
from onefold.errors import OnefoldError

PARTITION_SIZE = 200_000
REFUSAL_MARK = "\N{RECORD SEPARATOR}"

Batches = Iterable[pa.RecordBatch]


class Spark(Engine):
    """A cached table is a table of the warehouse, so it outlasts any executor."""

    explode, array_size, inlined = "explode", "size", ""

    def __init__(self, session: Any, partition_size: int | None, scratch: str) -> None:
        """The names of cached tables begin with `scratch`, which includes their schema."""
        super().__init__(session, partition_size or PARTITION_SIZE)
        self._scratch = scratch

    def quoted(self, name: str) -> str:
        return "`" + name.replace("`", "``") + "`"

    def literal(self, text: str) -> str:
        return literal(text)

    def digest(self, *expressions: str) -> str:
        """xxhash64 passes over nulls and empty arrays, so a constant parts the values."""
        return f"shiftrightunsigned(xxhash64({', 0, '.join(expressions)}), 1)"

    def from_relation(self, relation: Any) -> Table:
        name = f"onefold_{uuid.uuid4().hex}"
        relation.createTempView(name)
        return Table(self, name)

    def from_arrow(self, rows: pa.Table) -> Table:
        frame = _frame_of(self.session, rows)
        return self.from_relation(frame if len(rows) else frame.limit(0))

    def to_arrow(self, table: Table) -> pa.Table:
        return self.frame(table).toArrow()

    def frame(self, table: Table) -> Any:
        return self.session.sql(f"select * from {table.source}")

    def union(self, tables: Sequence[Table]) -> Table:
        return self.from_relation(_by_name(map(self.frame, tables)))

    def cache(self, table: Table) -> Table:
        if table.source.startswith(self._scratch):
            return table
        name = f"{self._scratch}_{uuid.uuid4().hex[:8]}"
        self.frame(table).write.saveAsTable(name, format="parquet")
        return Table(self, name, known_columns=table.known_columns)

    def map(self, table: Table, work: Work, schema: pa.Schema) -> Table:
        size = self.partition_size or PARTITION_SIZE

        def on_task(batches: Batches) -> Iterator[pa.RecordBatch]:
            for rows in _in_tables(size, batches):
                yield from _run(work, schema, rows)

        mapped = self.frame(table).mapInArrow(on_task, _spark_schema(schema))
        return self.from_relation(mapped)

    def map_partitions(self, work: Work, schema: pa.Schema, **tables: Table) -> Table:
        """Spark groups only two tables together, so all but the first become one."""
        first, *others = columns = {
            name: [each for each in table.columns if each != PARTITION]
            for name, table in tables.items()
        }

        def on_partition(ours: pa.Table, theirs: pa.Table) -> pa.Table:
            own = {
                name: _unstacked(ours if name == first else theirs, name, names)
                for name, names in columns.items()
            }
            return pa.Table.from_batches(_run(work, schema, **own), schema)

        ours = self._stacked({first: tables[first]})
        theirs = self._stacked(
            {name: tables[name] for name in others}
            or {"none": self.empty(pa.schema({PARTITION: pa.int64()}))}
        )
        grouped = ours.groupBy(PARTITION).cogroup(theirs.groupBy(PARTITION))
        return self.from_relation(
            grouped.applyInArrow(on_partition, _spark_schema(schema))
        )

    def _stacked(self, tables: Mapping[str, Table]) -> Any:
        """One frame with the rows and columns of all, and each row's `owner`."""
        frames = {name: self.frame(table) for name, table in tables.items()}

        def widened(own: str) -> Any:
            def value(name: str, field: Any) -> str:
                # Spark takes quadratic time to hand a long run of null arrays to Arrow.
                absent = "array()" if field.dataType.typeName() == "array" else "null"
                filler = f"cast({absent} as {field.dataType.simpleString()})"
                return self.quoted(field.name) if name == own else filler

            columns = (
                f"{value(name, field)} as {name}_{number}"
                for name, frame in frames.items()
                for number, field in enumerate(
                    each for each in frame.schema if each.name != PARTITION
                )
            )
            number = PARTITION if PARTITION in tables[own].columns else 0
            return frames[own].selectExpr(
                f"cast({number} as bigint) as {PARTITION}",
                f"'{own}' as owner",
                *columns,
            )

        return _by_name(map(widened, tables))


def literal(text: str) -> str:
    """In hexadecimal, so that no setting of the parser or of variables can change it."""
    return f"cast(x'{text.encode().hex()}' as string)"


def write_table(
    session: Any,
    model: Callable[[], Table],
    name: str,
    scratch: str,
    format: str | None,
) -> None:
    """Runs a model into a new table. A refusal on an executor loses its traceback here.

    The table is defined before it is filled, so that a killed build leaves no stray folder.
    """
    try:
        table = model()
        if isinstance(table.engine, Spark):
            rows = table.engine.frame(table)
        else:
            rows = _frame_of(session, table.to_arrow())
        session.sql(f"drop table if exists {name}")
        rows.limit(0).write.saveAsTable(name, format=format)
        rows.write.insertInto(name)
    except PySparkException as error:
        _, *marked = str(error).split(REFUSAL_MARK)
        if not marked:
            raise
        raise OnefoldError(marked[0]) from None
    finally:
        schema, prefix = scratch.rsplit(".", 1)
        for row in session.sql(f"show tables in {schema} like '{prefix}_*'").collect():
            session.sql(f"drop table {schema}.{row.tableName}")


def _run(
    work: Work, schema: pa.Schema, *rows: pa.Table, **named: pa.Table
) -> Iterator[pa.RecordBatch]:
    try:
        for made in work(*rows, **named):
            yield from made.cast(schema).to_batches()
    except OnefoldError as error:
        raise RuntimeError(f"{REFUSAL_MARK}{error}{REFUSAL_MARK}") from None


def _unstacked(rows: pa.Table, owner: str, columns: Sequence[str]) -> pa.Table:
    own = rows.select([f"{owner}_{number}" for number in range(len(columns))])
    return own.filter(pc.equal(rows["owner"], owner)).rename_columns(columns)


def _frame_of(session: Any, rows: pa.Table) -> Any:
    # Spark fails on a column with no chunks, which is how DuckDB gives no rows.
    rows = rows if len(rows) else rows.schema.empty_table()
    return session.createDataFrame(rows, _spark_schema(rows.schema))


def _in_tables(size: int, batches: Batches) -> Iterator[pa.Table]:
    held: list[pa.RecordBatch] = []
    for batch in batches:
        held.append(batch)
        if sum(map(len, held)) >= size:
            yield pa.Table.from_batches(held)
            held = []
    if held:
        yield pa.Table.from_batches(held)


def _by_name(frames: Iterable[Any]) -> Any:
    return reduce(lambda one, other: one.unionByName(other, True), frames)


def _spark_schema(schema: pa.Schema) -> Any:
    return from_arrow_schema(schema, prefer_timestamp_ntz=True)
