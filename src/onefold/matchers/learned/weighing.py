"""From levels to bits: the Fellegi-Sunter model, with relatives as a third class."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from onefold.comparing.comparison import Comparison, Meaning
from onefold.matchers.learned.cases import CaseRows, Context
from onefold.matchers.learned.features import Feature
from onefold.matchers.learned.fit import Model, Weights
from onefold.primitives.arrays import Floats, Ints
from onefold.primitives.odds import probability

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
    bits[:, meaning(Meaning.CONTRADICTS, Meaning.SEPARATES)] = CONTRADICTION_BITS
    bits[:, meaning(Meaning.SILENT)] = 0
    is_capped = meaning(Meaning.RELATED, Meaning.DISTINCT)
    bits[:, is_capped] = bits[:, is_capped].clip(max=0)
    # Less similar never counts for more.
    scale = [*np.flatnonzero(meaning(Meaning.GRADED)), -1]
    bits[:, scale] = np.minimum.accumulate(bits[:, scale], axis=1)
    return np.asarray(bits)


@dataclass(frozen=True)
class Scale:
    """What each case of one attribute is worth."""

    weights: Weights
    feature: Feature

    @cached_property
    def bits(self) -> Floats:
        cases = self.feature.cases
        table = level_bits(self.weights, self.feature.comparison)
        places = cases.contexts * table.shape[1] + cases.grades
        bits = np.interp(places, np.arange(table.size), table.ravel())
        bits = np.where(cases.means(Meaning.SAME), self._equal_value_bits, bits)
        # Evidence is stored in single precision, and must still add up to the weight.
        return np.asarray((bits * cases.is_present).astype(np.float32), np.float64)

    @property
    def _equal_value_bits(self) -> Floats:
        """The fewer strangers hold a value, the more it says that two records share it."""
        feature, weights, cases = self.feature, self.weights, self.feature.cases
        size = max(feature.frequencies.filled, FEWEST_PROFILES)
        strangers = weights.stranger_shares[band_of(cases.holders)] * cases.holders
        # A value that surged after the fit brought repeats of its own.
        repeats = np.maximum(feature.frequencies.repeats, cases.holders - 1)
        by_prior = feature.levels[0].u * IMAGINED_PROFILES / (size + IMAGINED_PROFILES)
        is_implied = cases.contexts == Context.AFTER_AGREEMENT
        least = np.where(is_implied, weights.u[Context.AFTER_AGREEMENT, 0], 0)
        chance = np.maximum(strangers * repeats / size**2, least.clip(by_prior))
        return np.asarray(np.log2(weights.m[cases.contexts, 0] / chance).clip(min=0))

    @cached_property
    def kinship_ratios(self) -> Floats:
        """The likelihood ratios of relatives with a shared, a like and their own value."""
        weights, cases = self.weights, self.feature.cases
        alike = (weights.alike / weights.u).ravel()[cases.cells]
        ratios = [
            np.exp2(self.bits),
            np.where(cases.is_present, alike, 1),
            np.ones(len(cases)),
        ]
        return np.asarray(weights.kinship[:, np.newaxis] * ratios)

    @cached_property
    def related_bits(self) -> Floats:
        return np.asarray(np.log2(self.kinship_ratios.sum(axis=0)))

    @cached_property
    def best_bits(self) -> Floats:
        """The bits, had the values agreed."""
        cases = self.feature.cases
        exact = np.log2(self.weights.m / self.weights.u)[cases.contexts, 0]
        could_gain = cases.is_present & ~cases.means(Meaning.SAME)
        return np.where(could_gain, np.maximum(exact, self.bits), self.bits)


class Weighing:
    """A model's view of some pairs, in bits."""

    def __init__(
        self, model: Model, scales: list[Scale], cases: CaseRows, pool_pairs: Ints
    ) -> None:
        self.scales, self.cases = scales, cases
        self._columns = cases.T.astype(np.int64, order="C")
        self.prior: Floats = np.log2(model.match_odds)[pool_pairs]
        self.match = self.prior + self.total(lambda scale: scale.bits)
        """One entity, against two strangers."""
        self.related = np.full(len(cases), -np.inf)
        """Two relatives, against two strangers."""
        if model.related_odds:
            self.related = self.total(lambda scale: scale.related_bits)
            self.related += np.log2(model.related_odds)
        self.relatives: Floats = -np.logaddexp2(0, self.related)
        """What a match loses to the chance that the two are relatives."""

    def by_attribute(
        self, table: Callable[[Scale], NDArray[Any]]
    ) -> Iterator[NDArray[Any]]:
        for scale, column in zip(self.scales, self._columns, strict=True):
            yield table(scale).take(column)

    def total(self, table: Callable[[Scale], NDArray[Any]]) -> Floats:
        total = np.zeros(len(self.cases))
        for part in self.by_attribute(table):
            total += part
        return total

    @property
    def confidence(self) -> Floats:
        """The chance of a match, had all the values that both records have agreed.

        An entity has many emails and devices, so their differing alone is no dissent.
        """
        traits = self.total(
            lambda scale: (
                scale.feature.cases.is_present
                & (not scale.feature.kind.attribute.has_edges)
            )
        )
        at_best = self.prior + self.total(lambda scale: scale.best_bits)
        return np.asarray(probability(at_best) * (traits > 0))
