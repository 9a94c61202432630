"""Cutting a stage's work into shards, on each of which the usual functions run.

Nothing here decides a score or a cluster. It only brings together what such a decision
depends on, so any number of shards gives the result of one.
"""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from onefold.primitives.arrays import Ints, grouped


@dataclass(frozen=True)
class Shards:
    count: int
    size: int

    @classmethod
    def holding(cls, item_count: int, size: int) -> "Shards":
        return cls(max(math.ceil(item_count / size), 1), size)

    def split(self, hashes: Ints) -> Iterator[tuple[int, Ints]]:
        """Each shard that has some of the hashes, with their positions."""
        return grouped(hashes % self.count)


ONE_SHARD = Shards(count=1, size=sys.maxsize)
