"""From levels to bits: the Fellegi-Sunter model, with relatives as a third class."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from onefold.arrays import Floats, Ints
from onefold.comparing.comparison import Comparison, Meaning
from onefold.matchers.learned.fit import Model, Weights
from onefold.matchers.learned.observations import Context, Observed

# Beyond what the other attributes can add up to.
PROOF_BITS, CONTRADICTION_BITS = 200.0, -400.0
# In little data, a value is about as common as its type's prior says.
IMAGINED_PROFILES = 1000
FEWEST_PROFILES = 50


def band_of(holders: Ints) -> Ints:
    return np.log2(np.maximum(holders - 1, 1)).astype(np.int64)


def level_bits(weights: Weights, comparison: Comparison) -> Floats:
    """Bits by context and level, before a value's own frequency is known."""
    meaning = comparison.levels_meaning
    bits = np.log2(weights.m / weights.u)
    bits[:, meaning(Meaning.PROVES)] = PROOF_BITS
    bits[:, meaning(Meaning.CONTRADICTS)] = CONTRADICTION_BITS
    is_capped = meaning(Meaning.RELATED, Meaning.DISTINCT)
    bits[:, is_capped] = bits[:, is_capped].clip(max=0)
    # Less similar never counts for more.
    scale = [*np.flatnonzero(meaning(Meaning.GRADED)), -1]
    bits[:, scale] = np.minimum.accumulate(bits[:, scale], axis=1)
    return np.asarray(bits)


def attribute_bits(weights: Weights, observed: Observed) -> Floats:
    table = level_bits(weights, observed.feature.comparison)
    places = observed.contexts * table.shape[1] + observed.grades
    bits = np.interp(places, np.arange(table.size), table.ravel())
    is_same = observed.means(Meaning.SAME)
    bits[is_same] = _equal_value_bits(weights, observed.take(np.flatnonzero(is_same)))
    return np.where(observed.is_present, bits, 0)


def _equal_value_bits(weights: Weights, same: Observed) -> Floats:
    """The fewer strangers hold a value, the more it says that two records share it."""
    feature = same.feature
    size = max(int(feature.column.is_present.sum()), FEWEST_PROFILES)
    # Only a value's second and later holders can be repeats of an entity.
    repeats = (feature.holders - 1).clip(min=0).sum()
    stranger_holders = weights.stranger_shares[band_of(same.holders)] * same.holders
    by_prior = feature.levels[0].u * IMAGINED_PROFILES / (size + IMAGINED_PROFILES)
    is_implied = same.contexts == Context.AFTER_AGREEMENT
    least = np.where(is_implied, weights.u[Context.AFTER_AGREEMENT, 0], 0).clip(
        by_prior
    )
    chance = np.maximum(stranger_holders * repeats / size**2, least)
    return np.asarray(np.log2(weights.m[same.contexts, 0] / chance).clip(min=0))


@dataclass(frozen=True)
class Weighing:
    """A model's view of some pairs, in bits."""

    model: Model
    observed: list[Observed]
    pool_pairs: Ints

    @cached_property
    def by_attribute(self) -> list[Floats]:
        return list(map(attribute_bits, self.model.weights, self.observed))

    @cached_property
    def prior(self) -> Floats:
        return np.asarray(np.log2(self.model.match_odds)[self.pool_pairs])

    @cached_property
    def match(self) -> Floats:
        """One entity, against two strangers."""
        return sum(self.by_attribute, start=self.prior)

    @cached_property
    def related(self) -> Floats:
        """Two relatives, against two strangers."""
        if not self.model.related_odds:
            return np.full(len(self.pool_pairs), -np.inf)
        by_attribute = (np.log2(ratios.sum(axis=0)) for ratios in self.kinship_ratios)
        return np.asarray(sum(by_attribute) + np.log2(self.model.related_odds))

    @property
    def relatives(self) -> Floats:
        """What a match loses to the chance that the two are relatives."""
        return np.asarray(-np.logaddexp2(0, self.related))

    @cached_property
    def kinship_ratios(self) -> list[Floats]:
        """For each attribute, the likelihood ratios of a shared, like and own value."""
        return list(
            map(_kinship_ratios, self.model.weights, self.observed, self.by_attribute)
        )

    @property
    def at_best(self) -> Floats:
        """The odds of a match, had all the values that both records have agreed."""
        best = map(_best_bits, self.model.weights, self.observed, self.by_attribute)
        return sum(best, start=self.prior)


def _kinship_ratios(weights: Weights, observed: Observed, bits: Floats) -> Floats:
    alike = (weights.alike / weights.u).ravel()[observed.cells]
    ratios = [
        np.exp2(bits),
        np.where(observed.is_present, alike, 1),
        np.ones(len(bits)),
    ]
    return np.asarray(weights.kinship[:, np.newaxis] * ratios)


def _best_bits(weights: Weights, observed: Observed, bits: Floats) -> Floats:
    exact = np.log2(weights.m / weights.u)[observed.contexts, 0]
    could_gain = observed.is_present & ~observed.means(Meaning.SAME)
    return np.where(could_gain, np.maximum(exact, bits), bits)
