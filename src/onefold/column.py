"""A column in which each row holds a set of dictionary-encoded strings."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from onefold.arrays import (
    NONE,
    Floats,
    Ints,
    Mask,
    as_ints,
    distinct_pairs,
    encode,
    is_in_sorted,
    offsets_of,
    spread,
)


@dataclass(frozen=True)
class Column:
    """Row `i` holds `values[codes[offsets[i]:offsets[i + 1]]]`.

    A missing value is an empty set and a scalar is a set of one, so that plain
    columns, array columns and the words of a text share one representation.
    """

    values: pa.Array
    offsets: Ints
    codes: Ints

    @classmethod
    def from_lists(cls, lists: pa.Array) -> "Column":
        encoded = pc.dictionary_encode(pc.list_flatten(lists))
        owners = as_ints(pc.list_parent_indices(lists))
        return cls.from_entries(
            encoded.dictionary, owners, as_ints(encoded.indices), len(lists)
        )

    @classmethod
    def from_entries(
        cls, values: pa.Array, rows: Ints, codes: Ints, row_count: int
    ) -> "Column":
        """Build from (row, code) entries in any order. NONE codes are left out."""
        rows, codes = distinct_pairs(rows[codes != NONE], codes[codes != NONE])
        return cls(values, offsets_of(np.bincount(rows, minlength=row_count)), codes)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def owners(self) -> Ints:
        """The row of each entry of `codes`."""
        return np.repeat(np.arange(len(self)), self.counts)

    @cached_property
    def is_present(self) -> Mask:
        return self.counts > 0

    @cached_property
    def is_scalar(self) -> bool:
        return bool(self.counts.max(initial=0) <= 1)

    @cached_property
    def first(self) -> Ints:
        """Each row's first code, or NONE."""
        return np.where(
            self.is_present, np.append(self.codes, NONE)[self.offsets[:-1]], NONE
        )

    @cached_property
    def signature(self) -> Ints:
        """A code for each row's whole set, or NONE for an empty one."""
        if self.is_scalar:
            return self.first
        packed = pa.LargeBinaryArray.from_buffers(
            pa.large_binary(),
            len(self),
            [
                None,
                pa.py_buffer(self.offsets * self.codes.itemsize),
                pa.py_buffer(self.codes),
            ],
        )
        return np.where(self.is_present, encode(packed), NONE)

    def entries(self, rows: Ints) -> tuple[Ints, Ints]:
        """For each value of the rows: its row's place in `rows`, and its entry."""
        places, ranks = spread(self.counts[rows])
        return places, self.offsets[rows][places] + ranks

    def take(self, rows: Ints) -> "Column":
        _, entries = self.entries(rows)
        return Column(self.values, offsets_of(self.counts[rows]), self.codes[entries])

    def keep(self, is_kept: Mask) -> "Column":
        """Drop the entries of `codes` that are not marked."""
        offsets = offsets_of(is_kept.astype(np.int64))[self.offsets]
        return Column(self.values, offsets, self.codes[is_kept])

    def through(self, key: "Column") -> "Column":
        """Each row's keys, from a column that has a row for each of our values."""
        places, entries = key.entries(self.codes)
        rows = self.owners[places]
        return Column.from_entries(key.values, rows, key.codes[entries], len(self))

    @cached_property
    def code_sums(self) -> Ints:
        return np.diff(offsets_of(self.codes)[self.offsets])

    @cached_property
    def _entry_keys(self) -> Ints:
        return self.owners * len(self.values) + self.codes

    def shared(self, left: Ints, right: Ints) -> tuple[Ints, Ints]:
        """The codes that both rows of a pair hold, and the pair for each of them."""
        is_left_smaller = self.counts[left] <= self.counts[right]
        pairs, entries = self.entries(np.where(is_left_smaller, left, right))
        larger, codes = np.where(is_left_smaller, right, left), self.codes[entries]
        wanted = larger[pairs] * len(self.values) + codes
        is_found = is_in_sorted(wanted, self._entry_keys)
        return pairs[is_found], codes[is_found]

    def shared_count(self, left: Ints, right: Ints) -> Ints:
        return np.bincount(self.shared(left, right)[0], minlength=len(left))

    def row(self, index: int) -> list[str]:
        codes = self.codes[self.offsets[index] : self.offsets[index + 1]]
        return list(self.values.take(codes).to_pylist())

    def crossed(self, left: Ints, right: Ints) -> tuple[Ints, Ints, Ints]:
        """Every value of each left row against every value of its right row.

        Returns the pair that each crossing belongs to, and the two entries.
        """
        widths = self.counts[right]
        pairs, ranks = spread(self.counts[left] * widths)
        down, across = np.divmod(ranks, widths[pairs])
        return (
            pairs,
            self.offsets[left][pairs] + down,
            self.offsets[right][pairs] + across,
        )

    def best(
        self, left: Ints, right: Ints, score: Callable[[Ints, Ints], NDArray[Any]]
    ) -> Floats:
        """The best score among each pair of rows' codes, or 0 if a row is empty."""
        best = np.zeros(len(left))
        if self.is_scalar:
            both = self.is_present[left] & self.is_present[right]
            best[both] = score(self.first[left[both]], self.first[right[both]])
        else:
            pairs, ours, theirs = self.crossed(left, right)
            scores = score(self.codes[ours], self.codes[theirs])
            np.maximum.at(best, pairs, scores.astype(np.float64))
        return best
