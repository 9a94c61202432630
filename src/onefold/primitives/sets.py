"""A set of integers for each row."""

from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from onefold.primitives.arrays import (
    NONE,
    Ints,
    Mask,
    distinct_pairs,
    encode,
    offsets_of,
    spread,
)


class Sets:
    """Row `i` holds `codes[offsets[i]:offsets[i + 1]]`.

    A missing value is an empty set and a scalar is a set of one, so that plain
    columns, array columns and the words of a text share one interface. Scalars are
    held as `first` alone, in a third of the memory, unless more is asked for.
    """

    def __init__(self, codes: Ints, offsets: Ints | None = None) -> None:
        """Without offsets, there is a code or NONE for each row."""
        if offsets is None:
            self.first, self.is_scalar, self._size = codes, True, len(codes)
        else:
            self.codes, self.offsets, self._size = codes, offsets, len(offsets) - 1
            self.is_present = offsets[1:] > offsets[:-1]
            self.is_scalar = bool(np.count_nonzero(self.is_present) == len(codes))

    @staticmethod
    def of_entries(rows: Ints, codes: Ints, row_count: int) -> "Sets":
        """From (row, code) entries in any order. NONE codes are left out."""
        return Sets(*arranged(rows, codes, row_count))

    def _with(self, codes: Ints, offsets: Ints | None = None) -> Self:
        return type(self)(codes, offsets)

    def __len__(self) -> int:
        return self._size

    @cached_property
    def codes(self) -> Ints:
        return self.first[self.is_present]

    @cached_property
    def offsets(self) -> Ints:
        return offsets_of(self.is_present)

    @cached_property
    def is_present(self) -> Mask:
        return np.asarray(self.first != NONE)

    @cached_property
    def first(self) -> Ints:
        """Each row's first code, or NONE."""
        return np.where(
            self.is_present, np.append(self.codes, NONE)[self.offsets[:-1]], NONE
        )

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def owners(self) -> Ints:
        """The row of each entry of `codes`."""
        if self.is_scalar:
            return np.flatnonzero(self.is_present)
        return np.repeat(np.arange(len(self)), self.counts)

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

    def take(self, rows: Ints) -> Self:
        if self.is_scalar:
            return self._with(self.first[rows])
        _, entries = self.entries(rows)
        return self._with(self.codes[entries], offsets_of(self.counts[rows]))

    def keep(self, is_kept: Mask) -> Self:
        """Drop the entries of `codes` that are not marked."""
        return self._with(self.codes[is_kept], offsets_of(is_kept)[self.offsets])

    def mapped(self, by_code: Ints) -> "Sets":
        """With another number for each code. In a row they may repeat."""
        if self.is_scalar:
            return Sets(np.append(by_code, NONE)[self.first])
        return Sets(by_code[self.codes], self.offsets)

    def through(self, keys: "Sets") -> "Sets":
        """Each row's keys, from a row of keys for each code. They may repeat."""
        if self.is_scalar and keys.is_scalar:
            return self.mapped(keys.first)
        taken = keys.take(self.codes)
        return Sets(taken.codes, taken.offsets[self.offsets])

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

    def across_halves(self) -> tuple[Ints, Ints]:
        """The entries of each row of the first half, crossed with those of its row in the second."""
        places = np.arange(len(self) // 2)
        return self.crossed(places, places + len(places))[1:]

    def without(self, *entries: Ints) -> Self:
        is_kept = np.ones(len(self.codes), np.bool_)
        is_kept[np.concatenate(entries)] = False
        return self.keep(is_kept)


def arranged(rows: Ints, codes: Ints, row_count: int) -> tuple[Ints, Ints | None]:
    """The codes and offsets of (row, code) entries."""
    if (rows[1:] > rows[:-1]).all():
        first = np.full(row_count, NONE)
        first[rows] = codes
        return first, None
    rows, codes = distinct_pairs(rows[codes != NONE], codes[codes != NONE])
    return codes, offsets_of(np.bincount(rows, minlength=row_count))
