"""What the stages need of an engine."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

import pyarrow as pa

from onefold.engines.parcels import Addressed, Carrier, Parcels

Value = TypeVar("Value")


class Engine(Carrier, ABC):
    """A `relation` is the engine's own kind of table, such as a DataFrame."""

    def __init__(self, session: Any, shard_size: int | None) -> None:
        """With no `shard_size`, one shard has all the records."""
        self.session, self.shard_size = session, shard_size

    def rows(self, relation: Any) -> "Rows":
        return Rows(self, relation)

    def table(self, name: str) -> "Rows":
        return self.rows(self.session.sql(f"select * from {name}"))

    @abstractmethod
    def parcels(self, *values: Value) -> Parcels[Value]:
        """Values from the driver, in no shard as yet."""

    @abstractmethod
    def name(self, text: str) -> str:
        """SQL for a column's name."""

    @abstractmethod
    def text(self, text: str) -> str:
        """SQL for a string."""

    @abstractmethod
    def digest(self, expressions: Iterable[str]) -> str:
        """SQL for a 64-bit hash. Another engine or release may give another."""

    @abstractmethod
    def select(self, relation: Any, expressions: Iterable[str]) -> Any: ...

    @abstractmethod
    def join(self, relation: Any, other: Any, column: str, how: str) -> Any: ...

    @abstractmethod
    def count(self, relation: Any) -> int: ...

    @abstractmethod
    def to_arrow(self, relation: Any) -> pa.Table: ...

    @abstractmethod
    def materialize(self, relation: Any) -> Any:
        """A relation that is worked out now and once."""

    @abstractmethod
    def parts(self, relation: Any, size: int | None) -> Parcels[pa.Table]:
        """The rows as tables of about this size at most, in no shard as yet."""

    @abstractmethod
    def result(self, schema: pa.Schema, tables: Parcels[pa.Table]) -> Any:
        """What a model returns. Making the tables must not read the warehouse."""

    @abstractmethod
    def relation(self, schema: pa.Schema, tables: Parcels[pa.Table]) -> Any: ...


@dataclass(frozen=True)
class Rows:
    """Rows in the warehouse. Nothing is read until it is asked for."""

    engine: Engine
    relation: Any

    @property
    def names(self) -> list[str]:
        return list(self.relation.columns)

    def count(self) -> int:
        return self.engine.count(self.relation)

    def read(self, names: Iterable[str]) -> pa.Table:
        """Brings some columns to the driver."""
        return self.engine.to_arrow(self.select(*names).relation)

    def parts(self, size: int | None) -> Parcels[pa.Table]:
        return self.engine.parts(self.relation, size)

    def kept(self) -> "Rows":
        return self.engine.rows(self.engine.materialize(self.relation))

    def select(self, *names: str, **renamed: str) -> "Rows":
        name = self.engine.name
        pairs = [*zip(names, names, strict=True), *renamed.items()]
        return self._projected(f"{name(old)} as {name(new)}" for new, old in pairs)

    def with_digest(self, column: str, names: Iterable[str], salt: str) -> "Rows":
        engine = self.engine
        digest = engine.digest([engine.text(salt), *map(engine.name, names)])
        return self._projected(["*", f"{digest} as {engine.name(column)}"])

    def where(self, **values: str) -> "Rows":
        name, text = self.engine.name, self.engine.text
        return self._filtered(
            " and ".join(
                f"{name(key)} = {text(value)}" for key, value in values.items()
            )
        )

    def where_present(self, column: str) -> "Rows":
        return self._filtered(f"{self.engine.name(column)} is not null")

    def where_among(self, column: str, values: "Rows") -> "Rows":
        """`values` has one column."""
        return self._joined(column, values, "semi")

    def where_not_among(self, column: str, values: "Rows") -> "Rows":
        return self._joined(column, values, "anti")

    def __add__(self, other: "Rows") -> "Rows":
        return self.engine.rows(self.relation.union(other.relation))

    def _projected(self, expressions: Iterable[str]) -> "Rows":
        return self.engine.rows(self.engine.select(self.relation, expressions))

    def _filtered(self, condition: str) -> "Rows":
        return self.engine.rows(self.relation.filter(condition))

    def _joined(self, column: str, values: "Rows", how: str) -> "Rows":
        other = values.select(**{column: values.names[0]}).relation
        return self.engine.rows(self.engine.join(self.relation, other, column, how))


def in_tables(size: int, batches: Iterable[pa.RecordBatch]) -> Addressed[pa.Table]:
    """Small batches as tables of about this many rows."""
    held: list[pa.RecordBatch] = []
    for batch in batches:
        held.append(batch)
        if sum(map(len, held)) >= size:
            yield 0, pa.Table.from_batches(held)
            held = []
    if held:
        yield 0, pa.Table.from_batches(held)
