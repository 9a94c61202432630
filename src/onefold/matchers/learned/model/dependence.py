"""What the data shows of attributes that lie inside each other or follow from each other."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import pairwise, permutations

import numpy as np
import scipy

from onefold.comparing.comparison import Meaning
from onefold.matchers.learned import priors
from onefold.matchers.learned.comparisons.features import Feature
from onefold.matchers.learned.comparisons.outcomes import Outcomes, Vectors
from onefold.matchers.learned.model.sample import Sample
from onefold.primitives.arrays import Floats, Ints, Mask

Words = list[list[str]]
"""For each inspected profile, the words of its value."""


class Containment:
    """Which values lie inside which others of the same record, whatever their types."""

    def __init__(self, features: list[Feature], profiles: Ints) -> None:
        step = len(profiles) // priors.PROFILES_INSPECTED + 1
        self._words = [_words(feature, profiles[::step]) for feature in features]
        self.pairs = {
            (part, whole)
            for part, whole in permutations(range(len(features)), 2)
            if _share_inside(self._words[part], self._words[whole])
            > priors.CONTAINED_SHARE
        }

    def is_covered(self, own: int, containers: Collection[int]) -> bool:
        """Whether some attributes nearly always leave nothing of another's value."""
        rows = zip(*(self._words[each] for each in (own, *containers)), strict=True)
        covered = [_is_covered(*row) for row in rows if row[0]]
        return sum(covered) > priors.REPEATED_SHARE * len(covered)


def _words(feature: Feature, profiles: Ints) -> Words:
    column = feature.column.take(profiles)
    values = column.values.take(column.codes).to_pylist()
    texts = (" ".join(values[start:end]) for start, end in pairwise(column.offsets))
    return [
        re.findall(r"[^\W_]+", text[: priors.CHARACTERS_INSPECTED].lower())
        for text in texts
    ]


def _share_inside(parts: Words, wholes: Words) -> float:
    """How often one value lies inside the other, beyond how often it does in another record's."""
    both = [
        (part, "".join(whole))
        for part, whole in zip(parts, wholes, strict=True)
        if part and whole
    ]
    half = len(both) // 2
    own, by_chance = (
        sum(
            all(word in whole for word in part)
            for (part, _), (_, whole) in zip(both, others, strict=True)
        )
        for others in (both, both[half:] + both[:half])
    )
    return _beyond_chance(own, by_chance, len(both))


def _is_covered(words: list[str], *others: list[str]) -> bool:
    left, pieces = "".join(words), [word for other in others for word in other]
    joined = "".join(pieces)
    for piece in sorted(pieces, key=len, reverse=True):
        left = left.replace(piece, "")
    return not left or all(word in joined for word in words)


def _beyond_chance(found: float, by_chance: float, most: float) -> float:
    """Cohen's kappa, shrunk towards 0 where there is little to go by."""
    return (found - by_chance) / max(most - by_chance, priors.PRIOR_PAIRS)


@dataclass(frozen=True)
class Implication:
    fine: int
    share: float


@dataclass(frozen=True)
class Tally:
    """How each attribute compares in some pairs."""

    compared: Ints
    """The sampled pairs that have two values."""
    same: Floats
    agreeing: Floats
    """The shares of those whose values are equal, and equal or close."""
    chance: Floats
    """The share of all pairs whose values are equal."""

    def mostly_differ(self, number: int) -> bool:
        return self._deviation(number, self.agreeing[number], 1 / 2) < 0

    def are_equal_more(self, number: int, others: "Tally") -> bool:
        usual = max(others.same[number], self.chance[number])
        expected = min(priors.MISSPELT_EXCESS * usual, 1)
        return (
            self._deviation(number, self.same[number], expected, priors.RARE_CHANCE) > 0
        )

    def differ_less(self, number: int, others: "Tally") -> bool:
        expected = 1 - (1 - others.same[number]) / priors.MISSPELT_EXCESS
        return (
            self._deviation(number, self.same[number], expected, priors.RARE_CHANCE) > 0
        )

    def excess(self, number: int) -> float:
        """How far the pairs are equal beyond chance, as a share of it, or 0 if noise could be."""
        chance = self.chance[number]
        excess = self._deviation(number, self.same[number], chance) / chance
        return excess if abs(excess) > priors.NOISE_EXCESS else 0

    def _deviation(
        self,
        number: int,
        share: float,
        expected: float,
        significance: float = priors.SIGNIFICANCE,
    ) -> float:
        """The difference, or 0 if a binomial test cannot tell it from none."""
        size = self.compared[number]
        count = round(share * size)
        tail = min(
            scipy.special.bdtr(count, size, expected),
            scipy.special.bdtrc(count - 1, size, expected),
        )
        return share - expected if tail < significance else 0


