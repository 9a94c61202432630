"""The limits that keep each class what it is. The likelihood cannot say which is the matches."""

from dataclasses import dataclass

import numpy as np

from onefold.attributes.base import PLACES
from onefold.comparing.comparison import AGREEING, Meaning
from onefold.matchers.learned import priors
from onefold.matchers.learned.comparisons.features import Feature
from onefold.matchers.learned.comparisons.outcomes import STEPS, Vectors
from onefold.matchers.learned.model.classes import Classes
from onefold.matchers.learned.model.parameters import (
    MATCHES,
    UNRELATED,
    Weights,
)
from onefold.matchers.learned.model.weighing import ruled_out
from onefold.primitives.arrays import Floats, Mask

# In place of 0, which has no logarithm.
NEVER = 1e-30


@dataclass(frozen=True)
class Limits:
    """The most that a class's share of each of an attribute's levels can be."""

    classes: Classes
    plenty: float = 1
    """From 0 for a table with hardly a plain duplicate, to 1 for one with many."""

    @classmethod
    def given(cls, classes: Classes, plain_duplicate_count: float) -> "Limits":
        share = plain_duplicate_count / classes.population.total + NEVER
        marks = np.log(priors.FEW_AND_MANY_DUPLICATES)
        return cls(classes, float(np.interp(np.log(share), marks, [0, 1])))

    def by_class(self, number: int, lookalike_odds: Floats) -> Floats:
        classes = self.classes
        limits = np.array([self.of_lookalikes(number, n) for n in classes.lookalikes])
        if classes.roles[number].is_identifying:
            # A class cannot loosen its tight limits by growing.
            per_record = lookalike_odds * classes.population.total / 2
            easing = (priors.LOOKALIKES_PER_RECORD / per_record).clip(max=1)
            limits *= np.where(limits < priors.TIGHT_LIMIT, easing[:, np.newaxis], 1)
        return np.vstack([self._of_matches(number), limits])

    def _of_matches(self, number: int) -> Floats:
        """Where rivals decide, the data may overrule all but how people's names are spelled."""
        classes = self.classes
        feature, role = classes.features[number], classes.roles[number]
        meaning = feature.comparison.levels_meaning
        limits = np.ones(len(feature.levels))
        loosest, is_loose = priors.LOOSE_DRIFT * feature.prior_m, ~meaning(*AGREEING)
        if not feature.kind.is_personal:
            is_apart = meaning(Meaning.APART, Meaning.RELATED, Meaning.DISTINCT)
            limits[:UNRELATED][is_apart[:UNRELATED]] = priors.MOST_APART
        is_name = role.is_identifying and not feature.kind.is_personal
        if classes.population.has_rivals:
            is_loose[UNRELATED] = False
            return np.where(
                is_loose & is_name & feature.is_person_name, loosest, limits
            )

        is_site = classes.site is not None and feature.kind.topic in PLACES
        is_far = meaning(Meaning.GRADED) & ~feature.outcomes.agrees[:-1:STEPS]
        leeway = priors.LEAST_LEEWAY + (1 - priors.LEAST_LEEWAY) * self.plenty
        limits = np.where(
            is_name & is_loose | is_site & is_far, leeway * loosest, limits
        )
        if classes.is_only_name(number):
            limits[UNRELATED] = leeway * priors.MOST_APART
        elif role.is_identifying or is_site:
            limits[UNRELATED] = leeway * priors.MOST_UNRELATED
        return limits

    def of_lookalikes(self, number: int, shared: int | None) -> Floats:
        classes = self.classes
        feature, role = classes.features[number], classes.roles[number]
        meaning = feature.comparison.levels_meaning
        limits = np.ones(len(feature.levels))
        if classes.is_own(number, shared):
            most = NEVER if classes.is_only_name(number) else priors.MOST_AGREEING
            # Ids that are given out in turn look like typos of each other.
            is_serial = feature.kind.has_edges and not role.is_identifying
            agrees = meaning(Meaning.SAME) if is_serial else meaning(*AGREEING)
            limits[agrees] = most * feature.prior_m[agrees]
            # One maker has many like titles. Like names in one place are seldom two things.
            is_maker = (
                shared is not None and not classes.features[shared].marks_an_entity
            )
            decay = priors.SIMILARITY_DECAY ** (self.plenty if is_maker else 1)
            rising = np.flatnonzero(meaning(Meaning.GRADED))[::-1]
            limits[rising] = decay ** np.arange(len(rising))
            if not is_maker:
                # As for the second step from the top, where such pairs would otherwise be.
                limits[meaning(Meaning.EXTENDED)] = decay ** (len(rising) - 2)
        elif number == shared and role.is_identifying and classes.distinguishing:
            limits[~meaning(*AGREEING)] = priors.IDENTIFYING_SHARE
        return limits


def are_plain_duplicates(classes: Classes, vectors: Vectors) -> Mask:
    """The pairs that are equal in what identifies them, and not at two places."""
    is_equal, differs = np.zeros((2, len(vectors)), np.bool_)
    for number, feature in enumerate(classes.features):
        own, theirs = feature.outcomes, vectors[:, number]
        if classes.roles[number].is_identifying:
            is_same = own.means(Meaning.SAME, Meaning.PROVES)
            is_equal |= is_same[theirs]
            differs |= (own.is_compared & ~is_same)[theirs]
        elif number == classes.site:
            differs |= (own.is_compared & ~own.agrees)[theirs]
    return is_equal & ~differs


def excluded(feature: Feature, weights: Weights) -> Mask:
    """By class, context and level: the pairs that a class does not learn from."""
    is_excluded = ruled_out(feature, weights)
    if weights.role.is_distinguishing:
        meaning = feature.comparison.levels_meaning
        is_near = meaning(Meaning.GRADED) & ~feature.outcomes.disagrees[:-1:STEPS]
        is_near &= not (feature.is_discrete or feature.is_worded)
        is_excluded[MATCHES] |= ~(meaning(*AGREEING) | is_near)
    return is_excluded
