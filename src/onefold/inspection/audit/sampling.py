"""Drawing pairs, the doubtful ones more often, with the weights that undo that bias."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.inspection.audit.frame import read_blocks
from onefold.inspection.warehouse import Row, Warehouse
from onefold.settings import EntityType

# Missed matches hide among far more pairs than false merges do, so they get more draws.
MERGED_SHARE = 0.4
# A pair's chance grows with this power of its doubt. A half gives the least variance
# (Neyman). The many pairs that are plainly apart would then take most of the draws.
MERGED_POWER, APART_POWER = 1 / 2, 2 / 3


@dataclass(frozen=True)
class Draw:
    """`weight` is the inverse of the pair's chance to be picked in one draw."""

    left_id: str
    right_id: str
    is_merged: bool
    doubt: float
    weight: float


@dataclass(frozen=True)
class Sample:
    """In a random order, so that any first part is a sample too."""

    draws: list[Draw]
    merged_pair_count: float


def draw_sample(
    warehouse: Warehouse, entity_type: EntityType, size: int, seed: int
) -> Sample:
    random = np.random.default_rng(seed)
    blocks = read_blocks(warehouse, entity_type, str(seed))
    merged = blocks.filter(pc.field("stratum") == "merged")
    apart = blocks.filter(pc.field("stratum") != "merged")
    merged_size = round(size * MERGED_SHARE) if len(merged) else 0
    picked = [
        *_pick(merged, merged_size, MERGED_POWER, random),
        *_pick(apart, size - merged_size, APART_POWER, random),
    ]
    members = _read_members(warehouse, entity_type, picked)

    def draw(block: Row) -> Draw:
        lefts = members[block["left_entity_id"]]
        rights = members[block["right_entity_id"]]
        left = block["record_id"] or lefts[random.integers(len(lefts))]
        rights = [each for each in rights if each != left]
        right = rights[random.integers(len(rights))]
        if random.integers(2):
            left, right = right, left
        is_merged = block["stratum"] == "merged"
        return Draw(left, right, is_merged, block["doubt"], block["weight"])

    draws = [draw(picked[place]) for place in random.permutation(len(picked))]
    return Sample(draws, float(merged["pair_count"].to_numpy().sum()))


def _pick(
    blocks: pa.Table, count: int, power: float, random: np.random.Generator
) -> list[Row]:
    """The sorted blocks are cut into strata of equal total chance, and each gives one."""
    if not len(blocks):
        return []
    chances = blocks["doubt"].to_numpy() ** power
    ends = np.cumsum(blocks["pair_count"].to_numpy() * chances)
    points = (np.arange(count) + random.random(count)) * ends[-1] / count
    places = np.searchsorted(ends, points)
    weights = pa.array(ends[-1] / chances[places])
    picked: list[Row] = blocks.take(places).append_column("weight", weights).to_pylist()
    return picked


def _read_members(
    warehouse: Warehouse, entity_type: EntityType, blocks: list[Row]
) -> dict[str, list[str]]:
    rows = warehouse.rows(
        """
        select entity_id, list(record_id order by record_id) as ids from $onefold__crosswalk
        where entity_id in $ids and source_name not in $events group by entity_id
        """,
        ids=[
            each[f"{side}_entity_id"] for each in blocks for side in ("left", "right")
        ],
        events=entity_type.event_sources,
    )
    return {row["entity_id"]: row["ids"] for row in rows}
