"""The blocking keys that a population offers, and the blocks of each."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyarrow as pa

from onefold.arrays import Ints, encode_complete_rows, encode_rows
from onefold.attributes.base import PLACES
from onefold.column import Column
from onefold.matchers.learned.features import Feature
from onefold.matchers.learned.population import Population
from onefold.parallel import in_parallel

# Keys are combined two at a time, from the attributes with the most distinct values.
COMBINED_ATTRIBUTES = 8
# A value with no more holders than this needs no second key to narrow it.
FEW_HOLDERS = 4

Parts = tuple[str, ...]


@dataclass(frozen=True)
class Part:
    """A key of one attribute, with a row of its column for each profile."""

    name: str
    feature: Feature
    column: Column

    @property
    def is_exact(self) -> bool:
        return self.name == self.feature.name

    def complements(self, other: "Part") -> bool:
        topics = self.feature.kind.topic, other.feature.kind.topic
        repeats = self.feature is other.feature or all(t in PLACES for t in topics)
        return not repeats and (self.is_exact or other.is_exact)


class Keys:
    def __init__(self, population: Population) -> None:
        self._population = population
        self._parts = [
            part
            for parts in in_parallel(_parts_of, population.features)
            for part in parts
        ]
        self._columns = {part.name: part.column for part in self._parts}
        self._columns |= _names_in_any_order(population)
        self._common = {part.name: _common_values(part.column) for part in self._parts}

    @property
    def required(self) -> list[Parts]:
        """The user's own keys, and the attributes whose equal values prove a match."""
        features = self._population.features
        unique = [(each.name,) for each in features if each.kind.attribute.unique]
        return [*self._population.matcher.blocking_keys, *unique]

    def automatic(self) -> Iterator[Parts]:
        yield from ((name,) for name in self._columns)
        varied = self._population.by_variety[:COMBINED_ATTRIBUTES]
        names = {feature.name for feature in varied}
        combinable = [
            part
            for part in self._parts
            if part.feature.name in names and len(self._common[part.name].codes)
        ]
        for one, other in combinations(combinable, 2):
            if one.complements(other):
                yield one.name, other.name

    def blocks(self, parts: Parts) -> tuple[Ints, Ints]:
        """An entry for each profile in each of its blocks: the profile and the block."""
        is_narrowing = len(parts) > 1 and parts not in self.required
        columns = self._common if is_narrowing else self._columns
        first, *others = (columns[name] for name in parts)
        members, codes = first.owners, [first.codes]
        for column in others:
            places, entries = column.entries(members)
            members = members[places]
            codes = [*(each[places] for each in codes), column.codes[entries]]
        return members, encode_rows(self._population.groups[members], *codes)


def _parts_of(feature: Feature) -> list[Part]:
    looser = [
        Part(f"{name}({feature.name})", feature, feature.column.through(key))
        for name, key in feature.comparison.keys().items()
    ]
    return [Part(feature.name, feature, feature.forms), *looser]


def _common_values(column: Column) -> Column:
    return column.keep(np.bincount(column.codes)[column.codes] > FEW_HOLDERS)


def _names_in_any_order(population: Population) -> dict[str, Column]:
    names = population.comparer.name_parts
    if not names:
        return {}
    codes = encode_complete_rows(*np.sort(list(names.values()), axis=0))
    size = len(codes)
    column = Column.from_entries(pa.nulls(size), np.arange(size), codes, size)
    return {f"any_order({', '.join(names)})": column}
