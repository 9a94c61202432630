"""The pairs that chains of matches imply."""

import numpy as np

from onefold.matchers.learned import priors
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.trials import pair_budget
from onefold.primitives import hashes
from onefold.primitives.arrays import (
    Ints,
    join_ints,
    offsets_of,
    order_by,
    pair_count,
    pairs_within,
)
from onefold.primitives.counts import Counts
from onefold.primitives.rows import PairRows


def count_chains(chains: Ints) -> Counts:
    """For each size, how many chains have it."""
    sizes = np.bincount(chains)
    return Counts.of(sizes[sizes > 1])


def largest_whole_chain(chain_counts: Counts, profile_count: int) -> int:
    """The size up to which the budget lasts for every pair in every chain."""
    sizes = chain_counts.hashes
    costs = np.cumsum(chain_counts.counts * pair_count(sizes))
    return int(sizes[costs <= pair_budget(profile_count)].max(initial=1))


def implied_pairs(
    population: Population, matches: PairRows, chains: Ints, largest_whole: int
) -> Ints:
    """Every pair in the smaller chains.

    In the larger ones, each match is paired with a few of its partner's others.
    """
    sizes = np.bincount(chains, minlength=len(chains))[chains]
    is_whole = sizes <= largest_whole
    members = np.flatnonzero(is_whole & (sizes > 2))
    left, right = (members[side] for side in pairs_within(chains[members]))
    detours = _detours(population, matches[~is_whole[matches.left]])
    return np.append(population.roster.pack(left, right), detours)


def _detours(population: Population, matches: PairRows) -> Ints:
    middles = np.append(matches.left, matches.right)
    ends = np.append(matches.right, matches.left)
    degrees = np.bincount(middles)
    neighbours = ends[order_by(middles)]
    starts = offsets_of(degrees)[middles]
    # Lots by hash leave a chain's detours alone when other records change.
    lots = population.hash_pairs(ends, middles)
    draws = (
        hashes.combined(lots, number) % degrees[middles]
        for number in range(priors.DETOURS)
    )
    return join_ints(
        population.roster.pack(ends, neighbours[starts + draw]) for draw in draws
    )
