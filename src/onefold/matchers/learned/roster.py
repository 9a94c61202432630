"""Which profiles may be paired."""

from dataclasses import dataclass
from functools import cached_property

from onefold.matchers.scope import BOTH, Scope
from onefold.primitives import hashes
from onefold.primitives.arrays import Ints, Mask, packed

# Pool 0 has the sources that may hold duplicates. Each other source is a pool.
MIXED_POOL = 0


@dataclass(frozen=True)
class Roster:
    scope: Scope
    pools: Ints

    def __len__(self) -> int:
        return len(self.pools)

    def pack(self, left: Ints, right: Ints) -> Ints:
        """One number for each pair of two profiles that may match."""
        return packed(left, right)[self.may_match(left, right)]

    def may_match(self, left: Ints, right: Ints) -> Mask:
        has_groups, has_sides, has_pools = self._distinctions
        may_match: Mask = left != right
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


def hash_pairs(profile_hashes: Ints, left: Ints, right: Ints) -> Ints:
    return hashes.of_numbers(
        profile_hashes[left] + profile_hashes[right] + (left == right)
    )
