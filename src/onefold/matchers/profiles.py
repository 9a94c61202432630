"""Records that a matcher cannot tell apart, which it scores once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from onefold.matchers.links import Links
from onefold.matchers.scope import BOTH, Scope, crossings
from onefold.primitives.arrays import (
    NONE,
    Ints,
    Mask,
    first_of_each,
    offsets_of,
    order_by,
    rank_rows,
)


@dataclass(frozen=True)
class ProfiledRecords:
    """`members` are the records in scope, and `numbers` their profiles.

    Profiles are numbered in the order of their signatures.
    """

    scope: Scope
    members: Ints
    numbers: Ints

    @classmethod
    def of(cls, scope: Scope, signatures: Iterable[Ints]) -> "ProfiledRecords":
        members = np.flatnonzero(scope.groups != NONE)
        traits = (scope.groups, *signatures, scope.sides)
        return cls(scope, members, rank_rows(*(trait[members] for trait in traits)))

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

    def record_links(
        self, links: Links, is_match: Mask, united: Ints
    ) -> tuple[Links, Ints]:
        """Links between records, and the link between profiles that each comes from.

        A profile linked to itself becomes a star. The `united` profiles match themselves,
        so a centre stands for each. Any other's records all repeat its matches.
        """
        loops = np.flatnonzero(links.left == links.right)
        pairs = np.flatnonzero(links.left != links.right)
        loop_of = np.full(len(self.sizes), NONE)
        loop_of[links.left[loops]] = loops
        in_star = loop_of[self.numbers] != NONE
        stars, of_stars = self.scope.stars(
            self.members[in_star], loop_of[self.numbers[in_star]]
        )

        loose_counts = self.sizes.copy()
        loose_counts[united] = 1
        sides = links.left[pairs], links.right[pairs]
        places, *ranks = crossings(
            *(np.where(is_match[pairs], loose_counts[side], 1) for side in sides)
        )
        by_profile = self.members[order_by(self.numbers)]
        starts = offsets_of(self.sizes)
        left, right = (
            by_profile[starts[side[places]] + rank]
            for side, rank in zip(sides, ranks, strict=True)
        )
        origin = pairs[places]
        plain = Links.between(left, right, links.score[origin])
        scored_stars = replace(stars, score=links.score[of_stars])
        return Links.concatenate([scored_stars, plain]), np.append(of_stars, origin)
