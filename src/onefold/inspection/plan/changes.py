"""A changed entity for a reader: some of its records, and why they come together or part."""

from contextlib import suppress
from dataclasses import dataclass, replace

from onefold.inspection.errors import NotBuiltError
from onefold.inspection.explain.explanation import Step, explain
from onefold.inspection.phrases import shortened
from onefold.inspection.plan.commit import ChangedEntity, Flow, Kind, read_old_ids
from onefold.inspection.project import Project
from onefold.inspection.reading.records import read_records
from onefold.inspection.withholding import WITHHELD, Withholder, read_local_values
from onefold.settings import EntityType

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
    """Of an entity type that the settings no longer have, only the counts are known."""
    flows = changed.flows[:MOST_PARTS]
    examples: dict[str, Example] = {}
    reasons: list[str] = []
    if entity_type := copy.settings.entity_types.get(changed.entity_type):
        reasons, linked = _reasons(copy, last_seq, changed)
        flows = [_showing(flow, linked) for flow in flows]
        ids = [each for flow in flows for each in flow.record_ids]
        examples, withhold = _examples(copy, entity_type, ids)
        reasons = list(map(withhold, reasons))

    def part(flow: Flow) -> Part:
        shown = [examples[each] for each in flow.record_ids if each in examples]
        shown.sort(key=lambda example: example.record)
        return Part(flow.old_id, flow.new_id, flow.record_count, shown)

    return Change(
        kind=changed.kind,
        entity_type=changed.entity_type,
        entity_id=changed.entity_id,
        record_count=sum(flow.record_count for flow in changed.flows),
        part_count=len(changed.flows),
        parts=list(map(part, flows)),
        reasons=reasons,
    )


def _examples(
    copy: Project, entity_type: EntityType, ids: list[str]
) -> tuple[dict[str, Example], Withholder]:
    """The records by id, and what keeps their entities' local values out of a text."""
    with copy.connect() as built:
        warehouse = built.before_commit()
        records = read_records(warehouse, entity_type, ids)
        cluster_ids = {str(record.entity_id) for record in records.values()}
        local_values = read_local_values(copy, warehouse, entity_type, cluster_ids)
    withhold = local_values.withholder(cluster_ids)

    def label(source: str, key: str) -> str:
        is_local = source in copy.locally_keyed(entity_type.name)
        return f"{source}:{WITHHELD if is_local else withhold(key)}"

    examples = {
        record_id: Example(
            label(record.source_name, record.record_key),
            {
                name: shortened(withhold("; ".join(texts)), LONGEST_VALUE)
                for name in record.values
                if name not in copy.local_only(entity_type.name)
                and (texts := record.accepted(name))
            },
        )
        for record_id, record in records.items()
    }
    # The trial build stops before the crosswalk, so that still names the removed records.
    if removed := [each for each in ids if each not in records]:
        with suppress(NotBuiltError), copy.connect() as warehouse:
            for row in warehouse.rows(
                "from $onefold__crosswalk where record_id in $ids", ids=removed
            ):
                name = label(row["source_name"], row["record_key"])
                examples[row["record_id"]] = Example(name, {})
    return examples, withhold


def _reasons(
    copy: Project, last_seq: int, changed: ChangedEntity
) -> tuple[list[str], dict[str, str | None]]:
    """Why the two largest parts are apart, or the links that join what was not joined before.

    With them come the records at the ends of those links, and the id that each had.
    """
    present = [flow.record_ids for flow in changed.flows if flow.new_id]
    ids = present[0] if len(present) == 1 else [each[0] for each in present]
    if len(ids) < 2:
        return [], {}
    found = explain(copy, ids[0], ids[1], changed.entity_type)
    if not found.is_one_entity:
        parting = (
            f"{found.left.label} and {found.right.label} are no longer one entity."
        )
        return [parting, *(cause.message for cause in found.causes[:MOST_REASONS])], {}

    with copy.connect() as warehouse:
        chained = [ids[0], *(step.right.record_id for step in found.chain)]
        old_ids = read_old_ids(warehouse, last_seq, chained)
    links = [
        step
        for step in found.chain
        if step.left.record_id not in old_ids
        or old_ids[step.left.record_id] != old_ids.get(step.right.record_id)
    ][:MOST_REASONS]
    ends = (end.record_id for step in links for end in (step.left, step.right))
    return list(map(_link, links)), {each: old_ids.get(each) for each in ends}


def _showing(flow: Flow, linked: dict[str, str | None]) -> Flow:
    """The flow, with those of its records first that a reason names."""
    named = [each for each, old_id in linked.items() if old_id == flow.old_id]
    ids = list(dict.fromkeys(named + flow.record_ids))
    return replace(flow, record_ids=ids[: len(flow.record_ids)])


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
