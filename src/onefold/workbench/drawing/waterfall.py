"""A link's evidence as steps that add up to its score."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from onefold.inspection.reading.links import Link, Term
from onefold.workbench.drawing.scale import Scale, Span

# A veto would flatten every other step, so it comes last and runs off the scale.
VETO_BITS = -100
BITS_SHOWN_OF_A_VETO = 20


@dataclass(frozen=True)
class Step:
    term: Term
    amount: float | None
    span: Span


@dataclass(frozen=True)
class Waterfall:
    """`threshold` is None if the final resolver does not read the link's matcher."""

    link: Link
    steps: list[Step]
    total: float
    total_span: Span
    threshold: float | None
    scale: Scale


def waterfall(link: Link, terms: Sequence[Term], threshold: float | None) -> Waterfall:
    """In bits for the learned matcher, and in shares of the score for any other."""
    if link.weight_bits is None:
        total, ends = link.score, [0.0, 1.0]
        amounts = _shares(link, terms)
    else:
        total, ends = link.weight_bits, [0.0]
        terms = sorted(
            (term for term in terms if term.attribute or abs(term.bits or 0) >= 0.05),
            key=lambda term: (_is_veto(term), term.level != "prior"),
        )
        amounts = [term.bits for term in terms]

    places = [0.0, *accumulate(amount or 0 for amount in amounts)]
    vetoes = sum(map(_is_veto, terms))
    ends += [*places[: len(places) - vetoes], threshold or 0]
    if vetoes:
        ends.append(min(ends) - BITS_SHOWN_OF_A_VETO)
    margin = (max(ends) - min(ends)) * 0.03
    scale = Scale(min(ends) - margin, max(ends) + margin)
    steps = [
        Step(term, amount, scale.span(*places[number : number + 2]))
        for number, (term, amount) in enumerate(zip(terms, amounts, strict=True))
    ]
    return Waterfall(link, steps, total, scale.span(0, total), threshold, scale)


def _is_veto(term: Term) -> bool:
    return (term.bits or 0) < VETO_BITS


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