class Agreement:
    """Which attributes agree together in the sampled pairs."""

    def __init__(
        self,
        features: list[Feature],
        vectors: Vectors,
        sample: Sample,
        ignored: Collection[int],
    ) -> None:
        def by_attribute(table: Callable[[Outcomes], Mask]) -> Mask:
            return np.array(
                [
                    (table(feature.outcomes) & (number not in ignored))[
                        vectors[:, number]
                    ]
                    for number, feature in enumerate(features)
                ]
            )

        self._same = by_attribute(lambda each: each.means(Meaning.SAME))
        self._agrees = by_attribute(lambda each: each.agrees)
        self._is_close = by_attribute(lambda each: each.is_banded)
        self._differs = by_attribute(lambda each: each.disagrees)
        self._compared = by_attribute(lambda each: each.is_compared)
        same, compared = (
            np.array([sample.counts[row].sum() + 1 for row in each])
            for each in (self._same, self._compared)
        )
        self._chance = same / compared
        self._features, self._sample = features, sample

    def implications(self) -> dict[int, Implication]:
        """The attributes that follow from a finer one, as an age does from a birth date.

        Duplicates agree on both as well, so only pairs that differ in over two thirds of the rest count.
        Each value counts once at most, however many pairs have it.
        """
        is_telling = self._chance < priors.TELLING_CHANCE
        against = (3 * self._differs.astype(np.int8) - 2 * self._compared) * is_telling[
            :, np.newaxis
        ]
        found: dict[int, Implication] = {}
        for fine in np.argsort(self._chance, kind="stable").tolist():
            pairs = np.flatnonzero(self._same[fine])
            values = self._features[fine].column.first[self._sample.left[pairs]]
            weights = 1 / np.bincount(values)[values]
            balance = against[:, pairs].sum(axis=0) - against[fine, pairs]
            for coarse in np.flatnonzero(self._chance > self._chance[fine]).tolist():
                is_apart = balance > against[coarse, pairs]
                same, compared = (
                    float(weights @ (each[coarse, pairs] & is_apart))
                    for each in (self._same, self._compared)
                )
                share = _beyond_chance(same, self._chance[coarse] * compared, compared)
                best = (
                    found[coarse].share if coarse in found else priors.DEPENDENT_SHARE
                )
                if share >= best:
                    found[coarse] = Implication(fine, share)
        return found

    def among(self, equal: list[int]) -> Tally:
        """Of the pairs that are equal in some attributes."""
        return self._tally(np.asarray(self._same[equal].all(axis=0)))

    def among_misspelt(self, names: list[int], equal: list[int]) -> Tally:
        """Of the pairs whose names are variants of each other, and not all equal."""
        return self._tally(
            self._with_like_names(names, equal) & ~self._same[names].all(axis=0)
        )

    def among_lone(self, names: list[int], equal: list[int]) -> tuple[Tally, Tally]:
        """Of the pairs with like names that no third profile joins: equal, and misspelt."""
        is_lone = self._with_like_names(names, equal)
        ends = np.array([self._sample.left[is_lone], self._sample.right[is_lone]])
        degrees = np.bincount(ends.ravel())[ends]
        is_lone[is_lone] = degrees.max(axis=0) == 1 + np.equal(*ends)
        is_equal = self._same[names].all(axis=0)
        return self._tally(is_lone & is_equal), self._tally(is_lone & ~is_equal)

    def _with_like_names(self, names: list[int], equal: list[int]) -> Mask:
        return np.asarray(
            self._is_close[names].all(axis=0) & self._same[equal].all(axis=0)
        )

    def _tally(self, is_chosen: Mask) -> Tally:
        pairs = np.flatnonzero(is_chosen)
        same, agreeing, compared = (
            each[:, pairs] @ self._sample.counts[pairs]
            for each in (self._same, self._agrees, self._compared)
        )
        seen, compared = self._compared[:, pairs].sum(axis=1), compared.clip(min=1)
        return Tally(seen, same / compared, agreeing / compared, self._chance)

    def is_noise(self, own: int, name: int) -> bool:
        """Whether an attribute differs in pairs that have a name, and much else, in common."""
        pairs = np.flatnonzero(self._same[name] & self._compared[own])
        same, compared = (
            each[:, pairs].sum(axis=1) for each in (self._same, self._compared)
        )
        is_shared = same > compared / 2
        is_shared[name] = False
        return bool(
            len(pairs) >= priors.PRIOR_PAIRS
            and self._agrees[own, pairs].mean() < priors.RARE_CHANCE
            and self._chance[is_shared].prod() < priors.RARE_CHANCE
        )
