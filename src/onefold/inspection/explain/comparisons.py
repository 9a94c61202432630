"""What the matchers make of given pairs, whether or not the build compared them."""

from collections.abc import Sequence
from dataclasses import dataclass

from onefold.inspection.reading.links import Term, reaches, read_least_scores, terms_of
from onefold.inspection.scoring import Pair, score_pairs
from onefold.inspection.warehouse import Warehouse
from onefold.settings import EntityType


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
    warehouse: Warehouse, entity_type: EntityType, hops: Sequence[Pair]
) -> dict[Pair, Comparison]:
    rows = score_pairs(warehouse, entity_type, hops)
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
            evidence=terms_of(entity_type, row),
        )
        for hop, row in zip(hops, rows, strict=True)
    }
