from collections import Counter

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from integration_tests.library.builders import as_groups, constraints_of, votes_of
from onefold.resolvers import components
from onefold.resolvers.constraints import SOLE

SIZE = 20
nodes = st.integers(0, SIZE - 1)
edge_lists = st.lists(st.tuples(nodes, nodes), max_size=30)
claim_maps = st.dictionaries(st.tuples(nodes, st.integers(0, 1)), st.integers(0, 2))


def resolve(edges, constraints, limit=SOLE):
    """Edges are given strongest first."""
    margins = {edge: len(edges) - edges.index(edge) for edge in reversed(edges)}
    return as_groups(
        components.resolve(SIZE, votes_of(margins), constraints_of(constraints, limit))
    )


def groups_of(graph):
    return set(map(frozenset, nx.connected_components(graph)))


@given(edge_lists)
def test_components_equal_those_of_networkx(edges):
    graph = nx.empty_graph(SIZE)
    graph.add_edges_from(edges)
    assert resolve(edges, {}) == groups_of(graph)


@given(edge_lists, claim_maps, st.sampled_from([SOLE, 1, 2]))
def test_a_link_that_would_bring_a_contradiction_is_left_out(edges, constraints, limit):
    graph = nx.empty_graph(SIZE)
    for edge in edges:
        joined = set().union(*(nx.node_connected_component(graph, end) for end in edge))
        held = {
            (slot, value)
            for (record, slot), value in constraints.items()
            if record in joined
        }
        if all(n <= max(limit, 1) for n in Counter(slot for slot, _ in held).values()):
            graph.add_edge(*edge)
    assert resolve(edges, constraints, limit) == groups_of(graph)
