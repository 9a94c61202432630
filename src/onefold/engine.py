"""The one place that knows how the warehouse hands over a table."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeAlias

import pyarrow as pa

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

Relation: TypeAlias = "DuckDBPyRelation"

ROWS_PER_PARTITION = 1_000_000


def row_count(relation: Relation) -> int:
    return len(relation)


def partitions(relation: Relation) -> Iterator[pa.RecordBatch]:
    yield from relation.to_arrow_reader(ROWS_PER_PARTITION)


def read(relation: Relation, entity_type: str, columns: Iterable[str]) -> pa.Table:
    """Some columns of one entity type's rows."""
    rows = relation.filter("entity_type = " + _quoted(entity_type, "'"))
    chosen = rows.project(", ".join(_quoted(column, '"') for column in columns))
    return chosen.to_arrow_table()


def _quoted(text: str, quote: str) -> str:
    return quote + text.replace(quote, quote * 2) + quote
