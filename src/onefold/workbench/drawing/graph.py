"""Where the records of a match graph stand."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np

WIDTH = 560
MARGIN = np.array([85, 56])
MOST_IN_A_RING = 10


@dataclass(frozen=True)
class Layout:
    """In a ring, every record has room for a label."""

    places: dict[str, tuple[float, float]]
    is_ring: bool
    height: int
    width: int = WIDTH


def lay_out(nodes: Sequence[str], edges: Iterable[tuple[str, str]]) -> Layout:
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(edges)
    is_ring = len(nodes) <= MOST_IN_A_RING
    height = 150 if len(nodes) < 3 else 290 if len(nodes) < 7 else 400
    if is_ring:
        # Neighbours follow each other, so that few edges cross.
        nodes = list(nx.dfs_preorder_nodes(graph))
        turns = (np.arange(len(nodes)) + 0.5) / len(nodes)
        points = np.column_stack([-np.sin(math.tau * turns), np.cos(math.tau * turns)])
    else:
        steps = dict(nx.shortest_path_length(graph))
        far = max(max(row.values()) for row in steps.values()) + 1
        distances = {a: {b: steps[a].get(b, far) for b in nodes} for a in nodes}
        found = nx.kamada_kawai_layout(graph, distances)
        points = np.array([found[node] for node in nodes])

    points = (points - (points.max(0) + points.min(0)) / 2).round(6)
    size = np.array([WIDTH, height])
    reach = size / 2 - (MARGIN if is_ring else 24)
    points = size / 2 + points / np.maximum(np.abs(points).max(0), 1e-9) * reach
    places = {
        node: (x, y)
        for node, (x, y) in zip(nodes, points.round(1).tolist(), strict=True)
    }
    return Layout(places, is_ring, height)
