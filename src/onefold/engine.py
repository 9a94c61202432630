"""The one place that knows how the warehouse hands over a table."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeAlias

import pyarrow as pa

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

Relation: TypeAlias = "DuckDBPyRelation"
Session: TypeAlias = "DuckDBPyConnection"

ROWS_PER_PARTITION = 1_000_000
# DuckDB gives each batch that it is handed to one thread.
ROWS_PER_BATCH = 122_880


def row_count(relation: Relation) -> int:
    return len(relation)


def partitions(relation: Relation) -> Iterator[pa.RecordBatch]:
    yield from relation.to_arrow_reader(ROWS_PER_PARTITION)


def read(relation: Relation, entity_type: str, columns: Iterable[str]) -> pa.Table:
    """Some columns of one entity type's rows."""
    return whole(select(where(relation, entity_type=entity_type), columns))


def whole(relation: Relation) -> pa.Table:
    return relation.to_arrow_table()


def select(relation: Relation, columns: Iterable[str]) -> Relation:
    return relation.project(", ".join(map(_name, columns)))


def where(relation: Relation, **values: str) -> Relation:
    for column, value in values.items():
        relation = relation.filter(f"{_name(column)} = {_text(value)}")
    return relation


def where_present(relation: Relation, column: str) -> Relation:
    return relation.filter(f"{_name(column)} is not null")


def where_id_among(
    relation: Relation, columns: Iterable[str], ids: pa.Array
) -> Relation:
    """The rows that have one of the ids in any of the columns."""
    listed = f"select unnest(string_split({_text(','.join(ids.to_pylist()))}, ','))"
    return relation.filter(
        " or ".join(f"{_name(each)} in ({listed})" for each in columns)
    )


def with_digest(
    relation: Relation, name: str, columns: Iterable[str], salt: str
) -> Relation:
    """Adds a 64-bit hash of some columns. Another release may give another hash."""
    hashed = ", ".join([_text(salt), *map(_name, columns)])
    return relation.project(f"*, hash({hashed}) as {_name(name)}")


def sharing(relation: Relation, other: Relation, column: str) -> Relation:
    """The rows whose value in the column is in the other's too."""
    return relation.join(select(other, [column]).set_alias("other"), column, "semi")


def lacking(relation: Relation, other: Relation, column: str) -> Relation:
    return relation.join(select(other, [column]).set_alias("other"), column, "anti")


def appended(session: Session, relation: Relation, rows: pa.Table) -> Relation:
    return relation.union(session.from_arrow(rows))


def streamed(schema: pa.Schema, tables: Iterable[pa.Table]) -> pa.RecordBatchReader:
    """A model's result, made as it is written. The tables must not read the warehouse."""
    batches = (batch for table in tables for batch in table.to_batches(ROWS_PER_BATCH))
    return pa.RecordBatchReader.from_batches(schema, batches)


def _name(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
