"""Competition between pairs, where a source is free of duplicates.

A profile matches at most one record of such a source, so a pair is less likely for
each rival that either profile has there. The rivals' own rivals count too, which is
belief propagation on a matching.
"""

import numpy as np

from onefold.matchers.learned.values.pools import MIXED_POOL
from onefold.primitives.arrays import (
    Floats,
    Ints,
    code_count,
    encode,
    encode_rows,
    first_greatest_by,
)


class Rivals:
    def __init__(
        self, left: Ints, right: Ints, left_pool: Ints, right_pool: Ints
    ) -> None:
        self._size = len(left)
        self._pairs = np.flatnonzero(
            (left_pool != MIXED_POOL) | (right_pool != MIXED_POOL)
        )
        # Each pair has two ends. An end competes for its profile's place in the other's pool.
        ours = np.append(left[self._pairs], right[self._pairs])
        their_pools = np.append(right_pool[self._pairs], left_pool[self._pairs])
        self._is_exclusive = their_pools != MIXED_POOL
        self._places = encode_rows(encode(ours), their_pools)
        self._pressure = np.zeros(len(ours))

    def bits(self, unopposed: Floats, rounds: int) -> Floats:
        """What each pair loses to its rivals. Later calls go on from earlier ones."""
        odds = np.tile(np.exp2(unopposed[self._pairs].clip(-500, 500)), 2)
        for _ in range(rounds):
            messages = odds / (1 + np.roll(self._pressure, len(self._pairs)))
            self._pressure = self._sum_of_others(messages) * self._is_exclusive
        lost = np.zeros(self._size)
        lost[self._pairs] = -np.log2(1 + self._pressure).reshape(2, -1).sum(axis=0)
        return lost

    def _sum_of_others(self, messages: Floats) -> Floats:
        """Each place's largest message is kept apart, as it would swamp a subtraction."""
        places, size = self._places, code_count(self._places)
        tops = first_greatest_by(places, messages, group_count=size)
        is_top = np.zeros(len(messages), np.bool_)
        is_top[tops] = True
        rest = np.bincount(places, np.where(is_top, 0, messages), size)[places]
        return np.where(is_top, rest, rest - messages + messages[tops][places])
