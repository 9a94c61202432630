"""Which profiles may be paired.

Each duplicate-free source is a pool, inside which nothing matches. Pool 0 has all the
other sources.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from onefold.matchers.scope import BOTH, Scope
from onefold.primitives.arrays import Ints, Mask
from onefold.records import Records
from onefold.settings import LearnedMatcher

MIXED_POOL = 0


@dataclass(frozen=True)
class PooledScope:
    scope: Scope
    pools: Ints

    @classmethod
    def of(cls, records: Records, matcher: LearnedMatcher) -> "PooledScope":
        pools = np.full(len(records), MIXED_POOL)
        for pool, name in enumerate(
            records.entity_type.duplicate_free_sources, start=1
        ):
            pools[records.is_from([name])] = pool
        return cls(Scope.of(records, matcher), pools)

    def may_match(self, left: Ints, right: Ints) -> Mask:
        """For two profiles, or two records of one."""
        has_groups, has_sides, has_pools = self._distinctions
        may_match = np.ones(len(left), np.bool_)
        if has_groups:
            may_match &= self.scope.groups[left] == self.scope.groups[right]
        if has_sides:
            may_match &= self.scope.spans_sides(left, right)
        if has_pools:
            ours, theirs = self.pools[left], self.pools[right]
            may_match &= (ours != theirs) | (ours == MIXED_POOL)
        return may_match

    @cached_property
    def _distinctions(self) -> tuple[bool, ...]:
        """Most data has none, and each costs two look-ups for every pair."""
        groups, sides = self.scope.groups, self.scope.sides
        unlike = groups != groups[:1], sides != BOTH, self.pools != MIXED_POOL
        return tuple(bool(each.any()) for each in unlike)


def pool_pairs(ours: Ints, theirs: Ints, pool_count: int) -> Ints:
    """A number for each two pools."""
    return np.minimum(ours, theirs) * pool_count + np.maximum(ours, theirs)
