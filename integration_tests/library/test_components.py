import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from integration_tests.library.builders import as_groups
from onefold.links import Links
from onefold.resolvers import components
from onefold.resolvers.claims import Claims

SIZE = 20
nodes = st.integers(0, SIZE - 1)
edge_lists = st.lists(st.tuples(nodes, nodes), max_size=30)
claim_maps = st.dictionaries(st.tuples(nodes, st.integers(0, 1)), st.integers(0, 2))


def resolve(edges, claims):
    """Edges are given strongest first, and claims as {(record, slot): value}."""
    left, right = np.array(edges, np.int64).reshape(-1, 2).T
    links = Links.between(left, right, np.linspace(1, 0.5, len(edges)))
    triples = np.array([(*key, value) for key, value in claims.items()], np.int64)
    return as_groups(
        components.resolve(SIZE, links[::-1], Claims(*triples.reshape(-1, 3).T))
    )


def groups_of(graph):
    return set(map(frozenset, nx.connected_components(graph)))


@given(edge_lists)
def test_components_equal_those_of_networkx(edges):
    graph = nx.empty_graph(SIZE)
    graph.add_edges_from(edges)
    assert resolve(edges, {}) == groups_of(graph)


@given(edge_lists, claim_maps)
def test_a_link_that_would_bring_a_contradiction_is_left_out(edges, claims):
    graph = nx.empty_graph(SIZE)
    for edge in edges:
        joined = set().union(*(nx.node_connected_component(graph, end) for end in edge))
        held = {
            (slot, value)
            for (record, slot), value in claims.items()
            if record in joined
        }
        if len(held) == len(dict(held)):
            graph.add_edge(*edge)
    assert resolve(edges, claims) == groups_of(graph)
