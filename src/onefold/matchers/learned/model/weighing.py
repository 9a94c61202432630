"""From levels to bits: the Fellegi-Sunter model, with look-alikes as further classes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from onefold.comparing.comparison import Meaning
from onefold.matchers.learned.comparisons.features import Feature
from onefold.matchers.learned.comparisons.outcomes import Vectors
from onefold.matchers.learned.model.parameters import (
    MATCHES,
    RELATIVES,
    UNRELATED,
    Context,
    Model,
    Role,
    Weights,
)
from onefold.primitives.arrays import Floats, Ints, Mask
from onefold.primitives.odds import add_odds, probability

# Beyond what the other attributes can add up to.
PROOF_BITS, CONTRADICTION_BITS = 200.0, -400.0
# Below this, a pair is no possible match, and no rival to any other.
NEGLIGIBLE_BITS = -12


def contexts_of(features: list[Feature], role: Role, vectors: Vectors) -> Ints:
    is_compared, disagrees, has_gap = np.zeros((3, len(vectors)), np.bool_)
    for parent in role.parents:
        own, theirs = features[parent].outcomes, vectors[:, parent]
        # The other parts of a key must all be there, and equal or nearly.
        is_key_part = role.completes_key and not features[parent].marks_an_entity
        agrees = own.is_banded if is_key_part else own.agrees
        is_compared |= own.is_compared[theirs]
        disagrees |= (own.is_compared & ~agrees)[theirs]
        if is_key_part:
            has_gap |= ~own.is_compared[theirs]
    is_known = is_compared & (disagrees | ~has_gap)
    return is_known * np.int64(Context.AFTER_AGREEMENT) + disagrees


def ruled_out(feature: Feature, weights: Weights) -> Mask:
    """By class, context and level: what no pair of the class can have.

    Two flats on a landing or two sister firms are two things, but a person may move
    from one to the other.
    """
    meaning, role = feature.comparison.levels_meaning, weights.role
    is_ruled_out = np.zeros(weights.shares.shape, np.bool_)
    is_ruled_out[MATCHES] = meaning(Meaning.CONTRADICTS)
    if (
        role.is_identifying
        or feature.is_person_name
        or feature.kind.attribute.must_agree
    ):
        is_ruled_out[MATCHES] |= meaning(Meaning.SEPARATES)
    if role.completes_key:
        is_ruled_out[RELATIVES:, Context.AFTER_AGREEMENT] = meaning(Meaning.SAME)
    return is_ruled_out


def level_bits(weights: Weights, feature: Feature, chance: Floats) -> Floats:
    """By class, context, level and band, for a `chance` that is by the last three."""
    meaning = feature.comparison.levels_meaning
    linked, unrelated = weights.ratios(chance)
    # The fit counts parents and children of one name among the matches, at this level.
    linked[MATCHES][:, meaning(Meaning.DESCENT)] = 0
    bits = np.log2(linked + unrelated)
    own = bits[MATCHES]
    own += weights.taught_bits[:, np.newaxis]
    own[:, meaning(Meaning.PROVES)] = PROOF_BITS
    is_capped = meaning(Meaning.RELATED, Meaning.DISTINCT, Meaning.SEPARATES)
    own[:, is_capped] = own[:, is_capped].clip(max=0)
    # Less similar never counts for more.
    scale = [*np.flatnonzero(meaning(Meaning.GRADED)), UNRELATED]
    own[:, scale] = np.minimum.accumulate(own[:, scale], axis=1)
    bits[ruled_out(feature, weights)] = CONTRADICTION_BITS
    bits[:, :, meaning(Meaning.SILENT)] = 0
    return np.asarray(bits)


@dataclass(frozen=True)
class Scale:
    """What each outcome of one attribute is worth. Its tables are by context and outcome."""

    weights: Weights
    feature: Feature

    @cached_property
    def by_class(self) -> Floats:
        outcomes, weights = self.feature.outcomes, self.weights
        table = level_bits(weights, self.feature, weights.chance.by_band)
        grades = outcomes.grades.clip(0, table.shape[2] - 1)
        below, above = (
            table[:, :, side(grades).astype(np.int64), outcomes.bands]
            for side in (np.floor, np.ceil)
        )
        bits = (below + (above - below) * (grades % 1)) * outcomes.is_present
        # Evidence is stored in single precision, and must still add up to the weight.
        return np.asarray(bits.astype(np.float32), np.float64)

    @property
    def bits(self) -> Floats:
        return np.asarray(self.by_class[MATCHES])

    @cached_property
    def lookalike_bits(self) -> Floats:
        """A row for each context and outcome, of the classes after the relatives."""
        further = self.by_class[RELATIVES + 1 :]
        return np.ascontiguousarray(further.reshape(len(further), self.bits.size).T)

    @cached_property
    def descent_bits(self) -> Floats:
        """For a parent and a child of one name, who share the rest as relatives do."""
        feature, weights = self.feature, self.weights
        if feature.is_person_name or weights.role.repeats:
            return self.bits
        outcomes, shared = feature.outcomes, feature.kind.shared_by_relatives
        linked, _ = weights.ratios(weights.chance.by_band)
        ratios = np.select(
            [outcomes.means(Meaning.DESCENT), outcomes.means(Meaning.PROVES)],
            [linked[MATCHES][:, outcomes.levels, 0], 2**CONTRADICTION_BITS],
            shared * 2**self.bits + 1 - shared,
        )
        return np.asarray(np.log2(ratios))

    @cached_property
    def best_bits(self) -> Floats:
        """The bits, had the values agreed."""
        outcomes, weights = self.feature.outcomes, self.weights
        chance = weights.chance.u[..., np.newaxis]
        exact = level_bits(weights, self.feature, chance)[MATCHES, :, 0]
        could_gain = outcomes.is_present & ~outcomes.means(Meaning.SAME)
        return np.where(could_gain, np.maximum(exact, self.bits), self.bits)


class Weighing:
    """A model's view of some pairs, in bits."""

    def __init__(
        self, model: Model, scales: list[Scale], vectors: Vectors, pool_pairs: Ints
    ) -> None:
        self.scales, self.vectors = scales, vectors
        features = [scale.feature for scale in scales]
        self.contexts = [contexts_of(features, w.role, vectors) for w in model.weights]
        self._places = [
            contexts * len(feature.outcomes) + own % len(feature.outcomes)
            for feature, contexts, own in zip(
                features, self.contexts, vectors.T, strict=True
            )
        ]
        self.prior: Floats = np.log2(model.match_odds)[pool_pairs]
        self.match = self.prior + self.total(lambda scale: scale.bits)
        """One entity, against two strangers."""
        odds = np.log2(model.lookalike_odds)
        self.related = odds[0] + self.total(lambda scale: scale.by_class[RELATIVES])
        """Two relatives, against two strangers."""
        # Further classes cannot change the decision on a pair that is far from a match.
        near = np.flatnonzero(self.match > NEGLIGIBLE_BITS)
        self._add_descent(near)
        others = np.logaddexp2(0, self.related)
        lookalikes = np.tile(odds[1:], (len(near), 1))
        for scale, places in zip(scales, self._places, strict=True):
            lookalikes += scale.lookalike_bits.take(places[near], axis=0)
        others[near], _ = add_odds(np.column_stack([others[near], lookalikes]))
        self.relatives: Floats = -others
        """What a match loses to the chance that the two are look-alikes."""

    def _add_descent(self, pairs: Ints) -> None:
        """Those born a generation apart may also be a parent and a child of one name."""
        is_apart = np.zeros(len(pairs), np.bool_)
        for scale, own in zip(self.scales, self.vectors.T, strict=True):
            is_apart |= scale.feature.outcomes.means(Meaning.DESCENT)[own[pairs]]
        pairs = pairs[is_apart]
        bits = self.prior[pairs]
        for scale, places in zip(self.scales, self._places, strict=True):
            bits += scale.descent_bits.take(places[pairs])
        self.related[pairs] = np.logaddexp2(self.related[pairs], bits)

    def by_attribute(
        self, table: Callable[[Scale], NDArray[Any]]
    ) -> Iterator[NDArray[Any]]:
        """The table is by outcome, or by context and outcome."""
        for scale, places in zip(self.scales, self._places, strict=True):
            yield np.broadcast_to(table(scale), scale.bits.shape).ravel().take(places)

    def total(self, table: Callable[[Scale], NDArray[Any]]) -> Floats:
        total = np.zeros(len(self.vectors))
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
                scale.feature.outcomes.is_present
                & (not scale.feature.kind.attribute.has_edges)
            )
        )
        at_best = self.prior + self.total(lambda scale: scale.best_bits)
        return np.asarray(probability(at_best) * (traits > 0))
