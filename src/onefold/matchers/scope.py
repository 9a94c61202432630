"""Which records a matcher may pair."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyarrow as pa

from onefold.matchers.links import Links
from onefold.primitives.arrays import (
    NONE,
    Ints,
    Mask,
    code_count,
    join_ints,
    join_pairs,
    least_by,
    spread,
)
from onefold.primitives.column import Column
from onefold.records import Records
from onefold.settings import BaseMatcher

LEFT, RIGHT = 1, 2
BOTH = LEFT | RIGHT
PARTNERS = 8


@dataclass(frozen=True)
class Scope:
    """Each record's side and group. A pair needs both sides and one group."""

    sides: Ints
    groups: Ints

    @classmethod
    def of(cls, records: Records, matcher: BaseMatcher) -> "Scope":
        is_left, is_right = map(records.is_from, (matcher.left, matcher.right))
        sides = LEFT * is_left + RIGHT * is_right
        return cls(sides, np.where(sides > 0, records.groups, NONE))

    def take(self, rows: Ints) -> "Scope":
        return Scope(self.sides[rows], self.groups[rows])

    def spans_sides(self, left: Ints, right: Ints) -> Mask:
        return np.asarray((self.sides[left] | self.sides[right]) == BOTH)

    def stars(self, members: Ints, sets: Ints) -> tuple[Links, Ints]:
        """Certain links that connect each set of records, and the set of each link.

        Records that may pair with any other form a star. A linker's may not, so they
        are linked across its sides.
        """
        sides, set_count = self.sides[members], code_count(sets)
        is_free = sides == BOTH
        free, free_sets = members[is_free], sets[is_free]
        centres = least_by(free_sets, free, set_count)[free_sets]
        star = Links(centres, free, np.ones(len(free)), free_sets)[centres != free]
        if is_free.all():
            return star, star.star

        def on(side: int) -> Column:
            is_on = sides == side
            return Column.from_entries(
                pa.nulls(0), sets[is_on], members[is_on], set_count
            )

        links, origins = [star], [star.star]
        for ours, theirs in combinations(map(on, (BOTH, LEFT, RIGHT)), 2):
            origin, down, across = crossings(ours.counts, theirs.counts)
            left = ours.codes[ours.offsets[origin] + down]
            right = theirs.codes[theirs.offsets[origin] + across]
            links.append(Links.between(left, right, np.ones(len(origin))))
            origins.append(origin)
        return Links.concatenate(links), join_ints(origins)


def crossings(left_sizes: Ints, right_sizes: Ints) -> tuple[Ints, Ints, Ints]:
    """Pairs across two lists of records: the number of the lists, and a rank in each.

    With one partner each, a contradiction would cost a record its true match, and a
    tie would go unseen. Every pair would be quadratic, so each gets the first few.
    """
    height, width = (np.minimum(each, PARTNERS) for each in (left_sizes, right_sizes))
    top, top_ranks = spread(height * right_sizes)
    rest, rest_ranks = spread((left_sizes - height) * width)
    down, across = join_pairs(
        [
            np.divmod(top_ranks, right_sizes[top]),
            np.divmod(rest_ranks + PARTNERS * width[rest], width[rest]),
        ]
    )
    return np.append(top, rest), down, across
