"""How an entity's records hang together: a ring for a few, and a tree for many."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np

from onefold.inspection.reading.links import Link
from onefold.workbench.spanning import spanning

WIDTH = 560
MARGIN = np.array([85, 56])
MOST_IN_A_RING = 8


@dataclass(frozen=True)
class Ring:
    places: dict[str, tuple[float, float]]
    height: int
    width: int = WIDTH


@dataclass(frozen=True)
class TreeLink:
    """A link of the spanning tree, and the records on its smaller side."""

    link: Link
    record_count: int


def ring(nodes: Sequence[str], edges: Iterable[tuple[str, str]]) -> Ring:
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(edges)
    height = 150 if len(nodes) < 3 else 290 if len(nodes) < 7 else 400
    # Neighbours follow each other round the ring, so that few edges cross.
    nodes = list(nx.dfs_preorder_nodes(graph))
    turns = (np.arange(len(nodes)) + 0.5) / len(nodes)
    points = np.column_stack([-np.sin(math.tau * turns), np.cos(math.tau * turns)])
    points = (points - (points.max(0) + points.min(0)) / 2).round(6)
    size = np.array([WIDTH, height])
    reach = size / 2 - MARGIN
    points = size / 2 + points / np.maximum(np.abs(points).max(0), 1e-9) * reach
    places = zip(nodes, map(tuple, points.round(1).tolist()), strict=True)
    return Ring(dict(places), height)


def spanning_tree(links: Sequence[Link]) -> list[TreeLink]:
    """The fewest and strongest matches that hold the records together, weakest first.

    `links` come strongest first.
    """
    matches: dict[tuple[str, str], Link] = {}
    for link in links:
        if link.is_match:
            matches.setdefault((link.left_id, link.right_id), link)
    edges = list(spanning(matches))
    tree: nx.Graph[str] = nx.Graph(edges)

    def smaller_side(ends: tuple[str, str]) -> int:
        cut = nx.restricted_view(tree, [], [ends])
        return min(len(nx.node_connected_component(cut, end)) for end in ends)

    return [TreeLink(matches[ends], smaller_side(ends)) for ends in reversed(edges)]
