"""What the matchers make of given pairs, whether or not the build compared them."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from onefold.inspection.explain.chain import Hop
from onefold.inspection.reading.links import Term, in_order, reaches, read_least_scores
from onefold.inspection.warehouse import Warehouse
from onefold.settings import EntityType, Settings
from onefold.stages.compare import PAIR_COLUMNS, Stored, compare_pairs


@dataclass(frozen=True)
class Comparison:
    """`is_match` is by the matcher's own threshold.

    `is_taken` is by the final resolver's `least_score`, which is None for a matcher
    that it does not use.
    """

    matcher: str
    kind: str
    through: str | None
    score: float | None
    least_score: float | None
    weight_bits: float | None
    decision: str | None
    obstacle: str | None
    is_match: bool
    is_taken: bool
    evidence: tuple[Term, ...]


def compare(
    warehouse: Warehouse,
    settings: Settings,
    entity_type: EntityType,
    hops: Sequence[Hop],
) -> dict[Hop, Comparison]:
    stored = Stored(
        cleaned_records=warehouse.relation("int_onefold__cleaned_records"),
        filtered_identifiers=warehouse.relation("int_onefold__filtered_identifiers"),
        external_scores=warehouse.relation("stg_onefold__external_scores"),
        fits=warehouse.relation("int_onefold__fit"),
        scores=warehouse.relation("int_onefold__scores"),
        clusters=warehouse.relation("int_onefold__clusters"),
    )
    asked = [{"entity_type": entity_type.name, **vars(hop)} for hop in hops]
    pairs = pa.Table.from_pylist(
        asked, pa.schema(dict.fromkeys(PAIR_COLUMNS, pa.string()))
    )
    rows = compare_pairs(settings, stored, pairs).to_pylist()
    least_scores = read_least_scores(warehouse, entity_type)
    return {
        hop: Comparison(
            matcher=row["matcher"],
            kind=entity_type.matchers[row["matcher"]].kind,
            through=entity_type.matchers[row["matcher"]].through,
            score=row["score"],
            least_score=least_scores.get(row["matcher"]),
            weight_bits=row["weight_bits"],
            decision=row["decision"],
            obstacle=row["obstacle"],
            is_match=row["is_match"],
            is_taken=not row["obstacle"]
            and reaches(row["score"], least_scores.get(row["matcher"])),
            evidence=in_order(
                entity_type, (Term(**term) for term in row["evidence"] or [])
            ),
        )
        for hop, row in zip(hops, rows, strict=True)
    }
