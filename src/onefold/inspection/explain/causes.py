"""The stages that can keep two records apart, each in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from onefold.inspection.explain.comparisons import Comparison
from onefold.inspection.reading.entity import read_support
from onefold.inspection.reading.links import read_judgements
from onefold.inspection.reading.records import Record
from onefold.inspection.warehouse import Warehouse
from onefold.settings import EntityType, Matcher

Stage = Literal[
    "entity_type",
    "no_entity",
    "group_key",
    "judgement",
    "contradiction",
    "resolver",
    "rejected_value",
    "filtered_value",
    "scope",
    "exact_field",
    "no_shared_identifier",
    "no_score",
    "no_key_in_common",
    "below_threshold",
    "unused_matcher",
]


@dataclass(frozen=True)
class Cause:
    stage: Stage
    message: str


def barriers(entity_type: EntityType, left: Record, right: Record) -> Iterator[Cause]:
    """What no evidence and no judgement can cross."""
    for record in (left, right):
        if record.entity_id is None:
            yield Cause(
                "no_entity",
                f"{record.label} is an event with no usable identifier, so it has no entity.",
            )
    if (name := entity_type.group_key) is None:
        return
    if lacking := [each.label for each in (left, right) if not each.cleaned(name)]:
        yield Cause(
            "group_key",
            f"{name} is the group_key, and a record without it joins nothing. "
            f"It is missing in {' and '.join(lacking)}.",
        )
    elif left.cleaned(name) != right.cleaned(name):
        ours, theirs = (", ".join(each.accepted(name)) for each in (left, right))
        yield Cause(
            "group_key",
            f"{name} is the group_key, and nothing joins across its values: "
            f"{ours} and {theirs}.",
        )


def contradictions(
    warehouse: Warehouse, entity_type: EntityType, left: Record, right: Record
) -> Iterator[Cause]:
    """What forbids a merge of two records' entities."""
    entity_ids = [str(left.entity_id), str(right.entity_id)]
    ours, theirs = (read_judgements(warehouse, [each]) for each in entity_ids)
    both = f"The entities of {left.label} and {right.label}"
    for judgement in ours:
        if judgement.verdict != "same" and judgement in theirs:
            yield Cause(
                "judgement",
                f"{judgement.left_source}:{judgement.left_key} and "
                f"{judgement.right_source}:{judgement.right_key} were judged {judgement.verdict}"
                + (f" ({judgement.relation})" if judgement.relation else "")
                + (f" by {judgement.author}" if judgement.author else "")
                + (f": {judgement.reason}" if judgement.reason else "."),
            )
    bounded = {
        name: entity_type.attributes[name] for name in entity_type.bounded_attributes
    }
    supports = [
        read_support(warehouse, replace(entity_type, attributes=bounded), each)
        for each in entity_ids
        if bounded
    ]
    for name, attribute in bounded.items():
        held = [support[name] for support in supports]
        first, second = ({value.cleaned for value in each} for each in held)
        if attribute.unique and first and second and first.isdisjoint(second):
            values = " and ".join(each[0].spellings[0] for each in held)
            yield Cause(
                "contradiction", f"{both} differ in {name}, which is unique: {values}."
            )
        count, limit = len(first | second), attribute.limit
        if limit and count > max(limit, len(first), len(second)):
            yield Cause(
                "contradiction",
                f"{both} have {count} values of {name}, whose limit is {limit}.",
            )
    for row in warehouse.rows(
        """
        select source_name, list(record_key order by record_key) as keys
        from $onefold__crosswalk
        where entity_id in $ids and source_name in $sources
        group by source_name
        having count(distinct entity_id) = 2
        order by source_name
        """,
        ids=entity_ids,
        sources=entity_type.duplicate_free_sources,
    ):
        yield Cause(
            "contradiction",
            f"{both} each have a record of {row['source_name']}, "
            f"which is duplicate_free: {' and '.join(row['keys'])}.",
        )


def ignored_values(
    warehouse: Warehouse, entity_type: EntityType, left: Record, right: Record
) -> Iterator[Cause]:
    """The values that would have been compared, had they counted."""
    for name in entity_type.compared_attributes:
        rejected = {
            (value.text, value.rejection): None
            for record, other in ((left, right), (right, left))
            if any(each.rejection != "blank" for each in other.values[name])
            for value in record.values[name]
            if value.rejection not in (None, "blank")
        }
        for text, reason in rejected:
            yield Cause(
                "rejected_value",
                f'The {name} "{text}" counts as missing ({reason}). '
                "onefold__rejected_values lists such values.",
            )
        if shared := left.cleaned(name) & right.cleaned(name):
            for row in warehouse.rows(
                """
                from $int_onefold__filtered_identifiers
                where entity_type = $entity_type and identifier_type = $name and identifier_value in $shared
                """,
                entity_type=entity_type.name,
                name=name,
                shared=list(shared),
            ):
                yield Cause(
                    "filtered_value",
                    f"Both have the {name} {row['identifier_value']}, but an autofilter "
                    f"removed it for its {row['unique_connections']:,} connections. "
                    "The attribute's allow option keeps a value.",
                )


def no_match(
    matcher: Matcher, found: Comparison, left: Record, right: Record
) -> Cause | None:
    """Why a matcher gave no match that the final resolver could take."""
    title = f"Matcher '{matcher.name}'"
    if found.least_score is None:
        message = f"{title} matches them, but the final resolver does not use it."
        return (
            Cause("unused_matcher", message)
            if found.is_match and not found.obstacle
            else None
        )
    if found.obstacle == "sources":
        return Cause(
            "scope",
            f"{title} does not compare {left.source_name} with {right.source_name}.",
        )
    if found.obstacle == "exact_field" and matcher.kind == "composite":
        unequal = [
            f"{term.attribute} is {term.level}"
            for term in found.evidence
            if term.attribute in matcher.exact_names and term.level != "same"
        ]
        return Cause(
            "exact_field",
            f"{title} compares only records that agree on its exact fields, "
            f"and {' and '.join(unequal)}.",
        )
    if found.score is None:
        return Cause("no_score", f"{title} has no score for this pair.")
    if found.is_taken:
        return Cause(
            "no_key_in_common",
            f"{title} would match them, but never compared them: they have no blocking "
            "key in common, or only one whose block was capped. See onefold__blocking, "
            "and add a key to the matcher's blocking_keys.",
        )
    if matcher.kind == "identifiers":
        return Cause(
            "no_shared_identifier",
            f"{title} finds no {' or '.join(matcher.attributes)} in common.",
        )
    threshold = "the resolver's least score" if found.is_match else "its threshold"
    message = f"{title} scores them {found.score:.3g}, below {threshold} of {found.least_score:.3g}."
    if against := [
        term for term in found.evidence if term.attribute and (term.bits or 0) < 0
    ]:
        worst = min(against, key=lambda term: term.bits or 0)
        message += f" Most against them is {worst.attribute}: {worst.level}."
    return Cause("below_threshold", message)
