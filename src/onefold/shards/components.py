"""Connected components of a graph that no shard holds whole.

In each round, every shard contracts what it sees of the graph. The nodes get new, random
names each time, so even a long chain shrinks by a constant factor.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from onefold.engines.parcels import Addressed, Parcels, exchange, gather
from onefold.primitives import hashes
from onefold.primitives.arrays import (
    NONE,
    Ints,
    distinct,
    first_of_each,
    join_ints,
    least_by,
    rank_rows,
)
from onefold.primitives.graph import closure
from onefold.primitives.rows import ArrayRows, PairRows
from onefold.progress import log
from onefold.shards import Shards

# A tie is two integers, so a shard takes many more of them than of records.
TIES_PER_RECORD = 10


@dataclass(frozen=True)
class Labels(ArrayRows):
    """Nodes are hashes, and so are the labels of their components."""

    nodes: Ints
    labels: Ints

    def split(self, shards: Shards, by: Ints) -> Addressed["Labels"]:
        return ((shard, self[rows]) for shard, rows in shards.split(by))


def look_up_labels(known: Sequence[Labels], nodes: Ints) -> Ints:
    """A node with no tie is its own label."""
    tied, labels = join_ints(k.nodes for k in known), join_ints(k.labels for k in known)
    order = hashes.order(tied)
    places = hashes.Index(tied[order]).positions(nodes)
    return np.where(places == NONE, nodes, np.append(labels[order], NONE)[places])


def label_components(ties: Parcels[PairRows], shards: Shards) -> Parcels[Labels]:
    """The labels of the tied nodes, in those nodes' shards."""
    return _labels(ties.kept(), shards, number=1)


def _labels(ties: Parcels[PairRows], wanted_in: Shards, number: int) -> Parcels[Labels]:
    tie_count = sum(ties.map(len).collect())
    shards = Shards.holding(tie_count // TIES_PER_RECORD, wanted_in.size)
    if shards.count > 1:
        log.info("Finding components: round %d has %d edges.", number, tie_count)
    by_left = ties.send(lambda _, part: _both_ways(part, shards))
    contracted = exchange(partial(_contract, shards, number), by_left)
    labels = contracted.map(lambda each: each[0])
    if shards.count > 1:
        by_right = contracted.send(
            lambda _, each: (
                (n, each[1][rows]) for n, rows in shards.split(each[1].right)
            )
        )
        onward = _labels(gather(_relabel, by_right, labels), shards, number + 1)
        by_label = labels.send(lambda _, part: part.split(shards, part.labels))
        labels = gather(_follow, by_label, onward)
    return labels.send(lambda _, part: part.split(wanted_in, part.nodes))


def _both_ways(ties: PairRows, shards: Shards) -> Addressed[PairRows]:
    both = PairRows(np.append(ties.left, ties.right), np.append(ties.right, ties.left))
    return ((shard, both[rows]) for shard, rows in shards.split(both.left))


def _contract(
    shards: Shards, number: int, shard: int, parts: list[PairRows]
) -> Addressed[tuple[Labels, PairRows]]:
    """The labels of the shard's own nodes, and its ties with the left end labelled."""
    ties = PairRows.concatenate(parts)
    nodes = distinct(np.append(ties.left, ties.right))
    left, right = map(hashes.Index(nodes).positions, (ties.left, ties.right))
    firsts = closure(len(nodes), left, right)
    labels = least_by(firsts, hashes.combined(nodes, number), len(nodes))[firsts]
    own = Labels(nodes, labels)[nodes % shards.count == shard]
    yield shard, (own, PairRows(labels[left], ties.right)[ties.left < ties.right])


def _relabel(parts: list[PairRows], known: list[Labels]) -> PairRows:
    left = join_ints(part.left for part in parts)
    right = look_up_labels(known, join_ints(part.right for part in parts))
    ties = PairRows(np.minimum(left, right), np.maximum(left, right))[left != right]
    return ties[
        first_of_each(rank_rows(hashes.ranks(ties.left), hashes.ranks(ties.right)))
    ]


def _follow(parts: list[Labels], onward: list[Labels]) -> Labels:
    labels = look_up_labels(onward, join_ints(part.labels for part in parts))
    return Labels(join_ints(part.nodes for part in parts), labels)
