"""Putting the chain, the comparisons and the causes together."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations

from onefold.errors import OnefoldError
from onefold.inspection.errors import NotBuiltError
from onefold.inspection.explain import causes
from onefold.inspection.explain.causes import Cause
from onefold.inspection.explain.chain import find_chain, find_rivals
from onefold.inspection.explain.comparisons import Comparison, compare
from onefold.inspection.project import Project
from onefold.inspection.reading.links import AppliedJudgement, read_judgements
from onefold.inspection.reading.lookup import find_records
from onefold.inspection.reading.records import Record, read_records
from onefold.inspection.reading.reviews import Review, read_reviews
from onefold.inspection.scoring import Pair
from onefold.inspection.warehouse import Warehouse
from onefold.settings import EntityType, Settings

# Only so many of the entities on a chain are searched for contradictions.
MOST_ENTITIES = 6


@dataclass(frozen=True)
class Step:
    """A match or a `same` judgement. It `is_cut` if its records are in two entities."""

    left: Record
    right: Record
    comparison: Comparison | None
    judgement: AppliedJudgement | None
    is_cut: bool


@dataclass(frozen=True)
class Explanation:
    """`comparisons` are of the two records themselves, one for each matcher.

    Unless it `is_committed`, the records' entity ids are those of clusters.
    """

    is_one_entity: bool
    left: Record
    right: Record
    causes: list[Cause] = field(default_factory=list)
    chain: list[Step] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    reviews: list[Review] = field(default_factory=list)
    is_committed: bool = True


def explain(
    project: Project, left: str, right: str, entity_type: str | None
) -> Explanation:
    """Explain the last build's grouping, even if a gate kept it from being committed."""
    with project.connect() as warehouse:
        is_committed = _is_committed(project, warehouse)
        if not is_committed:
            warehouse = warehouse.before_commit()
        records = find_records(warehouse, project.settings, [left, right], entity_type)
        found = _explain(warehouse, project.settings, *records)
        if not is_committed:
            return replace(found, is_committed=False)
        entity_ids = {record.entity_id for record in records}
        reviews = [
            review
            for review in read_reviews(warehouse, entity_id=records[0].entity_id or "")
            if {review.left_entity_id, review.right_entity_id} == entity_ids
            and not review.is_inside_one_entity
        ]
        return replace(found, reviews=reviews)


def _is_committed(project: Project, warehouse: Warehouse) -> bool:
    """Whether the crosswalk is the last build's. Refuses stages that do not belong together."""
    builds = {
        row["stage"]: json.loads(row["entry"])
        for row in warehouse.rows("from $int_onefold__build_log")
    }
    read, resolved, published = (
        builds.get(stage, {"build_order": 0, "is_partial": True})
        for stage in (
            "onefold__observations",
            "int_onefold__clusters",
            "onefold__crosswalk",
        )
    )
    if (
        read["is_partial"]
        or resolved["is_partial"]
        or resolved["build_order"] < read["build_order"]
    ):
        raise NotBuiltError("the last build did not resolve all records")
    if resolved["resolving_digest"] != project.settings_digest:
        raise NotBuiltError("the last build had other settings or --vars")
    return bool(published["build_order"] > resolved["build_order"])


def _explain(
    warehouse: Warehouse, settings: Settings, left: Record, right: Record
) -> Explanation:
    if left.record_id == right.record_id:
        raise OnefoldError(f"Both names are of {left.label}. Name two records.")
    if left.entity_type != right.entity_type:
        message = f"Entity types never mix, and these are {left.entity_type} and {right.entity_type}."
        return Explanation(False, left, right, [Cause("entity_type", message)])
    entity_type = settings.entity_types[left.entity_type]
    is_one_entity = left.entity_id is not None and left.entity_id == right.entity_id

    direct = [
        Pair(left.record_id, right.record_id, name) for name in entity_type.matchers
    ]
    hops = find_chain(warehouse, entity_type, left, right)
    scored = [*direct, *(hop for hop in hops if hop.matcher)]
    compared = compare(warehouse, entity_type, scored)
    comparisons = [compared[hop] for hop in direct]
    chain = _steps(warehouse, entity_type, hops, compared)
    if is_one_entity:
        return Explanation(True, left, right, [], chain, comparisons)

    found = _causes(warehouse, entity_type, (left, right), chain, comparisons)
    return Explanation(False, left, right, found, chain, comparisons)


