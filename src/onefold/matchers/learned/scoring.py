"""Scoring the candidates, and the pairs that their matches bring into question."""

from dataclasses import replace

import numpy as np

from onefold.matchers.learned.cases import CaseRows
from onefold.matchers.learned.chains import (
    count_chains,
    implied_pairs,
    largest_whole_chain,
)
from onefold.matchers.learned.comparer import LEAST_BATCH, MOST_BATCH
from onefold.matchers.learned.fit import Model
from onefold.matchers.learned.known import Known
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.rivals import Rivals
from onefold.matchers.learned.scored import Scored
from onefold.matchers.learned.weighing import NEGLIGIBLE_BITS, Scale, Weighing
from onefold.primitives.arrays import (
    Ints,
    Mask,
    distinct,
    first_greatest_by,
    is_in_sorted,
    join_ints,
    packed,
    rank_rows,
    unpacked,
)
from onefold.primitives.counts import Counts
from onefold.primitives.graph import closure
from onefold.primitives.parallel import batches, in_parallel
from onefold.primitives.rows import PairRows
from onefold.progress import tracked

RIVAL_ROUNDS = 30


class Scorer:
    def __init__(self, population: Population, model: Model, known: Known) -> None:
        self.population, self.model, self._known = population, model, known
        self._scales = list(map(Scale, model.weights, population.features))
        self._compared_counts: list[int] = []

    @property
    def compared_count(self) -> int:
        """The number of pairs so far that were not known."""
        return sum(self._compared_counts)

    def score(self, candidates: Ints) -> tuple[Scored, Known]:
        """The pairs that matter, and all that is now known."""
        population = self.population
        first, dismissed = self.sift(np.append(candidates, population.loops))
        largest_whole = largest_whole_chain(self.count_chains(first), population.total)
        scored = self.complete(first, candidates, largest_whole)
        kept = population.hash_pairs(scored.left, scored.right)
        return self.mattering(scored), Known(kept, scored.cases, dismissed)

    def count_chains(self, sifted: Scored) -> Counts:
        return count_chains(self._chains(self._with_rivals(sifted))[1])

    def complete(self, sifted: Scored, candidates: Ints, largest_whole: int) -> Scored:
        """With the pairs that the chains of matches imply.

        A chain implies that its ends match too. Comparing them gives the resolver the
        evidence against that it needs to cut a bad chain.
        """
        matches, chains = self._chains(self._with_rivals(sifted))
        is_inside = np.equal(*(chains[side] for side in unpacked(candidates)))
        implied = implied_pairs(self.population, matches, chains, largest_whole)
        implied = distinct(np.append(implied, candidates[is_inside]))
        is_scored = is_in_sorted(
            implied, np.sort(packed(sifted.left, sifted.right), kind="stable")
        )
        second = self._score_all(implied[~is_scored])
        return self._with_rivals(Scored.concatenate([sifted, second]))

    def mattering(self, scored: Scored, chains: Ints | None = None) -> Scored:
        """The likely pairs, all inside a chain, and one for each relationship.

        The related pairs between two chains all tell of one, so the likeliest will do.
        """
        chains = self._chains(scored)[1] if chains is None else chains
        ours, theirs = chains[scored.left], chains[scored.right]
        matters = ~scored.is_rejected(self.model.decision_bits)
        matters |= (ours == theirs) & (scored.left != scored.right)
        related = np.flatnonzero(scored.looks_related & ~matters)
        relationships = rank_rows(*unpacked(packed(ours[related], theirs[related])))
        matters[related[first_greatest_by(relationships, scored.bits[related])]] = True
        return scored[matters | (scored.looks_related & scored.is_contradicted)]

    def weigh(self, left: Ints, right: Ints, cases: CaseRows) -> Weighing:
        pool_pairs = self.population.pool_pairs(left, right)
        return Weighing(self.model, self._scales, cases, pool_pairs)

    def sift(self, pairs: Ints) -> tuple[Scored, Ints]:
        """The pairs that could matter, and the hashes of the others."""

        def sift(batch: slice) -> tuple[Scored, Ints]:
            left, right = unpacked(pairs[batch])
            pair_hashes = self.population.hash_pairs(left, right)
            is_dismissed = self._known.is_dismissed(pair_hashes)
            rest = np.flatnonzero(~is_dismissed)
            scored = self._score(left[rest], right[rest], pair_hashes[rest])
            is_kept = self._could_matter(scored)
            is_dismissed[rest[~is_kept]] = True
            return scored[is_kept], pair_hashes[is_dismissed]

        parts = batches(len(pairs), LEAST_BATCH, MOST_BATCH)
        sifted = tracked(in_parallel(sift, parts), len(parts), self.population.title)
        kept, dismissed = zip(*sifted, strict=True)
        return Scored.concatenate(kept), join_ints(dismissed)

    def _score_all(self, pairs: Ints) -> Scored:
        def score(batch: slice) -> Scored:
            left, right = unpacked(pairs[batch])
            return self._score(left, right, self.population.hash_pairs(left, right))

        parts = batches(len(pairs), LEAST_BATCH, MOST_BATCH)
        return Scored.concatenate(list(in_parallel(score, parts)))

    def _score(self, left: Ints, right: Ints, pair_hashes: Ints) -> Scored:
        is_known, known = self._known.look_up(pair_hashes)
        new = np.flatnonzero(~is_known)
        cases = np.empty((len(left), len(self._scales)), np.int16)
        cases[is_known] = known
        cases[new] = self.population.comparer.compare(left[new], right[new])
        self._compared_counts.append(len(new))
        return Scored.of(left, right, self.weigh(left, right, cases))

    def _could_matter(self, scored: Scored) -> Mask:
        is_rival = (scored.bits >= NEGLIGIBLE_BITS) & (self.population.pool_count > 1)
        is_likely = ~scored.is_rejected(self.model.decision_bits)
        return np.asarray(is_likely | scored.looks_related | is_rival)

    def _chains(self, scored: Scored) -> tuple[PairRows, Ints]:
        is_match = scored.bits >= self.model.decision_bits
        matches = PairRows(scored.left, scored.right)[is_match]
        return matches, closure(len(self.population), matches.left, matches.right)

    def _with_rivals(self, scored: Scored) -> Scored:
        if self.population.pool_count == 1:
            return scored
        rivals = Rivals(self.population, scored.left, scored.right)
        return replace(
            scored, rivals_bits=rivals.bits(scored.unopposed_bits, RIVAL_ROUNDS)
        )
