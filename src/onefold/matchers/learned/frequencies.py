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
    repeats: int
    """The values' second and later holders, who alone can be repeats of an entity."""
    holders: Counts
    """How many profiles have each form, if several do."""
    rarity: Rarity

    @classmethod
    def of(cls, comparison: Comparison, column: Column) -> "Frequencies":
        holders = _holders(comparison, column)
        variety = len(column.values)
        share = min(MOST_WORDED_VALUES / max(variety, 1), 1)
        drawn = np.flatnonzero(hashes.as_shares(comparison.forms) <= share)
        return cls(
            variety,
            filled=int(column.is_present.sum()),
            repeats=int((holders.counts - 1).sum()),
            holders=holders,
            rarity=Rarity.among(comparison.among(drawn).worded),
        )

    def with_surges(self, comparison: Comparison, column: Column) -> "Frequencies":
        """Raise the values that have become several times as common.

        A new placeholder or office address would otherwise pass for rare until the next
        fit. The coarse steps leave all other values as they were.
        """
        today = _holders(comparison, column).above(2 * FEWEST_HOLDERS)
        floors = 1 << (np.log2(today.counts).astype(np.int64) - 1)
        raised = self.holders.at_least(Counts(today.hashes, floors))
        return replace(self, holders=raised)

    def holders_of(self, forms: Ints) -> Ints:
        return self.holders[forms].clip(min=FEWEST_HOLDERS)


def _holders(comparison: Comparison, column: Column) -> Counts:
    return Counts.of(column.mapped(comparison.forms).codes).above(1)
