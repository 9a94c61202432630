"""Which records a matcher may pair."""

from dataclasses import dataclass

import numpy as np

from onefold.arrays import NONE, Ints, Mask, code_count, least_by
from onefold.links import Links
from onefold.records import Records
from onefold.settings import BaseMatcher

LEFT, RIGHT = 1, 2
BOTH = LEFT | RIGHT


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

        A linker may pair only across its sides, so there each record is linked to
        the first one on the other side.
        """
        sides = self.sides[members]

        def centres(side: int) -> Ints:
            is_on_side = (sides & side) > 0
            firsts = least_by(sets[is_on_side], members[is_on_side], code_count(sets))
            return firsts[sets]

        on_left, on_right = centres(LEFT), centres(RIGHT)
        centre = np.where(sides == LEFT, on_right, on_left)
        star = np.where(sides == BOTH, sets, NONE)
        is_link = (centre != NONE) & (members != on_left)
        return Links(centre, members, np.ones(len(sets)), star)[is_link], sets[is_link]
