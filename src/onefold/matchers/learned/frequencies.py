"""How common an attribute's values were when the matcher was fitted."""

from dataclasses import dataclass, replace

import numpy as np

from onefold.comparing.comparison import Comparison
from onefold.comparing.wording import Rarity
from onefold.primitives import hashes
from onefold.primitives.arrays import Ints
from onefold.primitives.column import Column
from onefold.primitives.counts import Counts

# Two records that share a value are two holders, even if the fit never saw it.
FEWEST_HOLDERS = 2
MOST_WORDED_VALUES = 50_000


@dataclass(frozen=True)
class Frequencies:
    variety: int
    """The number of distinct values."""
    filled: int
    """The number of profiles with a value."""
    sharing: Counts
    """For each number of holders from two up, how many forms have that many."""
    holders: Counts
    """How many profiles have each form, if more than the fewest do."""
    rarity: Rarity

    @classmethod
    def of(cls, comparison: Comparison, column: Column) -> "Frequencies":
        variety, today = len(column.values), count_forms(comparison, column)
        return cls(
            variety,
            int(column.is_present.sum()),
            sharing_of(today),
            holders_of(today, fitted=None),
            Rarity.among(
                comparison.among(drawn_for_rarity(comparison, variety)).worded
            ),
        )

    def with_surges(self, comparison: Comparison, column: Column) -> "Frequencies":
        return replace(
            self, holders=holders_of(count_forms(comparison, column), self.holders)
        )

    @property
    def repeats(self) -> int:
        """The values' second and later holders, who alone can be repeats of an entity."""
        return int((self.sharing.hashes - 1) @ self.sharing.counts)

    def holders_by_form(self, forms: Ints) -> Ints:
        return self.holders[forms].clip(min=FEWEST_HOLDERS)


def count_forms(comparison: Comparison, column: Column) -> Counts:
    return Counts.of(column.mapped(comparison.forms).codes)


def sharing_of(today: Counts) -> Counts:
    return Counts.of(today.above(1).counts)


def holders_of(today: Counts, fitted: Counts | None) -> Counts:
    """Today's counts, or the fitted ones raised where a value is now several times as common.

    A new placeholder or office address would otherwise pass for rare until the next
    fit. The coarse steps leave all other values as they were.
    """
    if fitted is None:
        return today.above(FEWEST_HOLDERS)
    common = today.above(2 * FEWEST_HOLDERS)
    floors = 1 << (np.log2(common.counts).astype(np.int64) - 1)
    return fitted.at_least(Counts(common.hashes, floors).above(FEWEST_HOLDERS))


def drawn_for_rarity(comparison: Comparison, variety: int) -> Ints:
    """The values from which the rarity of wordings is learned."""
    share = min(MOST_WORDED_VALUES / max(variety, 1), 1)
    return np.flatnonzero(hashes.as_shares(comparison.forms) <= share)
