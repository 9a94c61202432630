"""How often things occur, by their hashes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from onefold.primitives.arrays import Ints, distinct, run_starts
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

    def __getitem__(self, wanted: Ints) -> Ints:
        """Each hash's count, or 0."""
        return np.append(self.counts, 0)[self._index.positions(wanted)]

    @cached_property
    def _index(self) -> Index:
        return Index(self.hashes)

    def above(self, least: int) -> "Counts":
        is_kept = self.counts > least
        return Counts(self.hashes[is_kept], self.counts[is_kept])

    def at_least(self, floors: "Counts") -> "Counts":
        if (self[floors.hashes] >= floors.counts).all():
            return self
        either = distinct(np.append(self.hashes, floors.hashes))
        return Counts(either, np.maximum(self[either], floors[either]))
