"""What stands between two records: scores, their evidence, and judgements."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from onefold.inspection.warehouse import Row, Warehouse
from onefold.matchers.links import TOLERANCE
from onefold.primitives.odds import probability
from onefold.settings import EntityType


@dataclass(frozen=True)
class Term:
    """A part of a score. One with no attribute, such as the prior, is the whole pair's.

    The learned matcher gives `bits`, and the composite a `score` and a `weight`.
    """

    attribute: str | None
    level: str | None
    bits: float | None = None
    score: float | None = None
    weight: float | None = None


@dataclass(frozen=True)
class Link:
    """A scored pair. `is_match` says whether the final resolver takes it as a match."""

    matcher: str
    left_id: str
    right_id: str
    score: float
    weight_bits: float | None
    decision: str | None
    is_match: bool


@dataclass(frozen=True)
class AppliedJudgement:
    left_id: str
    right_id: str
    left_source: str
    left_key: str
    right_source: str
    right_key: str
    verdict: str
    relation: str | None
    reason: str | None
    author: str | None


def read_links(
    warehouse: Warehouse, entity_type: EntityType, record_ids: Collection[str]
) -> list[Link]:
    """The scored pairs among these records, strongest first."""
    rows = warehouse.rows(
        """
        select matcher, left_id, right_id, score, weight_bits, decision
        from $onefold__scores where left_id in $ids and right_id in $ids
        order by score desc, weight_bits desc, left_id, right_id, matcher
        """,
        ids=list(record_ids),
    )
    least_scores = read_least_scores(warehouse, entity_type)
    return [
        Link(**row, is_match=reaches(row["score"], least_scores.get(row["matcher"])))
        for row in rows
    ]


def read_evidence(
    warehouse: Warehouse, entity_type: EntityType, links: Collection[Link]
) -> dict[Link, tuple[Term, ...]]:
    """Only the learned matcher stores it. Any other's links have no terms."""
    terms = defaultdict(list)
    for row in warehouse.rows(
        "from $onefold__evidence where left_id in $lefts and right_id in $rights order by level",
        lefts=list({link.left_id for link in links}),
        rights=list({link.right_id for link in links}),
    ):
        term = Term(row["attribute"], row["level"], row["bits"])
        terms[row["matcher"], row["left_id"], row["right_id"]].append(term)
    return {
        link: _in_order(entity_type, terms[link.matcher, link.left_id, link.right_id])
        for link in links
    }


def terms_of(entity_type: EntityType, scored: Row) -> tuple[Term, ...]:
    """The evidence of a pair that was scored again."""
    return _in_order(entity_type, (Term(**term) for term in scored["evidence"] or []))


def _in_order(entity_type: EntityType, terms: Iterable[Term]) -> tuple[Term, ...]:
    """The attributes as the settings list them, and then the whole pair's terms."""
    places = {name: place for place, name in enumerate(entity_type.attributes)}
    return tuple(
        sorted(terms, key=lambda term: places.get(term.attribute or "", len(places)))
    )


def read_least_scores(
    warehouse: Warehouse, entity_type: EntityType
) -> dict[str, float]:
    """The score from which each matcher of the final resolver makes a match."""
    cuts = {
        row["matcher"]: float(probability(np.array(row["decision_bits"])))
        for row in warehouse.rows(
            "select distinct matcher, decision_bits from $onefold__weights where entity_type = $name",
            name=entity_type.name,
        )
    }
    resolver = entity_type.resolvers[entity_type.final_resolver]
    return {
        name: cuts.get(name, entity_type.matchers[name].least_score)
        if least is None
        else least
        for name, least in resolver.matchers.items()
    }


def reaches(score: float | None, least: float | None) -> bool:
    return score is not None and least is not None and score >= least - TOLERANCE


def read_judgements(
    warehouse: Warehouse, entity_ids: Collection[str]
) -> list[AppliedJudgement]:
    """The applied judgements that name a record of one of these entities."""
    rows = warehouse.rows(
        """
        with members as (
            select record_id from $onefold__crosswalk where entity_id in $ids
        )
        select
            left_id, right_id, left_source, left_key, right_source, right_key,
            verdict, relation, reason, author
        from $onefold__judgements
        where is_applied and (left_id in (from members) or right_id in (from members))
        order by all
        """,
        ids=list(entity_ids),
    )
    return [AppliedJudgement(**row) for row in rows]
