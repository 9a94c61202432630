"""The parts of a link's score, and the threshold that it is held against."""

from contextlib import suppress
from dataclasses import replace

import pyarrow as pa
from duckdb import BinderException, ColumnExpression, ConstantExpression

from onefold.errors import StaleStageError
from onefold.odds import bits_of
from onefold.reading.links import Link, Term
from onefold.settings import EntityType, Settings
from onefold.stages.compare import PAIR_COLUMNS, Stored, compare_pairs
from onefold.warehouse import Warehouse
from onefold.workbench.drawing.waterfall import Waterfall, waterfall

# A least score of 0 or 1 is infinitely many bits.
MOST_BITS = 53


def read_waterfall(
    warehouse: Warehouse, entity_type: EntityType, link: Link
) -> Waterfall:
    matcher, terms = entity_type.matchers.get(link.matcher), link.evidence
    if matcher and matcher.kind in ("composite", "identifiers"):
        # After a change of settings that is not built yet, only the total is known.
        with suppress(StaleStageError, BinderException):
            terms = _compared(warehouse, entity_type, link)
    return waterfall(link, terms, read_threshold(warehouse, entity_type, link.matcher))


def read_threshold(
    warehouse: Warehouse, entity_type: EntityType, matcher: str
) -> float | None:
    """From where the final resolver takes a pair: in bits if the matcher is learned."""
    least_scores = entity_type.resolvers[entity_type.final_resolver].matchers
    if matcher not in least_scores:
        return None
    least = least_scores[matcher]
    if entity_type.matchers[matcher].kind != "learned":
        return entity_type.matchers[matcher].least_score if least is None else least
    if least is not None:
        return max(-MOST_BITS, min(bits_of(least), MOST_BITS))
    [row] = warehouse.rows(
        """
        select max(decision_bits) as bits from $onefold__weights
        where entity_type = $type and matcher = $matcher
        """,
        type=entity_type.name,
        matcher=matcher,
    )
    bits: float | None = row["bits"]
    return bits


def _compared(
    warehouse: Warehouse, entity_type: EntityType, link: Link
) -> tuple[Term, ...]:
    """Only the learned matcher stores its evidence. Others compare the pair again."""
    ids = link.left_id, link.right_id
    needed = _with_clusters(warehouse, ids, entity_type.matchers[link.matcher].through)
    is_needed = ColumnExpression("record_id").isin(*map(ConstantExpression, needed))
    stored = Stored(
        warehouse.relation("int_onefold__cleaned_records").filter(is_needed),
        warehouse.relation("int_onefold__filtered_identifiers"),
        warehouse.relation("stg_onefold__external_scores"),
        warehouse.relation("int_onefold__fit"),
        warehouse.relation("int_onefold__scores"),
        warehouse.relation("int_onefold__clusters").filter(is_needed),
    )
    pair = dict(zip(PAIR_COLUMNS, (entity_type.name, link.matcher, *ids), strict=True))
    [row] = compare_pairs(
        Settings({entity_type.name: entity_type}), stored, pa.Table.from_pylist([pair])
    ).to_pylist()
    return _without_frequencies(
        entity_type, link, [Term(**term) for term in row["evidence"] or []]
    )


def _with_clusters(
    warehouse: Warehouse, ids: tuple[str, str], resolver: str | None
) -> set[str]:
    """A matcher that goes through a resolver compares its whole clusters."""
    if resolver is None:
        return set(ids)
    rows = warehouse.rows(
        """
        select record_id from $onefold__clusters
        where resolver = $resolver and cluster_id in (
            select cluster_id from $onefold__clusters
            where resolver = $resolver and record_id in $ids
        )
        """,
        resolver=resolver,
        ids=list(ids),
    )
    return {*ids, *(row["record_id"] for row in rows)}


def _without_frequencies(
    entity_type: EntityType, link: Link, terms: list[Term]
) -> tuple[Term, ...]:
    """Two records say nothing of how rare a word is, so such fields get no score here.

    They become one term, whose share is what the stored score has over the others.
    """
    matcher = entity_type.matchers[link.matcher]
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
