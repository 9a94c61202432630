"""How often unrelated values compare at each level: the u of Fellegi and Sunter."""

from dataclasses import dataclass

import numpy as np

from onefold.attributes.base import Topic
from onefold.comparing.comparison import Meaning
from onefold.matchers.learned import priors
from onefold.matchers.learned.comparisons.features import Feature
from onefold.matchers.learned.comparisons.outcomes import BAND_FREQUENCIES, STEPS
from onefold.matchers.learned.model.parameters import UNRELATED, Chance, Context, Role
from onefold.primitives.arrays import Floats, Ints


def prior_chance(features: list[Feature], number: int, role: Role) -> Chance:
    feature = features[number]
    u = np.tile(feature.prior_u, (len(Context), 1))
    # Strangers who agree on what an attribute depends on are halfway to a match on it.
    # Only an email or a site that is made from a name stays one entity's own.
    halfway = slice(int(feature.kind.topic is Topic.FROM_NAME), UNRELATED)
    u[Context.AFTER_AGREEMENT, halfway] = np.sqrt(feature.prior_m * feature.prior_u)[
        halfway
    ]
    by_band = np.repeat(u[..., np.newaxis], STEPS, axis=2)
    if not _ignores_frequency(features, number, role):
        # The fewer values are repeats, the likelier it is that a repeat is no accident.
        statistics = feature.statistics
        repeats = np.maximum(statistics.filled - statistics.variety, BAND_FREQUENCIES)
        size = max(statistics.filled, priors.FEWEST_PROFILES)
        by_band[:, 0] = (
            by_band[:, 0].clip(BAND_FREQUENCIES * repeats / size**2).clip(max=1)
        )
    return Chance(u, by_band)


def _ignores_frequency(features: list[Feature], number: int, role: Role) -> bool:
    """A firm's name is common because the firm is large, unless addresses show a chain."""
    has_address = any(each.is_address for each in features)
    return role.is_identifying and features[number].is_organization and not has_address


@dataclass(frozen=True)
class Smoothing:
    """The weight of the pairs that a sample may have missed, which smooths its counts."""

    by_level: Floats
    by_band: Floats

    @classmethod
    def of(
        cls, seen: Floats, covered: Floats, unit: float, resolution: float
    ) -> "Smoothing":
        """Of the candidates `seen` in each cell, those `covered` were found by its own keys.

        Where all were, the cell is counted in full. Otherwise the rest of it is known
        only from random pairs, each of which stands for `resolution` pairs.
        """

        def missed(seen: Floats, covered: Floats) -> Floats:
            return np.asarray(resolution * (1 - covered / seen.clip(min=1)))

        by_level = missed(seen.sum(axis=2), covered.sum(axis=2))
        return cls(unit + by_level, unit + 2 * missed(seen, covered))


class ChanceEstimator:
    """Chance is free to explain any level, within what a type's values are known to do."""

    def __init__(
        self,
        features: list[Feature],
        number: int,
        role: Role,
        anchors: Ints,
        smoothing: Smoothing,
        has_rivals: bool,
    ) -> None:
        feature = self._feature = features[number]
        self._prior, self._smoothing = prior_chance(features, number, role), smoothing
        self._is_banded = feature.outcomes.is_banded[:-1:STEPS, np.newaxis]
        self._ignores_frequency = _ignores_frequency(features, number, role)
        self._is_decisive = role.is_identifying and not has_rivals

        codes = feature.column.take(anchors).codes
        bands = feature.bands[codes]
        counts = np.bincount(bands, minlength=STEPS)
        self._band_shares = (counts + 1 / STEPS) / (len(codes) + 1)
        self._usual_frequency = (
            BAND_FREQUENCIES[bands].sum() / len(codes) if len(codes) else 1
        )
        by_words = feature.statistics.chance_by_words(feature.comparison.among(codes))
        self._least = np.bincount(bands, by_words, STEPS) / counts.clip(min=1)
        namesakes = self._least * feature.statistics.filled
        is_rare = (
            self._is_banded & (BAND_FREQUENCIES <= 1) & (namesakes < priors.RARE_CHANCE)
        )
        self._discounts = np.where(
            is_rare,
            priors.RARE_CHANCE_DISCOUNT,
            priors.CHANCE_DISCOUNT,
        )

    def estimate(self, unrelated: Floats, match_shares: Floats, scale: float) -> Chance:
        """From the pairs with unrelated values, by context, level and band.

        `scale` is the mean weight of a pair.
        """
        total = unrelated.sum(axis=(1, 2))[:, np.newaxis]
        if self._is_decisive and not self._feature.kind.is_personal:
            unrelated = unrelated.copy()
            unrelated[:, :UNRELATED] *= self._discounts[:UNRELATED]
        smoothing = scale * self._smoothing.by_level
        u = (unrelated.sum(axis=2) + smoothing) / (total + smoothing / self._prior.u)
        self._limit(u, match_shares)

        by_level = np.repeat(u[..., np.newaxis], STEPS, axis=2)
        if self._ignores_frequency:
            return Chance(u, by_level)
        expected = by_level.copy()
        expected[:, 0] = self._prior.by_band[:, 0]
        commonness = BAND_FREQUENCIES / self._usual_frequency
        after_agreement = u[Context.AFTER_AGREEMENT, 0] * commonness.clip(min=1)
        expected[Context.AFTER_AGREEMENT, 0] = after_agreement.clip(max=1)
        smoothing = scale * self._smoothing.by_band
        by_band = (unrelated + smoothing) / (
            total[..., np.newaxis] * self._band_shares + smoothing / expected
        )
        by_band = np.where(self._is_banded, by_band.clip(min=self._least), by_level)
        if self._feature.kind.topic is Topic.FROM_NAME:
            # Many records with one name and one email are one frequent customer.
            by_band[Context.AFTER_AGREEMENT, 0] = u[Context.AFTER_AGREEMENT, 0]
        return Chance(u, by_band)

    def _limit(self, u: Floats, match_shares: Floats) -> None:
        meaning = self._feature.comparison.levels_meaning
        if not self._is_decisive:
            # A sign of relationship is worth 0 bits to a match. Where the data may
            # overrule the type, that must not hand the pair to the look-alikes.
            related = meaning(Meaning.RELATED, Meaning.SEPARATES)
            at_zero_bits = match_shares[:, related] / (1 - match_shares[:, [UNRELATED]])
            u[:, related] = np.maximum(u[:, related], at_zero_bits)
        elif self._feature.is_organization:
            # One organization goes by many wordings, while unrelated names thin out fast.
            rising = np.flatnonzero(meaning(Meaning.GRADED))[::-1][
                priors.COMMON_GRADES :
            ]
            decay = priors.SIMILARITY_DECAY ** np.arange(len(rising))
            alone = u[Context.ALONE]
            alone[rising] = np.minimum.accumulate(alone[rising] / decay) * decay
