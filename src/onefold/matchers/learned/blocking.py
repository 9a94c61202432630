"""Candidate pairs, from keys chosen under a budget that is linear in the data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.arrays import (
    NONE,
    Ints,
    as_ints,
    distinct,
    encode_complete_rows,
    encode_rows,
    is_in_sorted,
    join_ints,
    pair_count,
    pairs_within,
)
from onefold.attributes.base import PLACES
from onefold.column import Column
from onefold.matchers.learned.features import Feature
from onefold.matchers.learned.fit import Key
from onefold.matchers.learned.population import Population
from onefold.parallel import in_parallel

PAIRS_PER_PROFILE = 10
PAIRS_AT_ANY_SIZE = 600_000
# In a larger block, each profile meets only its next neighbours in sorted order.
LARGEST_BLOCK = 40
NEIGHBOURS = 2
# Keys are combined two at a time, from the attributes with the most distinct values.
COMBINED_ATTRIBUTES = 8

Parts = tuple[str, ...]


def pair_budget(population: Population) -> int:
    return PAIRS_PER_PROFILE * len(population) + PAIRS_AT_ANY_SIZE


@dataclass(frozen=True)
class Part:
    """A key of one attribute, with a row of its column for each profile."""

    feature: Feature | None
    column: Column
    is_exact: bool

    def crowded(self, cap: int) -> Column:
        """Only the values that too many profiles hold to be compared on them alone."""
        codes = self.column.codes
        return self.column.keep(np.bincount(codes)[codes] > cap)


class Blocker:
    def __init__(self, population: Population) -> None:
        self._population = population
        self._own_keys = population.matcher.blocking_keys
        self._cap = max(LARGEST_BLOCK, PAIRS_AT_ANY_SIZE // max(len(population), 1))
        self._parts = {
            name: part
            for parts in in_parallel(_parts_of, population.features)
            for name, part in parts.items()
        } | _swapped_names(population)
        self._crowded = {
            name: part.crowded(self._cap) for name, part in self._parts.items()
        }

    def plan(self) -> tuple[list[Key], Ints]:
        """The keys with their counts, and the packed pairs of those that are used.

        Keys are taken while the budget lasts, those with the fewest pairs first: the
        true pairs are limited, so a key with few pairs wastes few.
        """
        unique = [f.name for f in self._population.features if f.kind.attribute.unique]
        required = [*self._own_keys, *((name,) for name in unique)]
        keys = list(
            in_parallel(self._survey, dict.fromkeys([*required, *self._automatic()]))
        )
        keys.sort(key=lambda key: (key.parts not in required, key.pair_count))
        planned, found, room = [], join_ints([]), pair_budget(self._population)
        for key in keys:
            if key.pair_count and (key.parts in required or key.pair_count <= 2 * room):
                pairs = distinct(self._pairs(key.parts))
                new = pairs[~is_in_sorted(pairs, found)]
                if key.parts in required or len(new) <= room:
                    found, room = (
                        np.sort(np.append(found, new), kind="stable"),
                        room - len(new),
                    )
                    key = replace(key, is_used=True, new_pair_count=len(new))
            planned.append(key)
        return planned, found

    def candidates(self, keys: list[Key]) -> Ints:
        """The packed pairs of a plan's keys."""
        used = [key.parts for key in keys if key.is_used]
        return distinct(join_ints(in_parallel(self._pairs, used)))

    def _automatic(self) -> Iterator[Parts]:
        yield from ((name,) for name in self._parts)
        features = sorted(self._population.features, key=lambda f: -len(f.forms.values))
        chosen = {feature.name for feature in features[:COMBINED_ATTRIBUTES]}
        crowded = [
            (name, part, part.feature)
            for name, part in self._parts.items()
            if part.feature
            and part.feature.name in chosen
            and len(self._crowded[name].codes)
        ]
        for (name, part, feature), (other_name, other_part, other) in combinations(
            crowded, 2
        ):
            repeats = feature is other or {feature.kind.topic, other.kind.topic} <= {
                *PLACES
            }
            if not repeats and (part.is_exact or other_part.is_exact):
                yield name, other_name

    def _blocks(self, parts: Parts) -> tuple[Ints, Ints]:
        """An entry for each profile in each of its blocks: the profile and the block."""
        is_refinement = len(parts) > 1 and parts not in self._own_keys
        columns = [
            self._crowded[name] if is_refinement else self._parts[name].column
            for name in parts
        ]
        members, codes = columns[0].owners, [columns[0].codes]
        for column in columns[1:]:
            places, entries = column.entries(members)
            members, codes = (
                members[places],
                [*(each[places] for each in codes), column.codes[entries]],
            )
        return members, encode_rows(self._population.groups[members], *codes)

    def _survey(self, parts: Parts) -> Key:
        members, blocks = self._blocks(parts)
        sizes = np.bincount(blocks)
        is_capped = sizes > self._cap
        return Key(
            parts,
            is_used=False,
            pair_count=int(
                pair_count(sizes[~is_capped]).sum()
                + NEIGHBOURS * sizes[is_capped].sum()
            ),
            new_pair_count=0,
            capped_block_count=int(is_capped.sum()),
            largest_block_size=int(sizes.max(initial=0)),
            largest_block_record_id=self._record_id(members[sizes[blocks].argmax()])
            if len(members)
            else None,
        )

    def _record_id(self, profile: int) -> str:
        population = self._population
        return str(
            population.records.ids[population.profiles.examples[profile]].as_py()
        )

    def _pairs(self, parts: Parts) -> Ints:
        members, blocks = self._blocks(parts)
        sizes = np.bincount(blocks)[blocks]
        is_whole, is_capped = (sizes > 1) & (sizes <= self._cap), sizes > self._cap
        left, right = (
            members[is_whole][side] for side in pairs_within(blocks[is_whole])
        )
        pairs = [self._population.pack(left, right)]
        if is_capped.any():
            members, blocks = members[is_capped], blocks[is_capped]
            order = np.argsort(blocks * len(self._population) + self._ranks[members])
            members, blocks = members[order], blocks[order]
            for gap in range(1, NEIGHBOURS + 1):
                is_inside = blocks[gap:] == blocks[:-gap]
                pairs.append(
                    self._population.pack(
                        members[gap:][is_inside], members[:-gap][is_inside]
                    )
                )
        return join_ints(pairs)

    @cached_property
    def _ranks(self) -> Ints:
        """Each profile's place when sorted by its values, the most varied first."""
        features = sorted(self._population.features, key=lambda f: len(f.forms.values))
        places = [
            np.append(as_ints(pc.rank(feature.comparison.text)), NONE)[
                feature.column.first
            ]
            for feature in features[-3:]
        ]
        return np.argsort(np.lexsort(places))


def _parts_of(feature: Feature) -> dict[str, Part]:
    looser = {
        f"{name}({feature.name})": Part(
            feature, feature.column.through(key), is_exact=False
        )
        for name, key in feature.comparison.keys().items()
    }
    return {feature.name: Part(feature, feature.forms, is_exact=True), **looser}


def _swapped_names(population: Population) -> dict[str, Part]:
    """A key of the given and the family name in either order."""
    names = population.comparer.name_parts
    if not names:
        return {}
    codes = encode_complete_rows(*np.sort(list(names.values()), axis=0))
    labels = pa.nulls(len(codes), pa.string())
    column = Column.from_entries(labels, np.arange(len(codes)), codes, len(codes))
    return {f"any_order({', '.join(names)})": Part(None, column, is_exact=False)}
