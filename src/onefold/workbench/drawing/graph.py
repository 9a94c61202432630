"""Where the records of a match graph stand."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np

from onefold.primitives.arrays import Floats

WIDTH = 560
MARGIN = np.array([85, 56])
MOST_IN_A_RING = 10
ROUNDS = 100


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
    # Neighbours follow each other round the ring, so that few edges cross.
    nodes = list(nx.dfs_preorder_nodes(graph))
    turns = (np.arange(len(nodes)) + 0.5) / len(nodes)
    points = np.column_stack([-np.sin(math.tau * turns), np.cos(math.tau * turns)])
    if not is_ring:
        points = _relaxed(points, nx.floyd_warshall_numpy(graph, nodes))

    points = (points - (points.max(0) + points.min(0)) / 2).round(6)
    size = np.array([WIDTH, height])
    reach = size / 2 - (MARGIN if is_ring else 24)
    points = size / 2 + points / np.maximum(np.abs(points).max(0), 1e-9) * reach
    places = {
        node: (x, y)
        for node, (x, y) in zip(nodes, points.round(1).tolist(), strict=True)
    }
    return Layout(places, is_ring, height)


def _relaxed(points: Floats, hops: Floats) -> Floats:
    """Move the points until their distances resemble the hops (stress majorization)."""
    is_linked = np.isfinite(hops)
    wanted = np.where(is_linked, hops, hops[is_linked].max() + 1)
    for _ in range(ROUNDS):
        offsets = points[:, None] - points
        lengths = np.maximum(np.hypot(*offsets.T), 1e-9)
        points = (offsets * (wanted / lengths)[..., None]).mean(1)
    return points
