"""A resolver after others: their clusters stay whole, and contradictions still hold."""

from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from integration_tests.library import builders
from onefold.primitives.graph import closure
from onefold.resolvers.judgements import Judgements
from onefold.resolvers.resolve import resolve
from onefold.resolvers.votes import MatcherScores
from onefold.settings import Resolver

SIZE = 10
nodes = st.integers(0, SIZE - 1)
pairs = st.tuples(nodes, nodes).filter(lambda pair: pair[0] < pair[1])
margins = st.dictionaries(pairs, st.integers(-20, 20), max_size=8)
numbers = st.lists(
    st.sampled_from([None, None, "1", "2"]), min_size=SIZE, max_size=SIZE
)
kinds = st.sampled_from(["components", "consensus"])


def resolved(kind, margins, numbers, apart, *upstream):
    records = builders.records({"number": numbers}, [0] * SIZE)
    unique = {"number": builders.attribute("identifier", "number", unique=True)}
    records = replace(
        records, entity_type=replace(records.entity_type, attributes=unique)
    )
    left, right = np.array(apart, np.int64).reshape(-1, 2).T
    judgements = Judgements(left, right, left < 0, left.astype(object))
    resolver = Resolver("any", kind, {"only": None}, {"only": None})
    scores = {"only": MatcherScores(builders.votes_of(margins), False, None, None)}
    return resolve(records, resolver, scores, judgements, upstream)


@given(kinds, margins, margins, margins, numbers, st.lists(pairs, max_size=3))
def test_a_cluster_is_cut_only_by_an_earlier_resolvers_contradiction(
    kind, first, second, last, numbers, apart
):
    earlier, later = (resolved(kind, each, numbers, apart) for each in (first, second))
    final = resolved(kind, last, numbers, apart, earlier, later)
    clusters = final.clusters

    def is_sound(clusters):
        held = {(clusters[row], n) for row, n in enumerate(numbers) if n}
        return len(held) == len(dict(held)) and all(
            clusters[left] != clusters[right] for left, right in apart
        )

    assert is_sound(clusters)
    assert (clusters[earlier.clusters] == clusters).all()
    rows = np.tile(np.arange(SIZE), 2)
    if is_sound(closure(SIZE, rows, np.append(earlier.clusters, later.clusters))):
        assert (clusters[later.clusters] == clusters).all()
    assert final.is_provisional[earlier.is_provisional | later.is_provisional].all()


@given(margins, margins)
def test_without_contradictions_two_stages_are_one_closure(first, last):
    blank = [None] * SIZE
    upstream = resolved("components", first, blank, [])
    links = builders.votes_of(
        {pair: 0 for each in (first, last) for pair in each if each[pair] >= 0}
    )
    assert (
        resolved("components", last, blank, [], upstream).clusters
        == closure(SIZE, links.left, links.right)
    ).all()
