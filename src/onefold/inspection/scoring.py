"""Given pairs, scored by the build's own code. Nothing else here calls a stage."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from onefold.inspection.warehouse import Row, Warehouse
from onefold.settings import EntityType, Settings
from onefold.stages.compare import compare_pairs
from onefold.stages.inputs import Inputs, Workload
from onefold.stages.tables import PAIRS

MODELS = {
    "records": "int_onefold__cleaned_records",
    "filtered": "int_onefold__filtered_identifiers",
    "external": "stg_onefold__external_scores",
    "fits": "int_onefold__fit",
    "scores": "int_onefold__scores",
    "clusters": "int_onefold__clusters",
    "judgements": "onefold__judgements",
}


@dataclass(frozen=True)
class Pair:
    """Two records and a matcher. In a chain, None stands for a `same` judgement."""

    left_id: str
    right_id: str
    matcher: str | None


def workload_of(warehouse: Warehouse, entity_type: EntityType) -> Workload:
    """An entity type's part of the last build's working tables."""
    connection = warehouse.connection
    relations = {
        name: connection.sql(f"from {warehouse.relations[model]}")
        for name, model in MODELS.items()
    }
    inputs = Inputs(Settings({entity_type.name: entity_type}), connection, **relations)
    return Workload(inputs, entity_type)


def score_pairs(
    warehouse: Warehouse,
    entity_type: EntityType,
    pairs: Sequence[Pair],
    counts_all_words: bool = True,
) -> list[Row]:
    """A row of `compare_pairs` for each pair."""
    connection = warehouse.connection
    workload = workload_of(warehouse, entity_type)
    found: dict[Pair, Row] = {}
    for name in {str(pair.matcher) for pair in pairs}:
        asked = pa.Table.from_pylist(
            [vars(p) for p in pairs if p.matcher == name], PAIRS
        )
        rows = workload.engine.rows(connection.from_arrow(asked))
        for table in compare_pairs(
            workload, entity_type.matchers[name], rows, counts_all_words
        ).collect():
            found |= {
                Pair(row["left_id"], row["right_id"], name): row
                for row in table.to_pylist()
            }
    return [found[pair] for pair in pairs]


def score_alone(warehouse: Warehouse, entity_type: EntityType, pair: Pair) -> Row:
    """Quick on any data, but words weigh as if there were no other records."""
    return score_pairs(warehouse, entity_type, [pair], counts_all_words=False)[0]
