"""The parts of a link's score, and the threshold that it is held against."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from duckdb import BinderException

from onefold.errors import StaleStageError
from onefold.inspection.reading.links import (
    Link,
    Term,
    read_evidence,
    read_least_scores,
    terms_of,
)
from onefold.inspection.scoring import Pair, score_alone
from onefold.inspection.warehouse import Warehouse
from onefold.primitives.odds import bits_of
from onefold.settings import EntityType, Matcher
from onefold.workbench.drawing.evidence import Evidence, evidence

# A least score of 0 or 1 is infinitely many bits.
MOST_BITS = 53


def read_bars(warehouse: Warehouse, entity_type: EntityType, link: Link) -> Evidence:
    """Only the learned matcher stores its evidence. Others compare the pair again."""
    matcher = entity_type.matchers.get(link.matcher)
    terms: Sequence[Term] = ()
    if link.weight_bits is not None:
        terms = read_evidence(warehouse, entity_type, [link])[link]
    elif matcher and matcher.kind in ("composite", "identifiers"):
        # After a change of settings that is not built yet, only the total is known.
        with suppress(StaleStageError, BinderException):
            pair = Pair(link.left_id, link.right_id, link.matcher)
            scored = score_alone(warehouse, entity_type, pair)
            terms = _without_frequencies(matcher, terms_of(entity_type, scored))
    return evidence(link, terms, read_threshold(warehouse, entity_type, link.matcher))


def read_threshold(
    warehouse: Warehouse, entity_type: EntityType, matcher: str
) -> float | None:
    """From where the final resolver takes a pair: in bits if the matcher is learned."""
    least = read_least_scores(warehouse, entity_type).get(matcher)
    if least is None or entity_type.matchers[matcher].kind != "learned":
        return least
    return max(-MOST_BITS, min(bits_of(least), MOST_BITS))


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
