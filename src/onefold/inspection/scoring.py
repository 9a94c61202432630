"""Given pairs, scored by the build's own code. Nothing else here calls a stage."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import pyarrow as pa
from duckdb import ColumnExpression, ConstantExpression

from onefold.engine import Relation
from onefold.inspection.warehouse import Row, Warehouse
from onefold.settings import EntityType, Settings
from onefold.stages.compare import PAIR_COLUMNS, Stored, compare_pairs


@dataclass(frozen=True)
class Pair:
    """Two records and a matcher. In a chain, None stands for a `same` judgement."""

    left_id: str
    right_id: str
    matcher: str | None


def score_pairs(
    warehouse: Warehouse,
    entity_type: EntityType,
    pairs: Sequence[Pair],
    record_ids: Collection[str] | None = None,
) -> list[Row]:
    """A row of `compare_pairs` for each pair. With `record_ids`, it sees no others."""

    def relation(model: str) -> Relation:
        whole = warehouse.connection.sql(f"from {warehouse.relations[model]}")
        if record_ids is None or "record_id" not in whole.columns:
            return whole
        ids = map(ConstantExpression, record_ids)
        return whole.filter(ColumnExpression("record_id").isin(*ids))

    stored = Stored(
        cleaned_records=relation("int_onefold__cleaned_records"),
        filtered_identifiers=relation("int_onefold__filtered_identifiers"),
        external_scores=relation("stg_onefold__external_scores"),
        fits=relation("int_onefold__fit"),
        scores=relation("int_onefold__scores"),
        clusters=relation("int_onefold__clusters"),
    )
    asked = pa.Table.from_pylist(
        [{"entity_type": entity_type.name, **vars(pair)} for pair in pairs],
        pa.schema(dict.fromkeys(PAIR_COLUMNS, pa.string())),
    )
    settings = Settings({entity_type.name: entity_type})
    rows: list[Row] = compare_pairs(settings, stored, asked).to_pylist()
    return rows


def score_alone(warehouse: Warehouse, entity_type: EntityType, pair: Pair) -> Row:
    """Quick on any data, but words weigh as if there were no other records.

    A matcher that goes through a resolver still gets its two whole clusters.
    """
    ids = [pair.left_id, pair.right_id]
    if resolver := entity_type.matchers[str(pair.matcher)].through:
        members = warehouse.rows(
            """
            select record_id from $onefold__clusters
            where resolver = $resolver and cluster_id in (
                select cluster_id from $onefold__clusters
                where resolver = $resolver and record_id in $ids
            )
            """,
            resolver=resolver,
            ids=ids,
        )
        ids += [row["record_id"] for row in members]
    return score_pairs(warehouse, entity_type, [pair], set(ids))[0]