def _causes(
    warehouse: Warehouse,
    entity_type: EntityType,
    ends: tuple[Record, Record],
    chain: list[Step],
    comparisons: list[Comparison],
) -> list[Cause]:
    if barriers := list(causes.barriers(entity_type, *ends)):
        return [*barriers, *causes.ignored_values(warehouse, entity_type, *ends)]
    cuts = [step for step in chain if step.is_cut]
    forbidding = _contradictions(
        warehouse, entity_type, [*ends, *(step.right for step in cuts)]
    )
    if cuts and forbidding:
        return forbidding
    # Beside a chain, only the learned matcher's refusal counts against the two.
    unmatched = [
        cause
        for each in comparisons
        if not cuts or (each.decision == "NO_MATCH" and not each.obstacle)
        if (cause := causes.no_match(entity_type.matchers[each.matcher], each, *ends))
    ]
    if cuts:
        found = (cause for step in cuts for cause in _cut(warehouse, entity_type, step))
        return list(dict.fromkeys([*unmatched, *found]))
    return [
        *forbidding,
        *causes.ignored_values(warehouse, entity_type, *ends),
        *unmatched,
    ]


def _steps(
    warehouse: Warehouse,
    entity_type: EntityType,
    hops: list[Pair],
    compared: dict[Pair, Comparison],
) -> list[Step]:
    ids = {record_id for hop in hops for record_id in (hop.left_id, hop.right_id)}
    records = read_records(warehouse, entity_type, ids)
    entity_ids = {record.entity_id for record in records.values() if record.entity_id}
    judged = {
        frozenset((each.left_id, each.right_id)): each
        for each in read_judgements(warehouse, entity_ids)
        if each.verdict == "same"
    }
    return [
        Step(
            records[hop.left_id],
            records[hop.right_id],
            compared.get(hop),
            judged.get(frozenset((hop.left_id, hop.right_id))),
            is_cut=records[hop.left_id].entity_id != records[hop.right_id].entity_id,
        )
        for hop in hops
    ]


def _contradictions(
    warehouse: Warehouse, entity_type: EntityType, records: list[Record]
) -> list[Cause]:
    """Those between the first two records' entities or, failing that, any other two."""
    by_entity: dict[str | None, Record] = {}
    for record in records:
        by_entity.setdefault(record.entity_id, record)
    for pair in combinations(list(by_entity.values())[:MOST_ENTITIES], 2):
        if found := list(causes.contradictions(warehouse, entity_type, *pair)):
            return found
    return []


def _cut(warehouse: Warehouse, entity_type: EntityType, step: Step) -> list[Cause]:
    """A match that the resolver left out, and what it would have been at odds with."""
    resolver = entity_type.resolvers[entity_type.final_resolver]
    known = step.left.entity_id, step.right.entity_id
    sentences = [
        f"Resolver '{resolver.name}' ({resolver.kind}) cut the match between "
        f"{step.left.label} and {step.right.label}."
    ]
    conflicts = []
    for record, partner in ((step.left, step.right), (step.right, step.left)):
        ids = find_rivals(warehouse, entity_type, record.record_id, known)
        if rivals := list(read_records(warehouse, entity_type, ids).values()):
            labels = ", ".join(rival.label for rival in rivals)
            sentences.append(
                f"{record.label} also matches {labels}, of another entity."
            )
            conflicts += _contradictions(warehouse, entity_type, [partner, *rivals])
    return [
        Cause("resolver", " ".join([*sentences, *_dissent(warehouse, step)])),
        *conflicts,
    ]


def _dissent(warehouse: Warehouse, step: Step) -> Iterator[str]:
    """The weakest pair between the two entities, if it is no match."""
    for row in warehouse.rows(
        """
        with members as (from $onefold__crosswalk where entity_id in $ids)

        select
            lefts.source_name || ':' || lefts.record_key as left_label,
            rights.source_name || ':' || rights.record_key as right_label,
            scores.weight_bits,
            scores.levels
        from $onefold__scores as scores
        inner join members as lefts on scores.left_id = lefts.record_id
        inner join members as rights on scores.right_id = rights.record_id
        where lefts.entity_id != rights.entity_id and scores.decision != 'MATCH'
        order by scores.weight_bits, left_label, right_label
        limit 1
        """,
        ids=[step.left.entity_id, step.right.entity_id],
    ):
        yield (
            f"Against a merge speak {row['left_label']} and {row['right_label']}, "
            f"at {row['weight_bits']:+.1f} bits ({row['levels']})."
        )
