"""Blocking keys: one key part, or two together."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyarrow as pa

from onefold.attributes import type_of
from onefold.attributes.base import PLACES
from onefold.matchers.learned import priors
from onefold.matchers.learned.values.key_parts import KeyPart
from onefold.matchers.learned.values.profiles import Profiles
from onefold.primitives import hashes
from onefold.primitives.arrays import PAIR_BITS, Ints, as_mask, distinct, unpacked
from onefold.primitives.sets import Sets
from onefold.primitives.tables import lists_as_sets

Parts = tuple[str, ...]


@dataclass(frozen=True)
class Key:
    """A blocking key, named by its parts, and what it gives."""

    parts: Parts
    is_used: bool = False
    pair_count: int = 0
    new_pair_count: int = 0
    capped_block_count: int = 0
    largest_block_size: int = 0
    largest_block_record_id: str | None = None


@dataclass(frozen=True)
class Offer:
    """A key that a plan may use, or must."""

    parts: Parts
    attributes: frozenset[str]
    is_required: bool


def offers_of(profiles: Profiles, varieties: Mapping[str, int]) -> list[Offer]:
    """The user's keys and the `unique` attributes, whose equal values prove a match, are required."""
    attributes, matcher = profiles.entity_type.attributes, profiles.matcher
    varied = sorted(matcher.attributes, key=lambda name: (-varieties[name], name))
    parts = {part.name: part for part in profiles.part_columns}
    combinable = [
        part
        for part in parts.values()
        if len(part.attributes) == 1
        and part.attributes[0] in varied[: priors.COMBINED_ATTRIBUTES]
    ]

    def complement(one: KeyPart, other: KeyPart) -> bool:
        (ours,), (theirs,) = one.attributes, other.attributes
        are_places = all(type_of(attributes[n]).topic in PLACES for n in (ours, theirs))
        has_exact = one.name == ours or other.name == theirs
        are_measures = all(
            type_of(attributes[name]).compared_as != "string" for name in (ours, theirs)
        )
        return (has_exact or are_measures) and ours != theirs and not are_places

    unique = [(name,) for name in sorted(varied) if attributes[name].unique]
    required = [*matcher.blocking_keys, *unique]
    single = [(name,) for name in parts]
    double = [
        (a.name, b.name) for a, b in combinations(combinable, 2) if complement(a, b)
    ]
    return [
        Offer(
            names,
            frozenset(each for name in names for each in parts[name].attributes),
            names in required,
        )
        for names in dict.fromkeys([*required, *single, *double])
    ]


class KeyedRows:
    """The examples among some members, and the blocks that they are in."""

    def __init__(
        self, members: pa.Table, part_columns: Mapping[KeyPart, str], keys: list[Parts]
    ) -> None:
        used = {name for parts in keys for name in parts}
        self._keys, self._groups = keys, members["group_hash"].to_numpy()
        self._is_example = as_mask(members["is_example"])
        self._parts = {
            part.name: _without_repeats(lists_as_sets(members[column]))
            for part, column in part_columns.items()
            if part.name in used
        }

    def entries(self, key_number: int) -> tuple[Ints, Ints]:
        """An entry for each row in each of its blocks: the row, and a hash."""
        own = [self._parts[name] for name in self._keys[key_number]]
        rows = np.flatnonzero(
            np.logical_and.reduce(
                [self._is_example, *(each.is_present for each in own)]
            )
        )
        blocks = self._groups[rows] + key_number
        for part in own:
            if part.is_scalar:
                blocks = blocks * hashes.ODD + part.first[rows]
            else:
                places, entries = part.entries(rows)
                rows = rows[places]
                blocks = blocks[places] * hashes.ODD + part.codes[entries]
        return rows, blocks & (hashes.LIMIT - 1)


def _without_repeats(part: Sets) -> Sets:
    if part.is_scalar:
        return Sets(part.first)
    known = distinct(part.codes)
    ranks = hashes.Index(known).positions(part.codes)
    rows, ranks = unpacked(distinct(part.owners << PAIR_BITS | ranks))
    return Sets(known[ranks], np.searchsorted(rows, np.arange(len(part) + 1)))
