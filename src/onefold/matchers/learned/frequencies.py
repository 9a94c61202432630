"""How common an attribute's values were when the matcher was fitted."""

from dataclasses import dataclass, replace

import numpy as np

from onefold.comparing.comparison import Comparison
from onefold.comparing.wording import Rarity
from onefold.matchers.learned import priors
from onefold.primitives import hashes
from onefold.primitives.arrays import Floats, Ints
from onefold.primitives.column import Column
from onefold.primitives.counts import Counts

# Two records that share a value are two holders, even if the fit never saw it.
FEWEST_HOLDERS = 2


@dataclass(frozen=True)
class Vocabulary:
    """How many of a sample of values have each trigram, and each word."""

    trigrams: Rarity
    words: Rarity

    @classmethod
    def of(cls, comparison: Comparison) -> "Vocabulary":
        words = comparison.free_words
        holders = words.count_holders().above(1)
        return cls(Rarity.among(comparison.worded), Rarity(len(words), holders))


@dataclass(frozen=True)
class Frequencies:
    variety: int
    """The number of distinct values."""
    filled: int
    """The number of profiles with a value."""
    holders: Counts
    """How many profiles have each form, if more than the fewest do."""
    vocabulary: Vocabulary

    @classmethod
    def of(cls, comparison: Comparison, column: Column) -> "Frequencies":
        variety = len(column.values)
        return cls(
            variety,
            int(column.is_present.sum()),
            holders_of(count_forms(comparison, column), fitted=None),
            Vocabulary.of(comparison.among(drawn_for_rarity(comparison, variety))),
        )

    def with_surges(self, comparison: Comparison, column: Column) -> "Frequencies":
        return replace(
            self, holders=holders_of(count_forms(comparison, column), self.holders)
        )

    def other_holders(self, comparison: Comparison) -> Floats:
        """For each value, how many other entities are expected to hold it too.

        Few entities hold any one full name or title, so its words tell that better.
        """
        holders = self.holders[comparison.forms].clip(min=FEWEST_HOLDERS)
        if not self.vocabulary.words.text_count:
            return holders - 1.0
        by_words = self.filled * self.chance_by_words(comparison)
        return np.asarray(np.maximum(by_words, holders - FEWEST_HOLDERS))

    def chance_by_words(self, comparison: Comparison) -> Floats:
        """Each value's chance if its words were drawn one by one, or 0 where they are not."""
        known, words = self.vocabulary.words, comparison.free_words
        if not known.text_count:
            return np.zeros(len(comparison.cleaned))
        others = known.holders[hashes.of_strings(words.values)].clip(min=1) - 1
        size = max(known.text_count, priors.FEWEST_PROFILES)
        logs = np.log((others + priors.UNSEEN_WORD_HOLDERS) / size)
        return np.asarray(
            np.exp(np.bincount(words.owners, logs[words.codes], len(words)))
        )


def count_forms(comparison: Comparison, column: Column) -> Counts:
    return Counts.of(column.mapped(comparison.forms).codes)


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
    share = min(priors.MOST_WORDED_VALUES / max(variety, 1), 1)
    return np.flatnonzero(hashes.as_shares(comparison.forms) <= share)
