"""A changed entity for a reader: some of its records, and why they come together or part."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from onefold.inspection.explain.explanation import (
    UNCOMMITTED_CROSSWALK,
    Explanation,
    Step,
    explain,
)
from onefold.inspection.phrases import shortened
from onefold.inspection.plan.commit import ChangedEntity, Kind, read_old_ids
from onefold.inspection.project import Project
from onefold.inspection.reading.records import Record, read_records
from onefold.inspection.warehouse import Warehouse
from onefold.inspection.withholding import WITHHELD, Withholder, read_local_values

MOST_PARTS = 4
MOST_REASONS = 3
LONGEST_VALUE = 40


@dataclass(frozen=True)
class Example:
    """A removed record has no values."""

    record: str
    values: dict[str, str]


@dataclass(frozen=True)
class Part:
    """Records that pass from one id to another. An id is None for those added or removed."""

    old_id: str | None
    new_id: str | None
    record_count: int
    examples: list[Example]


@dataclass(frozen=True)
class Change:
    """`parts` are the largest of its `part_count`, and `reasons` are about the first two."""

    kind: Kind
    entity_type: str
    entity_id: str
    record_count: int
    part_count: int
    parts: list[Part]
    reasons: list[str]


def describe(copy: Project, last_seq: int, changed: ChangedEntity) -> Change:
    entity_type = copy.settings.entity_types[changed.entity_type]
    flows = changed.flows[:MOST_PARTS]
    explanation = _explanation(copy, changed)
    with copy.connect() as published:
        removed = [
            each for flow in flows if not flow.new_id for each in flow.record_ids
        ]
        labels = _former_labels(copy, published, removed) if removed else {}
        warehouse = with_new_clusters(published)
        ids = [each for flow in flows for each in flow.record_ids]
        records = read_records(warehouse, entity_type, ids)
        clusters = {str(record.entity_id) for record in records.values()}
        local_values = read_local_values(copy, warehouse, entity_type, clusters)
        reasons = (
            list(_reasons(warehouse, last_seq, explanation)) if explanation else []
        )

    withhold = local_values.withholder(clusters)
    examples = {
        each: Example(withhold(label), {}) for each, label in labels.items()
    } | {each: _example(copy, record, withhold) for each, record in records.items()}
    return Change(
        kind=changed.kind,
        entity_type=changed.entity_type,
        entity_id=changed.entity_id,
        record_count=sum(flow.record_count for flow in changed.flows),
        part_count=len(changed.flows),
        parts=[
            Part(
                flow.old_id,
                flow.new_id,
                flow.record_count,
                sorted(
                    (examples[each] for each in flow.record_ids if each in examples),
                    key=lambda example: example.record,
                ),
            )
            for flow in flows
        ],
        reasons=list(map(withhold, reasons[:MOST_REASONS])),
    )


def with_new_clusters(warehouse: Warehouse) -> Warehouse:
    """The trial build stops before the crosswalk, which so still names the removed records."""
    crosswalk = {"onefold__crosswalk": warehouse.resolved(UNCOMMITTED_CROSSWALK)}
    return replace(warehouse, relations={**warehouse.relations, **crosswalk})


def _explanation(copy: Project, changed: ChangedEntity) -> Explanation | None:
    """That of a record from each of the two largest parts, or else of two from the only one."""
    present = [flow.record_ids for flow in changed.flows if flow.new_id]
    ids = present[0] if len(present) == 1 else [each[0] for each in present]
    return explain(copy, ids[0], ids[1], changed.entity_type) if ids[1:] else None


def _reasons(warehouse: Warehouse, last_seq: int, found: Explanation) -> Iterator[str]:
    """Why two records are apart, or the links between them that join what was not joined before."""
    if not found.is_one_entity:
        yield f"{found.left.label} and {found.right.label} are no longer one entity."
        yield from (cause.message for cause in found.causes)
        return
    ids = [found.left.record_id, *(step.right.record_id for step in found.chain)]
    old_ids = read_old_ids(warehouse, last_seq, ids)
    for step in found.chain:
        left, right = (old_ids.get(end.record_id) for end in (step.left, step.right))
        if left is None or left != right:
            yield _link(step)


def _link(step: Step) -> str:
    pair = f"{step.left.label} and {step.right.label}"
    if judgement := step.judgement:
        author = f" by {judgement.author}" if judgement.author else ""
        reason = f": {judgement.reason}" if judgement.reason else "."
        return f"{pair} were judged the same{author}{reason}"
    if not (comparison := step.comparison):
        return f"{pair} are linked."
    levels = ", ".join(
        f"{term.attribute} {term.level}"
        for term in comparison.evidence
        if term.attribute and term.level != "missing"
    )
    verdict = f"Matcher '{comparison.matcher}' matches {pair}"
    return f"{verdict}: {levels}." if levels else f"{verdict}."


def _example(copy: Project, record: Record, withhold: Withholder) -> Example:
    is_local_key = record.source_name in copy.locally_keyed(record.entity_type)
    values = {
        name: shortened(withhold("; ".join(texts)), LONGEST_VALUE)
        for name in record.values
        if name not in copy.local_only(record.entity_type)
        and (texts := record.accepted(name))
    }
    label = f"{record.source_name}:{WITHHELD}" if is_local_key else record.label
    return Example(withhold(label), values)


def _former_labels(
    copy: Project, warehouse: Warehouse, ids: list[str]
) -> dict[str, str]:
    return {
        row["record_id"]: f"{row['source_name']}:"
        + (
            WITHHELD
            if row["source_name"] in copy.locally_keyed(row["entity_type"])
            else row["record_key"]
        )
        for row in warehouse.rows(
            "from $onefold__crosswalk where record_id in $ids", ids=ids
        )
    }
