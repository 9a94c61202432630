"""Marks on the parts of a value that another record does not have."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from onefold.inspection.reading.records import Value

# The same word with a typo, and not another word.
LEAST_LIKENESS = 0.65
MOST_CHARACTERS = 2000
# Latin, Greek and Cyrillic. Other scripts join their letters, and are marked by the word.
_SEPARATE_LETTERS = re.compile(r"[!-\u024f\u0370-\u04ff]+")
_SEPARATOR = re.compile(r"([\s.,;:@/()_+-]+)")


class Piece(NamedTuple):
    text: str
    is_marked: bool


@dataclass(frozen=True)
class Marked:
    """`left_out` counts the characters after the last piece."""

    value: Value
    pieces: Sequence[Piece]
    left_out: int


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
        for word in _SEPARATOR.split(other.text[:MOST_CHARACTERS])[::2]
    }
    return [
        Marked(
            value,
            _pieces(shown, words) if differs else [Piece(shown, False)],
            len(value.text) - len(shown),
        )
        for value in values
        for shown in [value.text[:MOST_CHARACTERS]]
        for differs in [known and value.cleaned and value.cleaned not in known]
    ]


def _pieces(text: str, others: set[str]) -> list[Piece]:
    """A mark runs on over what separates two marked words."""
    parts, candidates = _SEPARATOR.split(text), sorted(others)
    first, *words = (
        [Piece(word, False)]
        if not word or word.lower() in others
        else _letters(word, candidates)
        for word in parts[::2]
    )
    pieces = first
    for separator, word in zip(parts[1::2], words, strict=True):
        pieces += [Piece(separator, pieces[-1].is_marked and word[0].is_marked), *word]
    return [
        Piece("".join(piece.text for piece in run), is_marked)
        for is_marked, run in groupby(pieces, lambda piece: piece.is_marked)
    ]


def _letters(word: str, others: list[str]) -> list[Piece]:
    closest = _SEPARATE_LETTERS.fullmatch(word) and process.extractOne(
        word.lower(),
        others,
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
