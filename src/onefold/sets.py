"""A set of integers for each row."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from onefold.arrays import (
    NONE,
    Ints,
    Mask,
    distinct_pairs,
    encode,
    offsets_of,
    spread,
)


@dataclass(frozen=True)
class Sets:
    """Row `i` holds `codes[offsets[i]:offsets[i + 1]]`.

    A missing value is an empty set and a scalar is a set of one, so that plain
    columns, array columns and the words of a text share one representation.
    """

    offsets: Ints
    codes: Ints

    @staticmethod
    def of_scalars(codes: Ints) -> "Sets":
        is_present = codes != NONE
        return Sets(offsets_of(is_present), codes[is_present])

    @staticmethod
    def of_entries(rows: Ints, codes: Ints, row_count: int) -> "Sets":
        """From (row, code) entries in any order. NONE codes are left out."""
        rows, codes = rows[codes != NONE], codes[codes != NONE]
        if (rows[1:] <= rows[:-1]).any():
            rows, codes = distinct_pairs(rows, codes)
        return Sets(offsets_of(np.bincount(rows, minlength=row_count)), codes)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def is_present(self) -> Mask:
        return np.asarray(self.offsets[1:] > self.offsets[:-1])

    @cached_property
    def is_scalar(self) -> bool:
        return bool(np.count_nonzero(self.is_present) == len(self.codes))

    @property
    def owners(self) -> Ints:
        """The row of each entry of `codes`."""
        if self.is_scalar:
            return np.flatnonzero(self.is_present)
        return np.repeat(np.arange(len(self)), self.counts)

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
        if self.is_scalar:
            places = np.flatnonzero(self.is_present[rows])
            return places, self.offsets[rows[places]]
        places, ranks = spread(self.counts[rows])
        return places, self.offsets[rows][places] + ranks

    def take(self, rows: Ints) -> Self:
        if self.is_scalar:
            taken = Sets.of_scalars(self.first[rows])
            return replace(self, offsets=taken.offsets, codes=taken.codes)
        _, entries = self.entries(rows)
        offsets = offsets_of(self.counts[rows])
        return replace(self, offsets=offsets, codes=self.codes[entries])

    def keep(self, is_kept: Mask) -> Self:
        """Drop the entries of `codes` that are not marked."""
        offsets = offsets_of(is_kept)[self.offsets]
        return replace(self, offsets=offsets, codes=self.codes[is_kept])

    def through(self, keys: "Sets") -> "Sets":
        """Each row's keys, from a row of keys for each code. They may repeat."""
        taken = keys.take(self.codes)
        return Sets(taken.offsets[self.offsets], taken.codes)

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
