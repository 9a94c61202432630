from dataclasses import replace
from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from integration_tests.library.builders import as_groups, constraints_of, votes_of
from onefold.primitives.graph import closure
from onefold.resolvers import consensus

SIZE = 12
nodes = st.integers(0, SIZE - 1)
pairs = st.tuples(nodes, nodes).filter(lambda pair: pair[0] < pair[1])
margins = st.dictionaries(pairs, st.integers(-20, 20), max_size=30)
claim_maps = st.dictionaries(st.tuples(nodes, st.integers(0, 1)), st.integers(0, 2))


def resolve(margins, constraints=None, size=SIZE):
    return consensus.resolve(size, votes_of(margins), constraints_of(constraints or {}))


@given(margins)
def test_without_dissent_consensus_is_closure(margins):
    matches = {pair: margin for pair, margin in margins.items() if margin >= 0}
    votes = votes_of(matches)
    assert as_groups(resolve(matches)) == as_groups(
        closure(SIZE, votes.left, votes.right)
    )


@given(margins, claim_maps)
def test_clusters_are_connected_by_matches_and_free_of_contradictions(
    margins, constraints
):
    clusters = resolve(margins, constraints)
    kept = votes_of(
        {
            pair: m
            for pair, m in margins.items()
            if m >= 0 and clusters[pair[0]] == clusters[pair[1]]
        }
    )
    assert (closure(SIZE, kept.left, kept.right) == clusters).all()
    held = {
        (clusters[record], slot, value) for (record, slot), value in constraints.items()
    }
    assert len(held) == len({place[:2] for place in held})


@given(margins, claim_maps)
def test_the_order_of_votes_does_not_matter(margins, constraints):
    assert (
        resolve(margins, constraints)
        == resolve(dict(reversed(margins.items())), constraints)
    ).all()


def test_one_link_does_not_chain_two_groups_that_disagree():
    margins = {
        (a, b): 10 if a // 3 == b // 3 else -10 for a, b in combinations(range(6), 2)
    }
    assert as_groups(resolve(margins | {(2, 3): 6}, size=6)) == {
        frozenset({0, 1, 2}),
        frozenset({3, 4, 5}),
    }


def test_a_stray_record_does_not_split_the_many_that_contradict_it():
    size, stray = 150, 0
    margins = {(a, b): 20 for a, b in combinations(range(1, size), 2) if b - a < 4}
    margins |= {(stray, 1): 70} | {(stray, other): -400 for other in (100, 120, 140)}
    votes = votes_of(margins)
    votes = replace(votes, is_veto=votes.margin < 0)
    clusters = consensus.resolve(size, votes, constraints_of({}))
    assert as_groups(clusters) == {frozenset({stray}), frozenset(range(1, size))}


def test_a_long_contested_chain_is_cut_at_its_weakest_link():
    size = 20_000
    margins = {(node, node + 1): 30 + node % 7 for node in range(size - 1)} | {
        (500, 501): 20
    }
    clusters = resolve(margins, {(0, 0): 1, (size - 1, 0): 2}, size)
    assert np.bincount(clusters)[[0, 501]].tolist() == [501, size - 501]


def test_a_record_that_fits_two_people_equally_does_not_join_them():
    """A couple with two records each, and one that names them both."""
    within, across = (
        {(0, 1): 10, (2, 3): 10},
        {(0, 2): -6, (0, 3): -1, (1, 2): -1, (1, 3): -1},
    )
    votes = votes_of(within | across | {(each, 4): 9 for each in range(4)})
    assert as_groups(consensus.resolve(5, votes, constraints_of({}))) == {
        frozenset(each) for each in ({0, 1}, {2, 3}, {4})
    }
