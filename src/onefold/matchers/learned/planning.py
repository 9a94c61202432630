"""Choosing the blocking keys, by trying them on the pairs of a few thousand profiles."""

from dataclasses import dataclass, replace

import numpy as np

from onefold.matchers.learned.blocking import Blocks
from onefold.matchers.learned.cases import Context
from onefold.matchers.learned.fit import Key, Model
from onefold.matchers.learned.keys import Keys, Parts
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.sample import Anchors
from onefold.primitives.arrays import (
    Floats,
    Ints,
    Mask,
    distinct,
    is_in_sorted,
    join_ints,
)
from onefold.primitives.parallel import in_parallel

PAIRS_PER_PROFILE = 10
# So many pairs cost little, and are compared whatever they yield.
PAIRS_AT_ANY_SIZE = 600_000
LARGEST_BLOCK = 40
# Sorting this many profiles by a key costs as much as comparing one pair.
PROFILES_PER_PAIR = 10
# Beyond the free pairs, a key must find a new match in this many pairs.
PAIRS_PER_MATCH = 500
# The plan must also find the duplicates that come after the fit, even if there are none
# yet. So it plans for a duplicate of this share of the profiles.
IMAGINED_SHARE = 0.1
SIEVE_BITS = 20


def pair_budget(population: Population) -> int:
    return PAIRS_PER_PROFILE * len(population) + PAIRS_AT_ANY_SIZE


@dataclass(frozen=True)
class Trial:
    """A key, the anchors' pairs by it, and the anchors that it has in a whole block."""

    key: Key
    pairs: Ints
    reached: Ints


class Planner:
    def __init__(self, population: Population, keys: Keys, anchors: Anchors) -> None:
        self._population, self._keys, self._anchors = population, keys, anchors
        self.cap = max(LARGEST_BLOCK, PAIRS_AT_ANY_SIZE // max(len(population), 1))
        offered = dict.fromkeys([*keys.required, *keys.automatic()])
        self._trials = sorted(
            in_parallel(self._try, offered),
            key=lambda trial: (
                trial.key.parts not in keys.required,
                trial.key.pair_count,
            ),
        )
        self.candidates = self._fill_budget()

    @property
    def affordable_keys(self) -> list[Key]:
        return [trial.key for trial in self._trials]

    def worthwhile_keys(self, model: Model, worth: Floats) -> list[Key]:
        """Take the key that finds most for its cost, until none finds enough.

        `worth` has an entry for each of the candidates.
        """
        anchors, size = self._anchors, len(self._population)
        if len(self.candidates) / anchors.pair_share <= PAIRS_AT_ANY_SIZE:
            return self.affordable_keys
        imagined = np.full(len(anchors.profiles), IMAGINED_SHARE / anchors.share)
        costs = np.append(np.full(len(worth), 1 / anchors.pair_share), imagined * 0)
        worth, unfound = np.append(worth, imagined), self._finds(model)

        def cost(parts: Parts) -> float:
            return float(costs[unfound[parts]].sum() + size / PROFILES_PER_PAIR)

        def merit(parts: Parts) -> float:
            is_required = parts in self._keys.required
            return np.inf if is_required else worth[unfound[parts]].sum() / cost(parts)

        chosen, spent, is_found = {}, 0.0, np.zeros(len(worth), np.bool_)
        while unfound:
            best = max(unfound, key=merit)
            spent += cost(best)
            if merit(best) < 1 / PAIRS_PER_MATCH and spent > PAIRS_AT_ANY_SIZE:
                break
            chosen[best] = round(costs[unfound[best]].sum())
            is_found[unfound.pop(best)] = True
            unfound = {
                parts: found[~is_found[found]] for parts, found in unfound.items()
            }
        return [
            replace(
                key,
                is_used=key.parts in chosen,
                new_pair_count=chosen.get(key.parts, 0),
            )
            for key in self.affordable_keys
        ]

    def _try(self, parts: Parts) -> Trial:
        anchors, blocks = self._anchors, self._anchors_blocks(parts)
        entries = np.flatnonzero(anchors.is_anchor[blocks.members.codes])
        held, stands_for = blocks.holding(entries), np.zeros(len(blocks.members))
        stands_for[held] = 1 / (1 - (1 - anchors.share) ** blocks.members.counts[held])
        key = blocks.counted(Key(parts), stands_for)
        reached = blocks.members.codes[entries[~blocks.is_capped[held]]]
        # A key's pairs are partly known from others, so one that is somewhat over may fit.
        may_fit = key.pair_count <= 2 * pair_budget(self._population)
        if not may_fit and parts not in self._keys.required:
            entries = entries[:0]
        return Trial(key, distinct(blocks.pairs_of(entries)), distinct(reached))

    def _anchors_blocks(self, parts: Parts) -> Blocks:
        """The blocks that hold an anchor, and the few others that pass for such."""
        members, keys = self._keys.entries(parts)
        holes, sieve = keys >> (63 - SIEVE_BITS), np.zeros(1 << SIEVE_BITS, np.bool_)
        sieve[holes[self._anchors.is_anchor[members]]] = True
        passed = np.flatnonzero(sieve[holes])
        return Blocks.of(self._population, members[passed], keys[passed], self.cap)

    def _fill_budget(self) -> Ints:
        """Mark the keys as used while the budget lasts, and give the anchors' pairs.

        Those with the fewest pairs come first: the true pairs are limited, so a key
        with few pairs wastes few.
        """
        found, scale = join_ints([]), 1 / self._anchors.pair_share
        for number, trial in enumerate(self._trials):
            key, room = trial.key, pair_budget(self._population) - scale * len(found)
            is_required = key.parts in self._keys.required
            if is_required or key.pair_count <= 2 * room:
                new = trial.pairs[~is_in_sorted(trial.pairs, found)]
                if is_required or scale * len(new) <= room:
                    found = np.sort(np.append(found, new), kind="stable")
                    used = replace(
                        key, is_used=True, new_pair_count=round(scale * len(new))
                    )
                    self._trials[number] = replace(trial, key=used)
        return found

    def _finds(self, model: Model) -> dict[Parts, Ints]:
        """What each key finds, as places among the candidates and then the anchors.

        An anchor's place stands for an imagined duplicate of it, whose values are
        missing or wrong as often as the model says.
        """
        population, anchors = self._population, self._anchors.profiles
        generator = np.random.default_rng(0)
        agrees: dict[str, Mask] = {
            feature.name: generator.random(len(anchors))
            < weights.m[Context.ALONE, 0] * feature.frequencies.filled / len(population)
            for feature, weights in zip(population.features, model.weights, strict=True)
        }

        def finds(trial: Trial) -> Ints:
            imagined = np.searchsorted(anchors, trial.reached)
            for name in self._keys.attributes_of(trial.key.parts):
                imagined = imagined[agrees[name][imagined]]
            real = np.searchsorted(self.candidates, trial.pairs)
            return np.append(real, len(self.candidates) + imagined)

        return {
            each.key.parts: finds(each) for each in self._trials if each.key.is_used
        }
