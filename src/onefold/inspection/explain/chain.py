"""The matches that lead from one record to another."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from onefold.inspection.reading.links import read_least_scores
from onefold.inspection.reading.records import Record
from onefold.inspection.scoring import Pair
from onefold.inspection.warehouse import Warehouse
from onefold.matchers.links import TOLERANCE
from onefold.settings import EntityType

MOST_RIVALS = 3
MATCHES = f"""
    select left_id, right_id, matcher, score from $onefold__scores
    where entity_type = $entity_type and score >= map($matchers, $least_scores)[matcher] - {TOLERANCE}
"""


def find_chain(
    warehouse: Warehouse, entity_type: EntityType, left: Record, right: Record
) -> list[Pair]:
    """The fewest matches between two records, and of those the strongest.

    Records that share a value are stored as a star, whose centre may have gone to
    another entity. So a chain inside an entity steps over any record outside it.
    """
    if left.entity_id != right.entity_id:
        return _shortest(_matches(warehouse, entity_type), left, right)
    matches = _matches(warehouse, entity_type, left.entity_id)
    is_inside = pc.field("is_left_inside") & pc.field("is_right_inside")
    if chain := _shortest(matches.filter(is_inside), left, right):
        return chain
    inside = {
        record_id
        for side in ("left", "right")
        for record_id in matches.filter(pc.field(f"is_{side}_inside"))[
            f"{side}_id"
        ].to_pylist()
    }
    arrivals = [
        hop for hop in _shortest(matches, left, right) if hop.right_id in inside
    ]
    starts = [left.record_id, *(hop.right_id for hop in arrivals)]
    return [
        Pair(start, hop.right_id, hop.matcher)
        for start, hop in zip(starts, arrivals, strict=False)
    ]


def find_rivals(
    warehouse: Warehouse,
    entity_type: EntityType,
    record_id: str,
    known_entity_ids: Collection[str | None],
) -> list[str]:
    """A record's strongest matches in entities other than those, by id."""
    rows = warehouse.rows(
        f"""
        select crosswalk.record_id
        from ({MATCHES}) as matches
        inner join $onefold__crosswalk as crosswalk
            on crosswalk.record_id = if(left_id = $id, right_id, left_id)
        where $id in (left_id, right_id) and crosswalk.entity_id not in $known
        group by crosswalk.record_id
        order by max(score) desc, crosswalk.record_id
        limit $most
        """,
        id=record_id,
        known=list(known_entity_ids),
        most=MOST_RIVALS,
        **_thresholds(warehouse, entity_type),
    )
    return [row["record_id"] for row in rows]


def _thresholds(warehouse: Warehouse, entity_type: EntityType) -> dict[str, object]:
    """The parameters of MATCHES."""
    least = read_least_scores(warehouse, entity_type)
    return {
        "entity_type": entity_type.name,
        "matchers": list(least),
        "least_scores": list(map(float, least.values())),
    }


def _matches(
    warehouse: Warehouse, entity_type: EntityType, entity_id: str | None = None
) -> pa.Table:
    """Each pair's strongest match: all of them, or those that touch an entity."""
    return warehouse.table(
        f"""
        with matches as (
            {MATCHES}
            union all
            select left_id, right_id, null, 2 from $onefold__judgements
            where verdict = 'same' and is_applied
        ),

        members as (select record_id from $onefold__crosswalk where entity_id = $id)

        select
            *,
            left_id in (from members) as is_left_inside,
            right_id in (from members) as is_right_inside
        from matches
        where $id is null or is_left_inside or is_right_inside
        qualify row_number() over (partition by left_id, right_id order by score desc, matcher) = 1
        order by left_id, right_id
        """,
        id=entity_id,
        **_thresholds(warehouse, entity_type),
    )


def _shortest(matches: pa.Table, left: Record, right: Record) -> list[Pair]:
    ends = pa.array([left.record_id, right.record_id])
    nodes = pa.concat_arrays(
        [ends, *matches["left_id"].chunks, *matches["right_id"].chunks]
    ).dictionary_encode()
    (start, end), lefts, rights = np.split(
        np.asarray(nodes.indices), [2, 2 + len(matches)]
    )
    lengths = 1 + (2 - np.asarray(matches["score"])) / 1000
    graph = csr_array((lengths, (lefts, rights)), shape=(len(nodes.dictionary),) * 2)
    _, following = dijkstra(
        graph, directed=False, indices=end, return_predecessors=True
    )

    path = [start]
    while following[path[-1]] >= 0:
        path.append(following[path[-1]])
    hops = []
    for here, there in pairwise(path):
        rows = np.flatnonzero(
            ((lefts == here) & (rights == there))
            | ((lefts == there) & (rights == here))
        )
        ids = nodes.dictionary.take([here, there]).to_pylist()
        matcher = matches["matcher"][rows[lengths[rows].argmin()]].as_py()
        hops.append(Pair(ids[0], ids[1], matcher))
    return hops
