"""The pairs that chains of matches imply."""

import numpy as np

from onefold.matchers.learned.planning import pair_budget
from onefold.matchers.learned.population import Population
from onefold.primitives import hashes
from onefold.primitives.arrays import (
    Ints,
    join_ints,
    offsets_of,
    order_by,
    pair_count,
    pairs_within,
)
from onefold.primitives.rows import PairRows

DETOURS = 4


def implied_pairs(population: Population, matches: PairRows, chains: Ints) -> Ints:
    """Every pair in the smaller chains, while the budget lasts.

    In the larger ones, each match is paired with a few of its partner's others.
    """
    sizes = np.bincount(chains, minlength=len(chains))[chains]
    chain_counts = np.bincount(sizes[chains == np.arange(len(chains))])
    costs = np.cumsum(chain_counts * pair_count(np.arange(len(chain_counts))))
    is_whole = costs[sizes] <= pair_budget(population)
    members = np.flatnonzero(is_whole & (sizes > 2))
    whole = population.pack(*(members[side] for side in pairs_within(chains[members])))
    return np.append(whole, _detours(population, matches[~is_whole[matches.left]]))


def _detours(population: Population, matches: PairRows) -> Ints:
    middles = np.append(matches.left, matches.right)
    ends = np.append(matches.right, matches.left)
    degrees = np.bincount(middles)
    neighbours = ends[order_by(middles)]
    starts = offsets_of(degrees)[middles]
    # Lots by hash leave a chain's detours alone when other records change.
    lots = population.hash_pairs(ends, middles)
    draws = (
        hashes.combined(lots, number) % degrees[middles] for number in range(DETOURS)
    )
    return join_ints(population.pack(ends, neighbours[starts + draw]) for draw in draws)
