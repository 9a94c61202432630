"""An explanation for the terminal."""

from collections.abc import Iterator

from onefold.inspection.explain.comparisons import Comparison
from onefold.inspection.explain.explanation import Explanation, Step
from onefold.inspection.phrases import aligned, shortened
from onefold.inspection.reading.links import Term
from onefold.inspection.reading.records import Record

LONGEST_VALUE = 60
OBSTACLES = {
    "no_record": "one of them takes no part",
    "same_cluster": "an earlier resolver has already joined them",
    "sources": "it does not compare these sources",
    "group_key": "the group_key keeps them apart",
    "exact_field": "an exact field keeps them apart",
}
WHOLE_PAIR_TERMS = {
    "prior": "the odds that any two records match",
    "relatives": "the chance that they are only look-alikes",
    "rivals": "other candidates in a duplicate_free source",
}


def lines_of(found: Explanation) -> Iterator[str]:
    left, right = found.left, found.right
    noun = "entity" if found.is_committed else "cluster"
    if found.is_one_entity:
        yield f"{left.label} and {right.label} are one {noun}: {left.entity_type} {left.entity_id}."
    else:
        yield f"{left.label} and {right.label} are not one {noun}."
    if not found.is_committed:
        yield "This is the last build's grouping, which has not been committed."
    if found.causes:
        yield from ("", "Why")
        yield from (f"  {cause.message}" for cause in found.causes)
        yield from (
            f"  Review {each.review_id} is open on them." for each in found.reviews
        )
    if found.chain:
        yield from ("", "Chain")
        yield from aligned(map(_step, found.chain))
    if left.entity_type == right.entity_type:
        yield from ("", "Values")
        rows = [[name, _value(left, name), _value(right, name)] for name in left.values]
        yield from aligned([["", left.label, right.label], *rows])
    for comparison in found.comparisons:
        title = f"Matcher '{comparison.matcher}' ({comparison.kind})"
        if comparison.through:
            title += f", on their clusters by '{comparison.through}'"
        yield from ("", f"{title}: {_verdict(comparison)}")
        yield from aligned(
            _term(term)
            for term in comparison.evidence
            if term.attribute or round(term.bits or 0, 1)
        )


def _step(step: Step) -> list[str]:
    row = [f"{step.left.label} {'-/-' if step.is_cut else '---'} {step.right.label}"]
    if (comparison := step.comparison) is not None:
        levels = ", ".join(
            f"{term.attribute} {_level(term)}"
            for term in comparison.evidence
            if term.attribute and term.level != "missing"
        )
        through = f" through {comparison.through}" if comparison.through else ""
        row += [comparison.matcher + through, _strength(comparison), levels]
    if (judgement := step.judgement) is not None:
        author = f"by {judgement.author}" if judgement.author else ""
        row += ["judged same", author, judgement.reason or ""]
    return row


def _value(record: Record, attribute: str) -> str:
    return "; ".join(
        shortened(value.text, LONGEST_VALUE)
        + (f" ({value.rejection})" if value.rejection else "")
        for value in record.values[attribute]
    )


def _verdict(comparison: Comparison) -> str:
    if comparison.score is None:
        return "no score"
    verdict = comparison.decision or ("MATCH" if comparison.is_match else "NO_MATCH")
    if comparison.obstacle:
        verdict = f"but {OBSTACLES[comparison.obstacle]}"
    return f"{_strength(comparison)}, {verdict}"


def _strength(comparison: Comparison) -> str:
    parts = (
        _number("score {:.4g}", comparison.score),
        _number("{:+.1f} bits", comparison.weight_bits),
    )
    return ", ".join(filter(None, parts))


def _term(term: Term) -> list[str]:
    return [
        term.attribute or str(term.level),
        str(term.level) if term.attribute else "",
        _number("{:+5.1f} bits", term.bits) or _number("score {:.3g}", term.score),
        _number("weight {:g}", term.weight),
        "" if term.attribute else WHOLE_PAIR_TERMS.get(str(term.level), ""),
    ]


def _level(term: Term) -> str:
    return (
        f"{term.level}{_number(' {:+.1f}', term.bits)}{_number(' {:.2f}', term.score)}"
    )


def _number(pattern: str, number: float | None) -> str:
    return "" if number is None else pattern.format(number)
