"""The comparison of pairs on every attribute, with what links the attributes."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np
import pyarrow as pa

from onefold.arrays import NONE, Floats, Ints, Mask, encode, encode_rows
from onefold.attributes.base import Topic
from onefold.attributes.name_parts import FamilyNames, GivenNames
from onefold.comparing.comparison import Meaning
from onefold.matchers.learned.features import Feature

# A graded level counts as agreement when it is this many times likelier in a match.
AGREEING_RATIO = 30


class Context(IntEnum):
    """How the attributes that imply this one compare: a town's postcode, say.

    Weighing a level within its context keeps one fact from counting twice, be it a
    shared home or a move.
    """

    ALONE = 0
    AFTER_AGREEMENT = 1
    AFTER_DISAGREEMENT = 2


@dataclass(frozen=True)
class Observed:
    """One attribute's level, holders and context for each of some pairs."""

    feature: Feature
    grades: Floats
    holders: Ints
    contexts: Ints

    @cached_property
    def is_present(self) -> Mask:
        return np.asarray(self.grades != NONE)

    @cached_property
    def levels(self) -> Ints:
        return self.grades.round().astype(np.int64)

    @property
    def cells(self) -> Ints:
        """A number for each pair's context and level, or NONE if a value is missing."""
        cells = self.contexts * len(self.feature.levels) + self.levels
        return np.where(self.is_present, cells, NONE)

    @property
    def pattern(self) -> Ints:
        """A code shared by pairs that weigh the same, or very nearly."""
        rarity = (4 * np.log2(self.holders) * self.means(Meaning.SAME)).astype(np.int64)
        return encode_rows(
            (8 * self.grades + 8).round().astype(np.int64), self.contexts, rarity
        )

    def take(self, pairs: Ints) -> "Observed":
        return Observed(
            self.feature, self.grades[pairs], self.holders[pairs], self.contexts[pairs]
        )

    def means(self, *meanings: Meaning) -> Mask:
        flags = self.feature.comparison.levels_meaning(*meanings)
        return np.asarray(flags[self.levels] & self.is_present)

    @property
    def is_near(self) -> Mask:
        return self.is_present & (self.levels < len(self.feature.levels) - 1)

    @property
    def agrees(self) -> Mask:
        is_strong = [
            level.m > AGREEING_RATIO * level.u for level in self.feature.levels
        ]
        is_close_grade = self.means(Meaning.GRADED) & np.array(is_strong)[self.levels]
        return np.asarray(self.means(Meaning.SAME, Meaning.CLOSE) | is_close_grade)


class Comparer:
    def __init__(self, features: list[Feature]) -> None:
        self.features = features

    def observe(self, left: Ints, right: Ints) -> list[Observed]:
        alone = np.zeros(len(left), np.int64)
        seen = {
            feature.name: Observed(feature, *feature.compare(left, right), alone)
            for feature in self.features
        }
        seen |= self._swapped_names(seen, left, right)
        return [
            replace(each, contexts=self._contexts(each, seen)) for each in seen.values()
        ]

    def anchors(self, feature: Feature) -> list[Feature]:
        """The features that give this one its context."""
        places = [each for each in self.features if each.kind.topic is Topic.PLACE]
        places.sort(key=lambda place: (len(place.forms.values), place.name))
        match feature.kind.topic:
            case Topic.FROM_NAME:
                return [each for each in self.features if each.kind.topic is Topic.NAME]
            case Topic.PLACE:
                return places[: [each.name for each in places].index(feature.name)]
            case Topic.WIDER_PLACE:
                return places
        return []

    def _contexts(self, observed: Observed, seen: dict[str, Observed]) -> Ints:
        anchors = [seen[anchor.name] for anchor in self.anchors(observed.feature)]
        if not anchors:
            return observed.contexts
        present = np.sum([anchor.is_present for anchor in anchors], axis=0)
        # Even one district or street implies a town.
        is_wide = observed.feature.kind.topic is Topic.WIDER_PLACE
        agreeing = np.sum(
            [each.is_near if is_wide else each.agrees for each in anchors], 0
        )
        return np.select(
            [present == 0, agreeing > 0],
            [Context.ALONE, Context.AFTER_AGREEMENT],
            Context.AFTER_DISAGREEMENT,
        )

    @cached_property
    def name_parts(self) -> dict[str, Ints]:
        """Each profile's given and family name in one vocabulary, if there are both."""
        by_type = {type(each.comparison): each for each in reversed(self.features)}
        if GivenNames not in by_type or FamilyNames not in by_type:
            return {}
        parts = by_type[GivenNames], by_type[FamilyNames]
        shared = encode(pa.concat_arrays([part.comparison.text for part in parts]))
        vocabularies = np.split(shared, [len(parts[0].column.values)])
        return {
            part.name: np.append(vocabulary, NONE)[part.column.first]
            for part, vocabulary in zip(parts, vocabularies, strict=True)
        }

    def _swapped_names(
        self, seen: dict[str, Observed], left: Ints, right: Ints
    ) -> dict[str, Observed]:
        """Names found in each other's field are swapped.

        Where only one is found, it counts once, and the other field says nothing.
        """
        if not self.name_parts:
            return {}
        given, family = self.name_parts.values()
        crossings = sum(
            (given[ours] == family[theirs]) & (given[ours] != NONE)
            for ours, theirs in ((left, right), (right, left))
        )
        parts = [seen[name] for name in self.name_parts]
        is_settled = np.any(
            [part.agrees | part.means(Meaning.CONTRADICTS) for part in parts], 0
        )
        swapped = {}
        for needed, part in zip((2, 1), parts, strict=True):
            level = part.feature.comparison.number_of("swapped")
            grades = np.where(crossings >= needed, level, NONE)
            grades = np.where(~is_settled & (crossings > 0), grades, part.grades)
            swapped[part.feature.name] = replace(part, grades=grades)
        return swapped
