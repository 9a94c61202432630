"""A column in which each row holds a set of dictionary-encoded strings."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from onefold.primitives import hashes
from onefold.primitives.arrays import (
    NONE,
    PAIR_BITS,
    Floats,
    Ints,
    as_ints,
    inverse,
    join_pairs,
    offsets_of,
    rank_rows,
    run_starts,
    slices_by_cost,
    unpacked,
)
from onefold.primitives.counts import Counts
from onefold.primitives.sets import Sets, arranged
from onefold.primitives.strings import sort_order

# Pairs of long arrays are taken in turns, so that memory does not grow with both.
ENTRIES_AT_ONCE = 2_000_000


class Column(Sets):
    """The codes are places in `values`, and rise within each row."""

    def __init__(
        self, values: pa.Array, codes: Ints, offsets: Ints | None = None
    ) -> None:
        super().__init__(codes, offsets)
        self.values = values

    def _with(self, codes: Ints, offsets: Ints | None = None) -> Self:
        return type(self)(self.values, codes, offsets)

    @classmethod
    def of(cls, cells: pa.ChunkedArray) -> "Column":
        """From texts, or lists of them."""
        if pa.types.is_list(cells.type):
            return cls.from_lists(cells)
        encoded = cells.combine_chunks().dictionary_encode()
        return cls(encoded.dictionary, as_ints(encoded.indices))

    @classmethod
    def from_lists(cls, lists: pa.Array | pa.ChunkedArray) -> "Column":
        values = pc.list_flatten(lists)
        if isinstance(values, pa.ChunkedArray):
            values = values.combine_chunks()
        encoded = values.dictionary_encode()
        owners = as_ints(pc.list_parent_indices(lists))
        return cls.from_entries(
            encoded.dictionary, owners, as_ints(encoded.indices), len(lists)
        )

    @classmethod
    def from_entries(
        cls, values: pa.Array, rows: Ints, codes: Ints, row_count: int
    ) -> "Column":
        return cls(values, *arranged(rows, codes, row_count))

    def sorted(self) -> "Column":
        """The same column, with codes that rise with their values."""
        order = sort_order(self.values)
        return Column.from_entries(
            self.values.take(order), self.owners, inverse(order)[self.codes], len(self)
        )

    def hashed(self) -> Sets:
        return self.mapped(hashes.of_strings(self.values))

    def hash_rows(self) -> Ints:
        """A hash of each row's whole set of values."""
        hashed = self.hashed()
        return hashes.summed(hashed.codes, hashed.offsets)

    def count_rows(self) -> Counts:
        """How many rows hold each value, by its hash."""
        return Counts.of(self.hashed().codes)

    @cached_property
    def signature(self) -> Ints:
        """If the values are sorted, two rows' codes are in one order among any others."""
        if self.is_scalar:
            return self.first
        ranks = rank_rows(self.first, hashes.ranks(self.hash_rows()))
        return np.where(self.is_present, ranks, NONE)

    @cached_property
    def code_sums(self) -> Ints:
        return np.diff(offsets_of(self.codes)[self.offsets])

    def shared(self, left: Ints, right: Ints) -> tuple[Ints, Ints]:
        """The codes that both rows of a pair hold, and the pair for each of them."""
        found = []
        sizes = self.counts[left] + self.counts[right]
        for part in slices_by_cost(sizes, ENTRIES_AT_ONCE):
            ours, theirs = (
                (pairs + part.start) << PAIR_BITS | self.codes[entries]
                for pairs, entries in map(self.entries, (left[part], right[part]))
            )
            merged = np.sort(np.append(ours, theirs), kind="stable")
            found.append(unpacked(merged[~run_starts(merged)]))
        return join_pairs(found)

    def shared_count(self, left: Ints, right: Ints) -> Ints:
        return np.bincount(self.shared(left, right)[0], minlength=len(left))

    def row(self, index: int) -> list[str]:
        codes = self.codes[self.offsets[index] : self.offsets[index + 1]]
        return list(self.values.take(codes).to_pylist())

    def best(
        self, left: Ints, right: Ints, score: Callable[[Ints, Ints], NDArray[Any]]
    ) -> Floats:
        """The best score among each pair of rows' codes, or 0 if a row is empty."""
        best = np.zeros(len(left))
        if self.is_scalar:
            both = self.is_present[left] & self.is_present[right]
            best[both] = score(self.first[left[both]], self.first[right[both]])
        else:
            sizes = self.counts[left] * self.counts[right]
            for part in slices_by_cost(sizes, ENTRIES_AT_ONCE):
                pairs, ours, theirs = self.crossed(left[part], right[part])
                scores = score(self.codes[ours], self.codes[theirs])
                np.maximum.at(best[part], pairs, scores.astype(np.float64))
        return best
