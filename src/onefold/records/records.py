"""The records of one entity type, in memory."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.primitives.arrays import Ints, Mask, Pairs, as_ints
from onefold.primitives.column import Column
from onefold.primitives.parallel import in_parallel
from onefold.primitives.sets import Sets
from onefold.records import ids
from onefold.records.limits import require_loadable
from onefold.records.tables import CLEANED, WRITTEN, schema_of
from onefold.settings import EntityType


@dataclass(frozen=True)
class Records:
    """A record is known by its position.

    `cleaned` and `written` hold attributes' values after cleaning and as the source had
    them. Missing and filtered values are in neither.
    """

    entity_type: EntityType
    ids: pa.Array
    sources: Sets
    """Each record's source, by its place in the settings. A cluster may have several."""
    cleaned: dict[str, Column]
    written: dict[str, Column]

    def __len__(self) -> int:
        return len(self.ids)

    @classmethod
    def of(
        cls, entity_type: EntityType, table: pa.Table, sorts_scalars: bool = True
    ) -> "Records":
        """In the table's order, and with each column's values sorted."""

        def encoded(name: str) -> Column:
            require_loadable(entity_type, name.split("__", 1)[-1], table[name])
            column = Column.of(table[name])
            return column.sorted() if sorts_scalars or not column.is_scalar else column

        def columns(prefix: str) -> dict[str, Column]:
            names = [name for name in table.column_names if name.startswith(prefix)]
            found = zip(names, in_parallel(encoded, names), strict=True)
            return {name.removeprefix(prefix): column for name, column in found}

        sources = Column.of(table["source_name"])
        places = pc.index_in(sources.values, pa.array(list(entity_type.sources)))
        return cls(
            entity_type,
            table["record_id"].combine_chunks(),
            sources.mapped(as_ints(places)),
            columns(CLEANED),
            columns(WRITTEN),
        )

    @classmethod
    def in_order(cls, entity_type: EntityType, table: pa.Table) -> "Records":
        """In the order of their ids, so that no result depends on that of the rows."""
        records = cls.of(entity_type, table)
        return records.take(ids.sort_order(records.ids))

    @classmethod
    def none(cls, entity_type: EntityType, attributes: Collection[str]) -> "Records":
        return cls.of(entity_type, schema_of(entity_type, attributes).empty_table())

    def take(self, rows: Ints) -> "Records":
        return Records(
            self.entity_type,
            self.ids.take(rows),
            self.sources.take(rows),
            {name: column.take(rows) for name, column in self.cleaned.items()},
            {name: column.take(rows) for name, column in self.written.items()},
        )

    def rows_of(self, wanted: pa.ChunkedArray) -> Ints:
        """The row of each id, or NONE. The records must be `in_order`."""
        return np.asarray(self._index.positions(wanted.combine_chunks()))

    @cached_property
    def _index(self) -> ids.Index:
        return ids.Index(self.ids)

    def ends_of(self, pairs: pa.Table) -> Pairs:
        """The rows of a table's `left_id` and `right_id`."""
        left, right = in_parallel(self.rows_of, (pairs["left_id"], pairs["right_id"]))
        return left, right

    def is_from(self, source_names: Collection[str]) -> Mask:
        is_named = np.array([name in source_names for name in self.entity_type.sources])
        if self.sources.is_scalar:
            return np.asarray(is_named[self.sources.first])
        rows = self.sources.owners[is_named[self.sources.codes]]
        return np.bincount(rows, minlength=len(self)) > 0

    @property
    def groups(self) -> Ints:
        """A code for each record's `group_key`. Records with NONE join nothing."""
        if self.entity_type.group_key is None:
            return np.zeros(len(self), np.int64)
        return self.cleaned[self.entity_type.group_key].signature

    def hash_groups(self) -> Ints:
        """The same as a hash, which is equal among any other records."""
        if self.entity_type.group_key is None:
            return np.zeros(len(self), np.int64)
        return self.cleaned[self.entity_type.group_key].hash_rows()
