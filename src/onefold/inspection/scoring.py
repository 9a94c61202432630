"""Given pairs, scored by the build's own code. Nothing else here calls a stage."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from onefold.inspection.warehouse import Row, Warehouse
from onefold.matchers.scores import PAIRS
from onefold.settings import EntityType, Settings
from onefold.stages.compare import compare_pairs
from onefold.stages.inputs import Inputs, TypeInputs

MODELS = {
    "records": "int_onefold__cleaned_records",
    "filtered": "int_onefold__filtered_identifiers",
    "external": "stg_onefold__external_scores",
    "fits": "int_onefold__fit",
    "scores": "int_onefold__scores",
    "clusters": "int_onefold__clusters",
    "judgements": "onefold__judgements",
    "crosswalk": "onefold__crosswalk",
}


@dataclass(frozen=True)
class Pair:
    """Two records and a matcher. In a chain, None stands for a `same` judgement."""

    left_id: str
    right_id: str
    matcher: str | None


def inputs_of(warehouse: Warehouse, entity_type: EntityType) -> TypeInputs:
    """An entity type's part of the last build's working tables."""
    relations = {
        name: warehouse.resolved(f"${model}") if model in warehouse.relations else None
        for name, model in MODELS.items()
    }
    inputs = Inputs(
        Settings({entity_type.name: entity_type}), warehouse.connection, relations
    )
    return TypeInputs(inputs, entity_type)


def score_pairs(
    warehouse: Warehouse,
    entity_type: EntityType,
    pairs: Sequence[Pair],
    counts_all_words: bool = True,
) -> list[Row]:
    """A row of `compare_pairs` for each pair."""
    inputs = inputs_of(warehouse, entity_type)
    found: dict[Pair, Row] = {}
    for name in {str(pair.matcher) for pair in pairs}:
        own = [vars(pair) for pair in pairs if pair.matcher == name]
        asked = inputs.engine.from_arrow(pa.Table.from_pylist(own, PAIRS))
        rows = compare_pairs(
            inputs, entity_type.matchers[name], asked, counts_all_words
        )
        for row in inputs.named(rows, matcher=name).to_arrow().to_pylist():
            found[Pair(row["left_id"], row["right_id"], name)] = row
    return [found[pair] for pair in pairs]


def score_alone(warehouse: Warehouse, entity_type: EntityType, pair: Pair) -> Row:
    """Quick on any data, but words weigh as if there were no other records."""
    return score_pairs(warehouse, entity_type, [pair], counts_all_words=False)[0]
