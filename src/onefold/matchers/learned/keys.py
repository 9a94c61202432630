"""The blocking keys that a population offers."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from onefold.attributes.base import PLACES
from onefold.matchers.learned import priors
from onefold.matchers.learned.features import Feature
from onefold.matchers.learned.population import Population
from onefold.primitives import hashes
from onefold.primitives.arrays import NONE, Ints
from onefold.primitives.parallel import in_parallel
from onefold.primitives.sets import Sets

Parts = tuple[str, ...]


@dataclass(frozen=True)
class Part:
    """A part of a key, with each profile's hashes."""

    name: str
    features: tuple[Feature, ...]
    hashes: Sets

    def complements(self, other: "Part") -> bool:
        (ours,), (theirs,) = self.features, other.features
        are_places = ours.kind.topic in PLACES and theirs.kind.topic in PLACES
        has_exact = self.name == ours.name or other.name == theirs.name
        return has_exact and ours is not theirs and not are_places


@dataclass(frozen=True)
class Offer:
    """A key that a plan may use, or must."""

    parts: Parts
    attributes: frozenset[str]
    is_required: bool


class Keys:
    def __init__(self, population: Population) -> None:
        self._population = population
        by_feature = in_parallel(_parts_of, population.by_variety)
        parts = [part for parts in by_feature for part in parts]
        self._parts = {part.name: part for part in [*parts, *_any_order(population)]}
        self._groups = None
        if population.records.entity_type.group_key:
            self._groups = population.records.hash_groups()[
                population.profiles.examples
            ]

    @property
    def offers(self) -> list[Offer]:
        required = self._required()
        return [
            Offer(parts, frozenset(self._attributes_of(parts)), parts in required)
            for parts in dict.fromkeys([*required, *self._automatic()])
        ]

    def _required(self) -> list[Parts]:
        """The user's own keys, and the attributes whose equal values prove a match."""
        features = self._population.features
        unique = [(each.name,) for each in features if each.kind.attribute.unique]
        return [*self._population.matcher.blocking_keys, *unique]

    def _automatic(self) -> Iterator[Parts]:
        yield from ((name,) for name in self._parts)
        varied = {
            each.name
            for each in self._population.by_variety[: priors.COMBINED_ATTRIBUTES]
        }
        combinable = sorted(
            (part for part in self._parts.values() if len(part.features) == 1),
            key=lambda part: part.features[0].name,
        )
        for one, other in combinations(combinable, 2):
            if self._attributes_of(
                (one.name, other.name)
            ) <= varied and one.complements(other):
                yield one.name, other.name

    def _attributes_of(self, parts: Parts) -> set[str]:
        return {each.name for name in parts for each in self._parts[name].features}

    def entries(self, parts: Parts) -> tuple[Ints, Ints]:
        """An entry for each profile in each of its blocks: the profile, and a hash."""
        columns = [self._parts[name].hashes for name in parts]
        members = np.flatnonzero(
            np.logical_and.reduce([each.is_present for each in columns])
        )
        keys = (
            np.zeros(len(members), np.int64)
            if self._groups is None
            else self._groups[members]
        )
        for column in columns:
            if column.is_scalar:
                keys = keys * hashes.ODD + column.first[members]
            else:
                places, entries = column.entries(members)
                members = members[places]
                keys = keys[places] * hashes.ODD + column.codes[entries]
        return members, keys & (hashes.LIMIT - 1)


def _parts_of(feature: Feature) -> list[Part]:
    column, comparison = feature.column, feature.comparison
    exact = column.mapped(comparison.forms)
    looser = [
        Part(f"{name}({feature.name})", (feature,), column.through(key))
        for name, key in comparison.keys().items()
    ]
    return [Part(feature.name, (feature,), exact), *looser]


def _any_order(population: Population) -> list[Part]:
    """The given and family name, whichever field each is in."""
    if not population.comparer.name_parts:
        return []
    features, (given, family) = zip(*population.comparer.name_parts, strict=True)
    has_both = (given != NONE) & (family != NONE)
    keys = np.where(has_both, hashes.of_numbers(given + family), NONE)
    name = f"any_order({', '.join(each.name for each in features)})"
    return [Part(name, features, Sets(keys))]
