"""Records that a matcher cannot tell apart, which it scores once."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from onefold.arrays import (
    NONE,
    Floats,
    Ints,
    encode_rows,
    first_of_each,
    offsets_of,
    order_by,
    spread,
)
from onefold.links import Links
from onefold.matchers.scope import BOTH, Scope


@dataclass(frozen=True)
class Profiles:
    """`members` are the records in scope, and `numbers` their profiles."""

    scope: Scope
    members: Ints
    numbers: Ints

    @classmethod
    def of(cls, scope: Scope, signatures: Iterable[Ints]) -> "Profiles":
        members = np.flatnonzero(scope.groups != NONE)
        traits = (scope.groups, scope.sides, *signatures)
        return cls(scope, members, encode_rows(*(trait[members] for trait in traits)))

    @cached_property
    def examples(self) -> Ints:
        """The first record of each profile, which stands for the others."""
        return self.members[first_of_each(self.numbers)]

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.numbers)

    @property
    def repeated(self) -> Ints:
        """The profiles with several records that may be paired with each other."""
        is_pairable = self.scope.sides[self.examples] == BOTH
        return np.flatnonzero((self.sizes > 1) & is_pairable)

    def record_links(self, links: Links) -> Links:
        """Turn links between profiles into links between records.

        A profile linked to itself becomes a star, and its centre then stands for it.
        The records of any other profile are each linked.
        """
        loops, pairs = (
            links[links.left == links.right],
            links[links.left != links.right],
        )
        loop_of = np.full(len(self.sizes), NONE)
        loop_of[loops.left] = np.arange(len(loops))
        in_star = loop_of[self.numbers] != NONE
        stars = self.scope.stars(
            self.members[in_star], loop_of[self.numbers[in_star]], loops.score
        )
        loose_counts = np.where(loop_of == NONE, self.sizes - 1, 0)
        left, right = self.examples[pairs.left], self.examples[pairs.right]
        return Links.join(
            [
                stars,
                Links.between(left, right, pairs.score),
                self._fan_out(pairs.left, loose_counts, right, pairs.score),
                self._fan_out(pairs.right, loose_counts, left, pairs.score),
            ]
        )

    def _fan_out(
        self, profiles: Ints, loose_counts: Ints, partners: Ints, scores: Floats
    ) -> Links:
        pairs, ranks = spread(loose_counts[profiles])
        places = offsets_of(self.sizes)[profiles[pairs]] + ranks + 1
        others = self.members[order_by(self.numbers)[places]]
        return Links.between(partners[pairs], others, scores[pairs])
