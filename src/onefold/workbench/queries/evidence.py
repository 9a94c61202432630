"""The parts of a link's score, and the threshold that it is held against."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from duckdb import BinderException, ColumnExpression, ConstantExpression

from onefold.engine import Relation
from onefold.errors import StaleStageError
from onefold.inspection.explain.chain import Hop
from onefold.inspection.explain.comparisons import compare
from onefold.inspection.reading.links import Link, Term, read_least_scores, read_links
from onefold.inspection.warehouse import Warehouse
from onefold.primitives.odds import bits_of
from onefold.settings import EntityType, Matcher, Settings
from onefold.workbench.drawing.waterfall import Waterfall, waterfall

# A least score of 0 or 1 is infinitely many bits.
MOST_BITS = 53


@dataclass(frozen=True)
class _Narrowed(Warehouse):
    """The warehouse with only some records, so that comparing them loads no others."""

    record_ids: Collection[str]

    def relation(self, model: str) -> Relation:
        whole = super().relation(model)
        ids = map(ConstantExpression, self.record_ids)
        is_kept = ColumnExpression("record_id").isin(*ids)
        return whole.filter(is_kept) if "record_id" in whole.columns else whole


def without_evidence(warehouse: Warehouse) -> Warehouse:
    """For reading many links. Unpacking the evidence is most of their cost."""
    none = f"(from {warehouse.relations['onefold__evidence']} limit 0)"
    return replace(
        warehouse, relations={**warehouse.relations, "onefold__evidence": none}
    )


def read_waterfall(
    warehouse: Warehouse, entity_type: EntityType, link: Link
) -> Waterfall:
    """Only the learned matcher stores its evidence. Others compare the pair again."""
    matcher = entity_type.matchers.get(link.matcher)
    terms: Sequence[Term] = ()
    if link.weight_bits is not None:
        stored = read_links(warehouse, entity_type, [link.left_id, link.right_id])
        terms = next(each.evidence for each in stored if each.matcher == link.matcher)
    elif matcher and matcher.kind in ("composite", "identifiers"):
        # After a change of settings that is not built yet, only the total is known.
        with suppress(StaleStageError, BinderException):
            ids = _compared_records(warehouse, matcher, link)
            narrowed = _Narrowed(warehouse.connection, warehouse.relations, ids)
            hop = Hop(link.left_id, link.right_id, link.matcher)
            settings = Settings({entity_type.name: entity_type})
            compared = compare(narrowed, settings, entity_type, [hop])[hop]
            terms = _without_frequencies(matcher, compared.evidence)
    return waterfall(link, terms, read_threshold(warehouse, entity_type, link.matcher))


def read_threshold(
    warehouse: Warehouse, entity_type: EntityType, matcher: str
) -> float | None:
    """From where the final resolver takes a pair: in bits if the matcher is learned."""
    least = read_least_scores(warehouse, entity_type).get(matcher)
    if least is None or entity_type.matchers[matcher].kind != "learned":
        return least
    return max(-MOST_BITS, min(bits_of(least), MOST_BITS))


def _compared_records(warehouse: Warehouse, matcher: Matcher, link: Link) -> set[str]:
    """A matcher that goes through a resolver compares its whole clusters."""
    ids = [link.left_id, link.right_id]
    if matcher.through is None:
        return set(ids)
    rows = warehouse.rows(
        """
        select record_id from $onefold__clusters
        where resolver = $resolver and cluster_id in (
            select cluster_id from $onefold__clusters
            where resolver = $resolver and record_id in $ids
        )
        """,
        resolver=matcher.through,
        ids=ids,
    )
    return {*ids, *(row["record_id"] for row in rows)}


def _without_frequencies(matcher: Matcher, terms: Sequence[Term]) -> tuple[Term, ...]:
    """Two records say nothing of how rare a word is, so such fields get no score here.

    They become one term, whose share is what the stored score has over the others.
    """
    fields = matcher.target_fields if matcher.kind == "composite" else ()
    names = {field.field_name for field in fields if field.consider_term_frequency}
    rare = [term for term in terms if term.attribute in names]
    if not rare:
        return tuple(terms)
    together = replace(
        rare[0],
        attribute=" + ".join(str(term.attribute) for term in rare),
        score=None,
        weight=sum(term.weight or 0 for term in rare),
    )
    return (*(term for term in terms if term not in rare), together)
