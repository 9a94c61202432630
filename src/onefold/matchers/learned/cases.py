"""A number for everything that comparing one attribute can show.

There are a few thousand such cases. Each is weighed once, and a pair's evidence is
then a look-up for each attribute.
"""

from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from onefold.comparing.comparison import Comparison, Meaning
from onefold.primitives.arrays import NONE, Floats, Ints, Mask

CaseRows = NDArray[np.int16]
"""A row for each pair, with its case of each attribute, or NONE."""

# A level has steps. In the first level they tell how many profiles hold the value, and
# in the others how far the pair is towards the next level.
STEPS = 128
STEPS_PER_DOUBLING = 4
# A graded level counts as agreement when it is this many times likelier in a match.
AGREEING_RATIO = 30


class Context(IntEnum):
    """How the attributes that imply this one compare: a town's postcode, say.

    Weighing a level within its context keeps one fact from counting twice, be it a
    shared home or a move.
    """

    ALONE = 0
    AFTER_AGREEMENT = 1
    AFTER_DISAGREEMENT = 2


def case_at(grades: Floats) -> Ints:
    """The case of a level other than the first, or of a fraction between two."""
    return np.asarray((grades + 0.5) * STEPS + 0.5).astype(np.int64)


def case_of_equal(holders: Ints | Floats) -> Ints:
    return (np.log2(holders) * STEPS_PER_DOUBLING + 0.5).astype(np.int64)


def holders_in(cases: Ints) -> Ints:
    return np.exp2(cases / STEPS_PER_DOUBLING).round().astype(np.int64)


class Cases:
    """Arrays with an entry for each case. The last, at NONE, is for a missing value."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self.per_context = len(comparison.levels) * STEPS
        numbers = np.append(np.arange(len(Context) * self.per_context), NONE)
        self.is_present = numbers != NONE
        self.cells, steps = np.divmod(numbers, STEPS)
        self.contexts, self.levels = np.divmod(self.cells, len(comparison.levels))
        self.contexts[NONE], self.levels[NONE] = Context.ALONE, NONE
        self.grades = np.where(self.levels > 0, self.levels + steps / STEPS - 0.5, 0)
        self.holders = holders_in(steps)

    def __len__(self) -> int:
        return len(self.cells)

    def means(self, *meanings: Meaning) -> Mask:
        flags = self._comparison.levels_meaning(*meanings)
        return np.asarray(flags[self.levels] & self.is_present)

    @cached_property
    def is_near(self) -> Mask:
        return np.asarray(
            self.is_present & (self.levels < len(self._comparison.levels) - 1)
        )

    @cached_property
    def agrees(self) -> Mask:
        is_strong = [
            level.m > AGREEING_RATIO * level.u for level in self._comparison.levels
        ]
        is_close_grade = self.means(Meaning.GRADED) & np.array(is_strong)[self.levels]
        return np.asarray(self.means(Meaning.SAME, Meaning.CLOSE) | is_close_grade)
