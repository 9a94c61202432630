"""Scoring the candidates, and the pairs that their matches bring into question."""

from dataclasses import dataclass, replace

import numpy as np

from onefold.arrays import (
    Ints,
    Mask,
    distinct,
    is_in_sorted,
    join_ints,
    offsets_of,
    order_by,
    pair_count,
    pairs_within,
    slices,
)
from onefold.graph import closure
from onefold.matchers.learned.blocking import pair_budget
from onefold.matchers.learned.fit import Model
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.rivals import Rivals
from onefold.matchers.learned.scored import DECISIONS, Scored
from onefold.matchers.learned.weighing import Weighing
from onefold.parallel import in_parallel
from onefold.progress import tracked

PAIRS_PER_BATCH = 200_000
RIVAL_ROUNDS = 30
DETOURS = 4
# Below this, a pair is no rival to any other.
NEGLIGIBLE_BITS = -12


@dataclass(frozen=True)
class Scorer:
    population: Population
    model: Model

    def score(self, candidates: Ints) -> Scored:
        """The pairs that matter: the likely, the related, and all inside a chain.

        A chain of matches implies that its ends match too. Comparing them gives the
        resolver the evidence against that it needs to cut a bad chain.
        """
        population = self.population
        first = self._weigh(np.append(candidates, population.loops), keep_all=False)
        matches = self._matches(self._with_rivals(first))
        chains = closure(len(population), matches.left, matches.right)
        is_inside = np.equal(*(chains[side] for side in population.unpack(candidates)))
        implied = distinct(
            np.append(self._implied(matches, chains), candidates[is_inside])
        )
        is_known = is_in_sorted(
            implied, np.sort(population.pack(first.left, first.right))
        )
        second = self._weigh(implied[~is_known], keep_all=True)
        scored = self._with_rivals(Scored.concatenate([first, second]))

        matches = self._matches(scored)
        chains = closure(len(population), matches.left, matches.right)
        is_inside = (chains[scored.left] == chains[scored.right]) & (
            scored.left != scored.right
        )
        return scored[self._is_notable(scored) | is_inside]

    def _matches(self, scored: Scored) -> Scored:
        return scored[scored.bits >= self.model.decision_bits]

    def _is_notable(self, scored: Scored) -> Mask:
        decisions = scored.decisions(self.model.decision_bits)
        return np.asarray(
            (decisions != DECISIONS.index("NO_MATCH")) | scored.looks_related
        )

    def _weigh(self, packed: Ints, keep_all: bool) -> Scored:
        def weigh(batch: slice) -> Scored:
            left, right = self.population.unpack(packed[batch])
            observed = self.population.comparer.observe(left, right)
            pool_pairs = self.population.pool_pairs(left, right)
            scored = Scored.of(left, right, Weighing(self.model, observed, pool_pairs))
            if keep_all:
                return scored
            return scored[(scored.bits >= NEGLIGIBLE_BITS) | self._is_notable(scored)]

        batches = list(slices(max(len(packed), 1), PAIRS_PER_BATCH))
        weighed = tracked(
            in_parallel(weigh, batches), len(batches), self.population.title
        )
        return Scored.concatenate(list(weighed))

    def _with_rivals(self, scored: Scored) -> Scored:
        rivals = Rivals(self.population, scored.left, scored.right)
        return replace(
            scored, rivals_bits=rivals.bits(scored.unopposed_bits, RIVAL_ROUNDS)
        )

    def _implied(self, matches: Scored, chains: Ints) -> Ints:
        """Every pair in the smaller chains, while the budget lasts.

        In the larger ones, each match is paired with a few of its partner's others.
        """
        pack, sizes = self.population.pack, np.bincount(chains, minlength=len(chains))
        size_counts = np.bincount(sizes)
        costs = np.cumsum(size_counts * pair_count(np.arange(len(size_counts))))
        is_whole = costs[sizes[chains]] <= pair_budget(self.population)
        members = np.flatnonzero(is_whole & (sizes[chains] > 2))
        whole = pack(*(members[side] for side in pairs_within(chains[members])))

        rest = matches[~is_whole[matches.left]]
        middles, ends = (
            np.append(rest.left, rest.right),
            np.append(rest.right, rest.left),
        )
        degrees = np.bincount(middles, minlength=len(chains))
        neighbours, starts = ends[order_by(middles)], offsets_of(degrees)[middles]
        draws = np.random.default_rng(0).integers(
            degrees[middles], size=(DETOURS, len(ends))
        )
        return join_ints(
            [whole, *(pack(ends, neighbours[starts + draw]) for draw in draws)]
        )
