"""Audits and their answers, kept in the warehouse so that estimates need no build."""

from dataclasses import asdict, dataclass

from onefold.inspection.audit.sampling import draw_sample
from onefold.inspection.warehouse import Warehouse
from onefold.settings import EntityType

USUAL_SIZE = 100
VERDICTS = ("same", "different", "unsure")


@dataclass(frozen=True)
class AuditPair:
    entity_type: str
    audit_number: int
    pair_number: int
    left_id: str
    right_id: str
    is_merged: bool
    verdict: str | None
    author: str | None

    @property
    def is_mistake(self) -> bool:
        return self.verdict == ("different" if self.is_merged else "same")


@dataclass(frozen=True)
class Estimate:
    """A figure is None until a pair of the kind that it needs has been answered."""

    entity_type: str
    pair_count: int
    open_count: int
    example_count: int
    mistake_count: int
    is_current: bool
    pairwise_precision: float | None
    precision_low: float | None
    precision_high: float | None
    pairwise_recall: float | None
    recall_low: float | None
    recall_high: float | None
    note: str


def start_audit(warehouse: Warehouse, entity_type: EntityType, size: int) -> None:
    """Earlier audits stay in the table, and no longer count."""
    (latest,) = warehouse.rows(
        """
        select
            (select coalesce(max(audit_number), 0) + 1 from $onefold__audit_pairs where entity_type = $type)
                as audit_number,
            (select max_by(commit_id, seq) from $onefold__ledger where event_type = 'COMMIT_CLOSED')
                as commit_id
        """,
        type=entity_type.name,
    )
    sample = draw_sample(warehouse, entity_type, size, seed=latest["audit_number"])
    audit = latest | {
        "entity_type": entity_type.name,
        "merged_pair_count": sample.merged_pair_count,
    }
    numbers: dict[frozenset[str], int] = {}
    # A sample that an interruption cut short would pass for a whole one.
    warehouse.connection.begin()
    for draw in sample.draws:
        pair = frozenset((draw.left_id, draw.right_id))
        number = {"pair_number": numbers.setdefault(pair, len(numbers) + 1)}
        warehouse.insert("onefold__audit_pairs", audit | number | asdict(draw))
    warehouse.connection.commit()


def read_pairs(warehouse: Warehouse, entity_type: str) -> list[AuditPair]:
    """Those of the latest audit, in their order."""
    rows = warehouse.rows(
        """
        select distinct on (pair_number)
            entity_type, audit_number, pair_number, left_id, right_id, is_merged, verdict, author
        from $onefold__audit_pairs where entity_type = $type
        qualify audit_number = max(audit_number) over ()
        order by pair_number, left_id
        """,
        type=entity_type,
    )
    return [AuditPair(**row) for row in rows]


def store_verdict(warehouse: Warehouse, pair: AuditPair) -> None:
    names = "entity_type", "audit_number", "pair_number", "verdict", "author"
    warehouse.connection.execute(
        warehouse.resolved(
            """
            update $onefold__audit_pairs set verdict = $verdict, author = $author
            where entity_type = $entity_type and audit_number = $audit_number and pair_number = $pair_number
            """
        ),
        {name: getattr(pair, name) for name in names},
    )


def read_estimates(warehouse: Warehouse) -> dict[str, Estimate]:
    rows = warehouse.rows("from $int_onefold__audit_estimates order by entity_type")
    return {row["entity_type"]: Estimate(**row) for row in rows}
