"""Clusters that hold together, and the best-supported parts of those that do not."""

from dataclasses import replace

import numpy as np

from onefold.primitives.arrays import (
    NONE,
    Ints,
    Mask,
    encode_rows,
    first_of_each,
    order_by,
)
from onefold.primitives.graph import closure
from onefold.resolvers import contest
from onefold.resolvers.constraints import Constraints
from onefold.resolvers.votes import CERTAIN_MARGIN, Votes

# A contested chain often has cores of strong links that hold together on their own.
CORE_MARGINS = (4, 8, 16, 64)
STAR_NEIGHBOURS = 8


def resolve(size: int, votes: Votes, constraints: Constraints) -> Ints:
    chains, is_contested = _chains(size, votes, constraints, least_margin=0)
    if not is_contested.any():
        return chains
    votes = votes[
        is_contested[votes.left] & (chains[votes.left] == chains[votes.right])
    ]
    constraints = constraints.among(is_contested)
    # The links of an identifier that is listed earlier are settled before the next's.
    precedences = np.unique(votes.margin[votes.margin > CERTAIN_MARGIN]).tolist()
    is_stray = _strays(chains, votes)

    groups = np.where(is_contested, np.arange(size), chains)
    is_loose = is_contested & ~is_stray
    for least_margin in (*CORE_MARGINS, *precedences):
        loose = votes[is_loose[votes.left] & is_loose[votes.right]]
        cores, is_divided = _chains(size, loose, constraints, least_margin)
        groups = np.where(is_loose & ~is_divided, cores, groups)
        is_loose = is_loose & is_divided
    votes = _open_stars(votes, constraints.held_by(groups).signatures(size)[groups])
    is_of_stray = is_stray[votes.left] | is_stray[votes.right]
    has_stray = np.isin(chains, chains[is_stray])
    for turn in votes[~is_of_stray], votes[has_stray[votes.left]]:
        if len(turn):
            groups = closure(size, *contest.merges(chains, groups, turn, constraints))[
                groups
            ]
    return groups


def _strays(chains: Ints, votes: Votes) -> Mask:
    """In a large chain, the side of each veto that more records contradict.

    These are placed last. One "Norvik BV" that had joined some of a hundred "Norvik NV"
    would keep those from the others.
    """
    vetoes = votes[votes.is_veto]
    ours = np.append(vetoes.left, vetoes.right)
    theirs = np.append(vetoes.right, vetoes.left)
    counts = np.bincount(ours, minlength=len(chains))
    is_stray = np.zeros(len(chains), np.bool_)
    is_stray[ours[counts[ours] > counts[theirs]]] = True
    return np.asarray(is_stray & (np.bincount(chains)[chains] > contest.LARGE_GROUP))


def _chains(
    size: int, votes: Votes, constraints: Constraints, least_margin: float
) -> tuple[Ints, Mask]:
    """The components of strong links, and whether each record's has dissent inside."""
    strong = votes[votes.margin >= least_margin]
    chains = closure(size, strong.left, strong.right)
    dissent = votes[votes.is_dissent]
    is_opposed = np.zeros(size, np.bool_)
    is_opposed[chains[dissent.left][chains[dissent.left] == chains[dissent.right]]] = (
        True
    )
    return chains, is_opposed[chains] | constraints.in_contradiction(chains)


def _open_stars(votes: Votes, held: Ints) -> Votes:
    """Relink each star so that no record depends on which one was its centre.

    Its records whose groups hold the same slot values are linked to the first of them, and those
    firsts to each other.
    """
    spokes = votes[votes.star != NONE]
    spokes = spokes[order_by(spokes.right)]
    hubs = spokes[np.unique(spokes.star, return_index=True)[1]]
    stars = Votes.concatenate([replace(hubs, right=hubs.left), spokes])
    factions = encode_rows(stars.star, held[stars.right])
    firsts = first_of_each(factions)
    parts = [
        votes[votes.star == NONE],
        replace(stars, left=stars.right[firsts][factions]),
    ]
    leaders = stars[firsts[order_by(stars.star[firsts])]]
    for gap in range(1, STAR_NEIGHBOURS + 1):
        near = np.flatnonzero(leaders.star[gap:] == leaders.star[:-gap])
        parts.append(replace(leaders[near + gap], left=leaders.right[near]))
    opened = Votes.concatenate(parts)
    return opened[opened.left != opened.right]
