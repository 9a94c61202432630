"""Candidate pairs, from keys chosen under a budget that is linear in the data."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from onefold.arrays import (
    Ints,
    distinct,
    is_in_sorted,
    join_ints,
    pair_count,
    pairs_within,
)
from onefold.matchers.learned.fit import Key
from onefold.matchers.learned.keys import Keys, Parts
from onefold.matchers.learned.population import Population
from onefold.parallel import in_parallel

PAIRS_PER_PROFILE = 10
PAIRS_AT_ANY_SIZE = 600_000
# In a larger block, each profile meets only its next neighbours in sorted order.
LARGEST_BLOCK = 40
NEIGHBOURS = 2
SORTING_ATTRIBUTES = 3


def pair_budget(population: Population) -> int:
    return PAIRS_PER_PROFILE * len(population) + PAIRS_AT_ANY_SIZE


class Blocker:
    def __init__(self, population: Population) -> None:
        self._population = population
        self._keys = Keys(population)
        self._cap = max(LARGEST_BLOCK, PAIRS_AT_ANY_SIZE // max(len(population), 1))

    def plan(self) -> tuple[list[Key], Ints]:
        """The keys with their counts, and the packed pairs of those that are used.

        Keys are taken while the budget lasts, those with the fewest pairs first: the
        true pairs are limited, so a key with few pairs wastes few.
        """
        required = self._keys.required
        offered = dict.fromkeys([*required, *self._keys.automatic()])
        keys = sorted(
            in_parallel(self._survey, offered),
            key=lambda key: (key.parts not in required, key.pair_count),
        )
        found = join_ints([])
        for number, key in enumerate(keys):
            room = pair_budget(self._population) - len(found)
            # A key's pairs are partly known already, so one that is somewhat over may fit.
            if key.parts in required or 0 < key.pair_count <= 2 * room:
                pairs = distinct(self._pairs(key.parts))
                new = pairs[~is_in_sorted(pairs, found)]
                if key.parts in required or len(new) <= room:
                    found = np.sort(np.append(found, new), kind="stable")
                    keys[number] = replace(key, is_used=True, new_pair_count=len(new))
        return keys, found

    def candidates(self, keys: list[Key]) -> Ints:
        """The packed pairs of a plan's keys."""
        required = self._keys.required
        adding = [key.parts for key in keys if key.new_pair_count]
        return distinct(join_ints(in_parallel(self._pairs, {*required, *adding})))

    def _survey(self, parts: Parts) -> Key:
        members, blocks = self._keys.blocks(parts)
        sizes = np.bincount(blocks)
        is_capped = sizes > self._cap
        pairs = np.where(is_capped, NEIGHBOURS * sizes, pair_count(sizes))
        example = None
        if len(members):
            example = self._population.record_id(members[sizes[blocks].argmax()])
        return Key(
            parts,
            is_used=False,
            pair_count=int(pairs.sum()),
            new_pair_count=0,
            capped_block_count=int(is_capped.sum()),
            largest_block_size=int(sizes.max(initial=0)),
            largest_block_record_id=example,
        )

    def _pairs(self, parts: Parts) -> Ints:
        members, blocks = self._keys.blocks(parts)
        sizes = np.bincount(blocks)[blocks]
        is_whole, is_capped = (sizes > 1) & (sizes <= self._cap), sizes > self._cap
        left, right = pairs_within(blocks[is_whole])
        whole = self._population.pack(members[is_whole][left], members[is_whole][right])
        return np.append(whole, self._neighbours(members[is_capped], blocks[is_capped]))

    def _neighbours(self, members: Ints, blocks: Ints) -> Ints:
        order = np.argsort(blocks * len(self._population) + self._ranks[members])
        members, blocks = members[order], blocks[order]
        pairs = []
        for gap in range(1, NEIGHBOURS + 1):
            inside = np.flatnonzero(blocks[gap:] == blocks[:-gap])
            pairs.append(self._population.pack(members[inside], members[inside + gap]))
        return join_ints(pairs)

    @cached_property
    def _ranks(self) -> Ints:
        """Each profile's place when sorted by its values, the most varied first."""
        features = self._population.by_variety[:SORTING_ATTRIBUTES]
        return np.argsort(np.lexsort([each.ranks for each in reversed(features)]))
