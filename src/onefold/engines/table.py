"""A table in an engine, and what every engine can do with tables."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import pyarrow as pa

from onefold.primitives.parallel import batches

PARTITION = "_onefold_partition"

Work = Callable[..., Iterable[pa.Table]]
"""It may run in another process, so it must not refer to an engine or its tables."""


class Engine(ABC):
    """Queries are in the SQL that DuckDB and Spark share. The methods give the rest."""

    explode: ClassVar[str]
    """The function that gives a row for each element of an array."""
    array_size: ClassVar[str]
    inlined: ClassVar[str]
    """What keeps a named subquery from being stored whole."""

    def __init__(self, session: Any, partition_size: int | None) -> None:
        """With no `partition_size`, Python may hold all the records at once."""
        self.session, self.partition_size = session, partition_size

    def sql(self, query: str, **tables: "Table") -> "Table":
        """The query calls the tables by their keywords."""
        named = ", ".join(
            f"{name} as {self.inlined} (select * from {table.source})"
            for name, table in tables.items()
        )
        source = f"(with {named} select * from ({query}))"
        return Table(self, source, tuple(tables.values()))

    def named(self, name: str) -> "Table":
        """A table of the warehouse."""
        return Table(self, name)

    def empty(self, schema: pa.Schema) -> "Table":
        return self.from_arrow(schema.empty_table())

    @abstractmethod
    def quoted(self, name: str) -> str: ...

    @abstractmethod
    def literal(self, text: str) -> str: ...

    @abstractmethod
    def digest(self, *expressions: str) -> str:
        """SQL for a 63-bit hash. Another engine or release may give another."""

    @abstractmethod
    def from_relation(self, relation: Any) -> "Table":
        """From the engine's own kind of table, as `dbt.ref` gives it."""

    @abstractmethod
    def from_arrow(self, rows: pa.Table) -> "Table": ...

    @abstractmethod
    def to_arrow(self, table: "Table") -> pa.Table: ...

    @abstractmethod
    def union(self, tables: Sequence["Table"]) -> "Table":
        """By the columns' names. A column is null where a table lacks it."""

    @abstractmethod
    def cache(self, table: "Table") -> "Table": ...

    @abstractmethod
    def map(self, table: "Table", work: Work, schema: pa.Schema) -> "Table": ...

    @abstractmethod
    def map_partitions(
        self, work: Work, schema: pa.Schema, **tables: "Table"
    ) -> "Table":
        """Calls the work for each partition, with every table's rows in it by keyword.

        Tables without a PARTITION column are one partition. Rows come in any order, and
        a partition with no rows is skipped.
        """


@dataclass(frozen=True, eq=False)
class Table:
    """Nothing is computed until it is needed, and then again each time unless `cached`."""

    engine: Engine
    source: str
    """SQL that can follow `from`."""
    inputs: tuple["Table", ...] = ()
    """An engine frees what it holds for a table once nothing refers to it."""
    known_columns: Sequence[str] = ()
    """They spare the engine a look at the query."""

    @cached_property
    def columns(self) -> list[str]:
        query = f"select * from {self.source}"
        return list(self.known_columns or self.engine.session.sql(query).columns)

    def query(self, query: str, **others: "Table") -> "Table":
        """The query calls this table `this`."""
        return self.engine.sql(query, this=self, **others)

    def select(self, *names: str, **renamed: str) -> "Table":
        quoted = self.engine.quoted
        pairs = [*zip(names, names, strict=True), *renamed.items()]
        columns = ", ".join(f"{quoted(old)} as {quoted(new)}" for new, old in pairs)
        source = f"(select {columns} from {self.source})"
        return Table(self.engine, source, (self,), [*names, *renamed])

    def where(self, *conditions: str, **texts: str) -> "Table":
        equal = (
            f"{name} = {self.engine.literal(text)}" for name, text in texts.items()
        )
        joined = " and ".join(f"({each})" for each in (*conditions, *equal))
        # Spark would read "where (name)" as an alias with a list of columns.
        source = f"(select * from {self.source} where true and {joined})"
        return Table(self.engine, source, (self,), self.known_columns)

    def among(self, column: str, values: "Table") -> "Table":
        """The rows with a value, of a column or expression, that the first column of `values` has."""
        wanted = values.select(wanted_value=values.columns[0])
        query = f"select * from this semi join wanted on {column} = wanted_value"
        return replace(
            self.query(query, wanted=wanted), known_columns=self.known_columns
        )

    def without(self, others: "Table", *columns: str) -> "Table":
        """The rows that are equal to none of the others in these columns."""
        equal = " and ".join(f"this.{name} = others.{name}" for name in columns)
        query = f"select * from this anti join others on {equal}"
        return replace(
            self.query(query, others=others), known_columns=self.known_columns
        )

    def distinct(self) -> "Table":
        return self.query("select distinct * from this")

    def count(self) -> int:
        return int(self.query("select count(*) from this").to_arrow()[0][0].as_py())

    def checksum(self) -> tuple[int, int | None]:
        """Equal for the same rows in any order, within one engine and release."""
        row = self.engine.digest(*map(self.engine.quoted, self.columns))
        found = self.query(
            f"select count(*), sum(cast({row} as decimal(38, 0))) from this"
        ).to_arrow()
        return found[0][0].as_py(), found[1][0].as_py()

    def to_arrow(self) -> pa.Table:
        """Brings the rows to the driver. For samples, counts and weights."""
        return self.engine.to_arrow(self)

    def cached(self) -> "Table":
        """The same rows, computed now and once."""
        return self.engine.cache(self)

    def map(self, work: Work, schema: pa.Schema) -> "Table":
        """Calls the work on batches of rows, which may be cut anywhere."""
        return self.engine.map(self, work, schema)

    def partition_count(self, rows_per_record: int = 1) -> int:
        size = self.engine.partition_size
        return max(math.ceil(self.count() / rows_per_record / size), 1) if size else 1

    def task_count(self) -> int:
        """The number of partitions for work that would keep only one core busy."""
        if self.engine.partition_size:
            return self.partition_count()
        return len(batches(self.count()))

    def partitioned(self, count: int, *expressions: str) -> "Table":
        """Rows in which the expressions are equal get one partition."""
        if count == 1:
            return self
        number = f"{self.engine.digest(*expressions)} % {count}"
        return self.query(f"select *, {number} as {PARTITION} from this")

    def needed_by(self, askers: "Table", **keys: str | tuple[str, ...]) -> "Table":
        """In each partition of the askers, the rows that they name.

        The keyword is this table's key, and its value the askers' columns that hold one.
        """
        ((key, columns),) = keys.items()
        own = [PARTITION] if PARTITION in askers.columns else []
        named = union(
            askers.select(*own, **{key: column})
            for column in ([columns] if isinstance(columns, str) else columns)
        )
        if not own:
            return self.among(key, named)
        return self.query(
            f"""
            select this.*, named.{PARTITION}
            from this join (select distinct * from named) as named on this.{key} = named.{key}
            """,
            named=named,
        )


def union(tables: Iterable[Table]) -> Table:
    first, *others = tables
    return first.engine.union([first, *others]) if others else first
