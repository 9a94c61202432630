"""The records of one entity type, as matchers and resolvers see them."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from onefold import record_ids
from onefold.primitives.arrays import NONE, Ints, Mask, Pairs
from onefold.primitives.column import Column
from onefold.primitives.parallel import in_parallel
from onefold.settings import EntityType


@dataclass(frozen=True)
class Records:
    """Records in the order of their ids, so that no result depends on row order.

    A record is known by its position. `cleaned` and `written` hold attributes'
    values after cleaning and as the source had them. Missing and filtered values
    are in neither, and each column's `values` are sorted.
    """

    entity_type: EntityType
    ids: pa.Array
    source_numbers: Ints
    cleaned: dict[str, Column]
    written: dict[str, Column]

    def __len__(self) -> int:
        return len(self.ids)

    def rows_of(self, ids: pa.Array) -> Ints:
        """The row that holds each record, or NONE."""
        return self._index.positions(ids)

    @cached_property
    def _index(self) -> record_ids.Index:
        return record_ids.Index(self.ids)

    def ends_of(self, pairs: pa.Table) -> Pairs:
        """The rows of a table's `left_id` and `right_id`."""
        sides = (pairs[side].combine_chunks() for side in ("left_id", "right_id"))
        left, right = in_parallel(self.rows_of, sides)
        return left, right

    def is_from(self, source_names: Collection[str]) -> Mask:
        is_named = np.array([name in source_names for name in self.entity_type.sources])
        return np.asarray(is_named[self.source_numbers])

    @property
    def groups(self) -> Ints:
        """A code for each record's `group_key`. Records with NONE join nothing."""
        if self.entity_type.group_key is None:
            return np.zeros(len(self), np.int64)
        return self.cleaned[self.entity_type.group_key].signature


@dataclass(frozen=True)
class Clusters(Records):
    """A resolver's clusters, each as one record that has its first member's id.

    It holds the values of all its members, and is from the source of any of them.
    """

    members: Records
    member_rows: Ints

    @classmethod
    def of(cls, members: Records, clusters: Ints) -> "Clusters":
        is_first = clusters == np.arange(len(members))
        firsts, rows = np.flatnonzero(is_first), is_first.cumsum()[clusters] - 1

        def pooled(columns: dict[str, Column]) -> dict[str, Column]:
            return {
                name: Column.from_entries(
                    column.values, rows[column.owners], column.codes, len(firsts)
                )
                for name, column in columns.items()
            }

        return cls(
            members.entity_type,
            members.ids.take(firsts),
            members.source_numbers[firsts],
            pooled(members.cleaned),
            pooled(members.written),
            members,
            rows,
        )

    def rows_of(self, ids: pa.Array) -> Ints:
        return np.append(self.member_rows, NONE)[self.members.rows_of(ids)]

    def is_from(self, source_names: Collection[str]) -> Mask:
        rows = self.member_rows[self.members.is_from(source_names)]
        return np.bincount(rows, minlength=len(self)) > 0
