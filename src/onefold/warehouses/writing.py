"""Changing several tables of the warehouse, all or nothing.

A table keeps its identity and only its rows are replaced, so views and grants on it stay,
and a reader sees the old rows until the commit. Every write names the version that it
started from, and is refused if another has come between.
"""

import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import pyarrow as pa

from onefold.errors import OnefoldError
from onefold.inspection.errors import BusyError
from onefold.progress import log, tracked
from onefold.warehouses.column_types import published
from onefold.warehouses.connection import Connection, Relation

ALL_ROWS = "1 = 1"
NO_VERSION = "none"
STAGED = "int_onefold__staged_"


class OvertakenError(BusyError):
    def __init__(self) -> None:
        OnefoldError.__init__(
            self,
            "Another Onefold command published to this target in the meantime, so this "
            "one changed nothing. Run it again.",
        )


@dataclass(frozen=True)
class Ids:
    """The rows whose column holds one of some texts, which come as the column `id`."""

    column: str
    rows: Callable[[], pa.RecordBatchReader]


@dataclass(frozen=True)
class Write:
    """Rows for a table, in place of those that have some ids or meet a condition.

    `columns` has DuckDB's types, and `former_columns` those of the last write.
    """

    table: Relation
    columns: Mapping[str, str]
    rows: Callable[[], pa.RecordBatchReader]
    replaced: Ids | str | None = ALL_ROWS
    former_columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Version:
    """The row of the table that says which write was the last."""

    id: str = NO_VERSION
    built_at: str | None = None

    def next(self, built_at: str | None = None) -> "Version":
        return Version(uuid.uuid4().hex, built_at or self.built_at)


def read_version(warehouse: Connection, table: Relation) -> Version:
    query = f"select version, built_at from {table}"
    rows = warehouse.rows(query) if warehouse.exists(table) else []
    return Version(*rows[0]) if rows else Version()


def write_together(
    warehouse: Connection,
    writes: Sequence[Write],
    version_table: Relation,
    old: Version,
    new: Version,
) -> None:
    tables = [version_table, *(write.table for write in writes)]
    for table in {str(each.without_identifier()): each for each in tables}.values():
        warehouse.create_schema(table)
    _create_version_table(warehouse, version_table)
    built_at = f"'{new.built_at}'" if new.built_at else "null"
    # The update locks the row, so of two writers the second finds another version.
    claim = (
        f"update {version_table} set version = '{new.id}', built_at = {built_at} "
        f"where version = '{old.id}'"
    )
    definitions = [sql for write in writes for sql in _definitions(warehouse, write)]

    def require_version(wanted: Version) -> None:
        if read_version(warehouse, version_table).id != wanted.id:
            raise OvertakenError

    require_version(old)
    stages = _Stages(warehouse, version_table)
    if warehouse.dialect.transaction == "whole":
        with warehouse.transaction():
            warehouse.execute(claim)
            require_version(new)
            for statement in definitions:
                warehouse.execute(statement)
            for write in tracked(writes, len(writes), "Publishing"):
                if write.replaced:
                    warehouse.execute(stages.deletion(write))
                warehouse.load(write.table, write.rows())
            stages.drop()
    else:
        for statement in definitions:
            warehouse.execute(statement)
        is_claimed = (
            f"exists (select 1 from {version_table} where version = '{new.id}')"
        )
        _write_through_stages(stages, writes, claim, is_claimed)
        require_version(new)


class _Stages:
    """Tables that hold rows for the statements of one write."""

    def __init__(self, warehouse: Connection, beside: Relation) -> None:
        self.warehouse, self.beside = warehouse, beside
        self.tables: list[Relation] = []
        self._prefix = f"{STAGED}{uuid.uuid4().hex[:12]}_"

    def load(self, columns: Mapping[str, str], rows: pa.RecordBatchReader) -> Relation:
        table = self.beside.replace_path(identifier=f"{self._prefix}{len(self.tables)}")
        self.tables.append(table)
        self.warehouse.execute(_creation(self.warehouse, table, columns))
        self.warehouse.load(table, rows)
        return table

    def deletion(self, write: Write) -> str:
        """A statement to which more conditions can be added."""
        condition, column = write.replaced, self.warehouse.dialect.column
        if isinstance(condition, Ids):
            ids = self.load({"id": "VARCHAR"}, condition.rows())
            condition = (
                f"{column(condition.column)} in (select {column('id')} from {ids})"
            )
        return f"delete from {write.table} where {condition}"

    def drop(self) -> None:
        for table in self.tables:
            self.warehouse.execute(f"drop table if exists {table}")


def _write_through_stages(
    stages: _Stages, writes: Sequence[Write], claim: str, is_claimed: str
) -> None:
    """Where a bulk load would commit, load other tables first and then copy from them."""
    warehouse, statements = stages.warehouse, [claim]
    # Those of a killed command, or of one that this write will overtake.
    earlier = warehouse.tables_like(stages.beside.replace_path(identifier=f"{STAGED}%"))
    try:
        for write in tracked(writes, len(writes), "Publishing"):
            if write.replaced:
                statements.append(f"{stages.deletion(write)} and {is_claimed}")
            stage = stages.load(write.columns, write.rows())
            columns = ", ".join(map(warehouse.dialect.column, write.columns))
            statements.append(
                f"insert into {write.table} ({columns}) "
                f"select {columns} from {stage} where {is_claimed}"
            )
        warehouse.execute_together(statements)
        stages.tables += earlier
    finally:
        # The next write drops what is left.
        with suppress(warehouse.adbc.Error):
            stages.drop()


def _create_version_table(warehouse: Connection, table: Relation) -> None:
    if not warehouse.exists(table):
        columns = {"version": "VARCHAR", "built_at": "VARCHAR"}
        warehouse.execute(_creation(warehouse, table, columns))
    warehouse.execute(
        f"insert into {table} (version) select '{NO_VERSION}' from (select 1 as one) as one "
        f"where not exists (select 1 from {table})"
    )


def _creation(
    warehouse: Connection, table: Relation, columns: Mapping[str, str]
) -> str:
    dialect = warehouse.dialect
    definitions = ", ".join(
        f"{dialect.column(name)} {published(name, kind, dialect).type}"
        for name, kind in columns.items()
    )
    return f"create table if not exists {table} ({definitions})"


def _definitions(warehouse: Connection, write: Write) -> Iterator[str]:
    """The statements that give the table its columns. They drop none that a view may read."""
    dialect, table = warehouse.dialect, write.table
    if not (present := warehouse.columns(table)):
        yield _creation(warehouse, table, write.columns)
        return
    for name, kind in write.columns.items():
        column, wanted = dialect.column(name), published(name, kind, dialect).type
        former = published(name, write.former_columns.get(name, kind), dialect).type
        addition = f"alter table {table} add column {column} {wanted}"
        if dialect.column_name(name) not in present:
            yield addition
        elif former != wanted and dialect.transaction == "whole":
            yield f"alter table {table} drop column {column}"
            yield addition
        elif former != wanted:
            raise OnefoldError(
                f"The column {name} changes from {former} to {wanted}, which this warehouse "
                f"cannot do in a transaction. First run: alter table {table} drop column {column}"
            )
    for name in write.former_columns.keys() - write.columns.keys():
        log.info("The column %s of %s is now empty, and can be dropped.", name, table)
