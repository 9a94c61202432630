"""A number for everything that comparing one attribute can show.

There are a few hundred such outcomes. Each is weighed once, and a pair's evidence is
then a look-up for each attribute.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from onefold.comparing.comparison import AGREEING, Comparison, Meaning
from onefold.matchers.learned import priors
from onefold.primitives.arrays import NONE, Floats, Ints, Mask

Vectors = NDArray[np.int16]
"""Each pair's comparison vector: a row with its outcome of each attribute, or NONE."""

# Each level has steps. Where the values agree, the step is their frequency band. On a
# scale of similarity, it tells how far the pair is towards the next level.
STEPS = 32
# For each band, how many other entities are expected to hold a value in it.
BAND_FREQUENCIES = 2.0 ** np.arange(-10, STEPS - 10)


def outcome_at(grades: Floats) -> Ints:
    """The outcome of a level, or of a fraction between two."""
    return np.asarray((grades + 0.5) * STEPS + 0.5).astype(np.int64)


def band_of(other_frequencies: Floats) -> Ints:
    shares = (
        other_frequencies.clip(BAND_FREQUENCIES[0], BAND_FREQUENCIES[-1])
        / BAND_FREQUENCIES[0]
    )
    return np.asarray(np.log2(shares).round(), np.int64)


class Outcomes:
    """Arrays with an entry for each outcome. The last, at NONE, is for a missing value."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        numbers = np.append(np.arange(len(comparison.levels) * STEPS), NONE)
        self.is_present = numbers != NONE
        self.levels, steps = np.divmod(numbers, STEPS)
        self.is_banded = self.means(*AGREEING)
        self.is_compared = self.is_present & ~self.means(Meaning.SILENT)
        self.bands = steps * self.is_banded
        self.grades = self.levels + (steps / STEPS - 0.5) * ~self.is_banded

    def __len__(self) -> int:
        return len(self.levels)

    def means(self, *meanings: Meaning) -> Mask:
        flags = self._comparison.levels_meaning(*meanings)
        return np.asarray(flags[self.levels] & self.is_present)

    @cached_property
    def agrees(self) -> Mask:
        is_close = self.means(Meaning.GRADED, Meaning.EXTENDED) & (
            self._prior_ratios > priors.AGREEING_RATIO
        )
        return np.asarray(self.is_banded | is_close)

    @cached_property
    def disagrees(self) -> Mask:
        is_weak = self._prior_ratios < priors.DISAGREEING_RATIO
        return np.asarray(self.is_compared & ~self.agrees & is_weak)

    @property
    def _prior_ratios(self) -> Floats:
        levels = self._comparison.levels
        return np.array([level.m / level.u for level in levels])[self.levels]
