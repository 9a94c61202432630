"""The records of one entity type, as matchers and resolvers see them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from onefold import record_ids
from onefold.primitives.arrays import NONE, Ints, Mask, Pairs, join_ints, offsets_of
from onefold.primitives.column import Column
from onefold.primitives.parallel import in_parallel
from onefold.primitives.sets import Sets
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
    sources: Sets
    """Each record's source, by its place in the settings."""
    cleaned: dict[str, Column]
    written: dict[str, Column]

    def __len__(self) -> int:
        return len(self.ids)

    @staticmethod
    def concatenate(parts: Sequence["Records"]) -> "Records":
        """One after the other, and so not in order."""
        first = parts[0]
        starts = offsets_of(np.array(list(map(len, parts))))
        sources = Sets.of_entries(
            join_ints(part.sources.owners + starts[n] for n, part in enumerate(parts)),
            join_ints(part.sources.codes for part in parts),
            starts[-1],
        )
        return Records(
            first.entity_type,
            pa.concat_arrays([part.ids for part in parts]),
            sources,
            {
                n: Column.concatenate([p.cleaned[n] for p in parts])
                for n in first.cleaned
            },
            {
                n: Column.concatenate([p.written[n] for p in parts])
                for n in first.written
            },
        )

    @staticmethod
    def merge(parts: Sequence["Records"]) -> "Records":
        """In order. Each part must be so already."""
        if len(parts) == 1:
            return parts[0]
        records = Records.concatenate(parts)
        return records.take(record_ids.sort_order(records.ids))

    def take(self, rows: Ints) -> "Records":
        """Some records, which hold no other values than their own."""

        def taken(columns: dict[str, Column]) -> dict[str, Column]:
            return {name: each.take(rows).trimmed() for name, each in columns.items()}

        return Records(
            self.entity_type,
            self.ids.take(rows),
            self.sources.take(rows),
            taken(self.cleaned),
            taken(self.written),
        )

    def with_only(self, attributes: Collection[str]) -> "Records":
        """Without the columns of other attributes than these and the group key."""
        names = {*attributes, self.entity_type.group_key}
        return replace(
            self,
            cleaned={n: each for n, each in self.cleaned.items() if n in names},
            written={n: each for n, each in self.written.items() if n in names},
        )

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
            Sets.of_entries(rows, members.sources.first, len(firsts)),
            pooled(members.cleaned),
            pooled(members.written),
            members,
            rows,
        )

    def rows_of(self, ids: pa.Array) -> Ints:
        return np.append(self.member_rows, NONE)[self.members.rows_of(ids)]
