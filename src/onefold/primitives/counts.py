"""How often things occur, by their hashes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from onefold.primitives.arrays import Ints, Mask, distinct, join_ints, run_starts
from onefold.primitives.hashes import Index


@dataclass(frozen=True)
class Counts:
    hashes: Ints
    """In rising order."""
    counts: Ints

    @classmethod
    def of(cls, occurrences: Ints) -> "Counts":
        ordered = np.sort(occurrences)
        starts = np.flatnonzero(run_starts(ordered))
        return cls(ordered[starts], np.diff(starts, append=len(ordered)))

    @classmethod
    def none(cls) -> "Counts":
        return cls.of(join_ints([]))

    def __len__(self) -> int:
        return len(self.hashes)

    def __getitem__(self, wanted: Ints) -> Ints:
        """Each hash's count, or 0."""
        return np.append(self.counts, 0)[self._index.positions(wanted)]

    @cached_property
    def _index(self) -> Index:
        return Index(self.hashes)

    def above(self, least: int) -> "Counts":
        return self.take(self.counts > least)

    def take(self, chosen: Ints | Mask | slice) -> "Counts":
        return Counts(self.hashes[chosen], self.counts[chosen])

    def among(self, wanted: Ints) -> "Counts":
        """The counts of some hashes alone."""
        wanted = distinct(wanted)
        return Counts(wanted, self[wanted]).above(0)
