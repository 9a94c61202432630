"""A link's evidence as bars for and against a match."""

from collections.abc import Sequence
from dataclasses import dataclass

from onefold.inspection.reading.links import Link, Term
from onefold.workbench.drawing.scale import Scale, Span

# Every chart has one scale, so that bars can be compared between pages.
BITS = Scale(-20, 20)
SHARES = Scale(0, 1)
LEAST_BITS_SHOWN = 0.05


@dataclass(frozen=True)
class Bar:
    term: Term
    amount: float | None
    span: Span


@dataclass(frozen=True)
class Evidence:
    """`threshold` is None if the final resolver does not read the link's matcher."""

    link: Link
    bars: list[Bar]
    threshold: float | None
    scale: Scale


def evidence(link: Link, terms: Sequence[Term], threshold: float | None) -> Evidence:
    """In bits for the learned matcher, and in shares of the score for any other."""
    if link.weight_bits is None:
        scale, amounts = SHARES, _shares(link, terms)
    else:
        terms = [
            t for t in terms if t.attribute or abs(t.bits or 0) >= LEAST_BITS_SHOWN
        ]
        terms = [each for each in terms if each.level != "missing"]
        scale, amounts = BITS, [term.bits for term in terms]
    bars = [
        Bar(term, amount, scale.span(0, amount or 0))
        for term, amount in zip(terms, amounts, strict=True)
    ]
    return Evidence(link, bars, threshold, scale)


def _shares(link: Link, terms: Sequence[Term]) -> list[float | None]:
    """A field with a weight and no score takes what the others leave of the total."""
    weight = sum(term.weight or 0 for term in terms) or 1
    shares = [
        None if term.score is None else term.score * (term.weight or 0) / weight
        for term in terms
    ]
    rest = link.score - sum(share or 0 for share in shares)
    return [
        rest if share is None and term.weight else share
        for term, share in zip(terms, shares, strict=True)
    ]
