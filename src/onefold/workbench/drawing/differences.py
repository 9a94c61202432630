"""Marks on the parts of a value that another record does not have."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from onefold.reading.records import Value

# The same word with a typo, and not another word.
LEAST_LIKENESS = 0.7
_SEPARATOR = re.compile(r"([\s.,;:@/()_+-]+)")


class Piece(NamedTuple):
    text: str
    is_marked: bool


@dataclass(frozen=True)
class Marked:
    value: Value
    pieces: Sequence[Piece]


def agreement(
    left: Sequence[Value], right: Sequence[Value]
) -> Literal["equal", "overlap", "differ", "missing"]:
    lefts, rights = _cleaned(left), _cleaned(right)
    if not lefts or not rights:
        return "missing"
    return "equal" if lefts == rights else "overlap" if lefts & rights else "differ"


def marked(values: Sequence[Value], others: Sequence[Value]) -> list[Marked]:
    """Two spellings of one cleaned value are no difference, nor is a missing value."""
    known = _cleaned(others)
    words = {
        word.lower()
        for other in others
        if other.cleaned
        for word in _SEPARATOR.split(other.text)[::2]
    }
    return [
        Marked(value, _pieces(value.text, words))
        if known and value.cleaned and value.cleaned not in known
        else Marked(value, [Piece(value.text, False)])
        for value in values
    ]


def _pieces(text: str, others: set[str]) -> list[Piece]:
    pieces = []
    for position, part in enumerate(_SEPARATOR.split(text)):
        if position % 2 or not part or part.lower() in others:
            pieces.append(Piece(part, False))
        else:
            pieces.extend(_letters(part, others))
    return pieces


def _letters(word: str, others: set[str]) -> list[Piece]:
    """Only ASCII is marked by the letter: other scripts join theirs."""
    closest = word.isascii() and process.extractOne(
        word.lower(),
        sorted(others),
        scorer=Indel.normalized_similarity,
        score_cutoff=LEAST_LIKENESS,
    )
    if not closest:
        return [Piece(word, True)]
    return [
        Piece(word[edit.src_start : edit.src_end], edit.tag != "equal")
        for edit in Indel.opcodes(word.lower(), closest[0])
        if edit.src_end > edit.src_start
    ]


def _cleaned(values: Sequence[Value]) -> set[str]:
    return {value.cleaned for value in values if value.cleaned}
