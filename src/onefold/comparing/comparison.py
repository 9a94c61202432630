"""Named levels of agreement between two values."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA

from onefold.comparing.wording import NO_RARITY, Rarity, Wording
from onefold.comparing.words import words_of
from onefold.primitives import hashes
from onefold.primitives.arrays import Floats, Ints, Mask
from onefold.primitives.column import Column
from onefold.primitives.sets import Sets
from onefold.primitives.strings import (
    PythonStrings,
    Strings,
    as_python,
    character_sets,
    lengths,
    pairwise,
)


class Meaning(Enum):
    PROVES = auto()
    """Only one entity can have the value."""
    SAME = auto()
    """The values are equal, which counts for more the rarer the value is."""
    CLOSE = auto()
    """One value is a likely variant of the other."""
    GRADED = auto()
    """A step on a scale of similarity."""
    EXTENDED = auto()
    """One value is the other with more: the same thing described further, or its sequel."""
    APART = auto()
    """Little or nothing in common."""
    RELATED = auto()
    """Typical of two related entities, so never evidence for one."""
    DISTINCT = auto()
    """Typical of two unrelated entities, so never evidence for one."""
    DESCENT = auto()
    """Typical of a parent and a child of one name. One entity has it only by chance."""
    CONTRADICTS = auto()
    """One entity cannot have both values."""
    SEPARATES = auto()
    """One entity cannot have both values, and two related ones often do."""
    SILENT = auto()
    """The values cannot be compared, which is no evidence either way."""


AGREEING = Meaning.PROVES, Meaning.SAME, Meaning.CLOSE


@dataclass(frozen=True)
class Level:
    """`m` and `u` are the level's prior shares of matches and of unrelated pairs."""

    name: str
    m: float
    u: float
    meaning: Meaning = Meaning.CLOSE


def exact(m: float, u: float) -> Level:
    return Level("exact", m, u, Meaning.SAME)


def differs(m: float) -> Level:
    return Level("differs", m, 1, Meaning.APART)


def graded(**priors: tuple[float, float]) -> tuple[Level, ...]:
    return tuple(Level(name, *prior, Meaning.GRADED) for name, prior in priors.items())


class Comparison:
    """Compares one attribute's distinct values, which are given by their codes.

    `levels` begins with `exact` and ends with `differs`.
    """

    levels: ClassVar[tuple[Level, ...]]
    key_word_count: ClassVar[int] = 0
    """So many of a value's rarest `words` are blocking keys."""

    def __init__(
        self,
        cleaned: Strings,
        rarity: Rarity = NO_RARITY,
        word_rarity: Rarity = NO_RARITY,
    ) -> None:
        """The rarities are those of trigrams and of words, when the matcher was fitted."""
        self.cleaned, self.rarity, self.word_rarity = cleaned, rarity, word_rarity

    def among(self, codes: Ints) -> Self:
        """The comparison of some values alone, which spares preparing the others."""
        narrowed = type(self)(self.cleaned.take(codes), self.rarity, self.word_rarity)
        narrowed.text = self.text.take(codes)
        return narrowed

    @cached_property
    def text(self) -> Strings:
        """The values with the differences that do not matter taken out."""
        return self.cleaned

    @cached_property
    def forms(self) -> Ints:
        """A hash that is equal for values which count as the same."""
        return hashes.of_strings(self.text)

    @cached_property
    def is_vague(self) -> Mask:
        """The values that say too little to be `exact`, even when compared with themselves."""
        return np.zeros(len(self.cleaned), np.bool_)

    @property
    def worded(self) -> Strings:
        """The texts, if any, that are compared by their wording."""
        return self.text[:0]

    @cached_property
    def words(self) -> Column:
        return words_of(self.text)

    @property
    def free_words(self) -> Column:
        """Each value's words, if two entities can come to the same ones by chance."""
        return words_of(self.cleaned[:0])

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.worded, self.rarity)

    def keys(self) -> dict[str, Sets]:
        """Looser blocking keys than the form, with a row for each value."""
        return {}

    def compare(self, left: Ints, right: Ints) -> Floats:
        """Each pair's level, by number. A fraction lies between two graded levels."""
        return self.first_of(exact=self.same(left, right))

    def first_of(self, otherwise: Floats | None = None, **tests: Mask) -> Floats:
        """The first named level whose test holds."""
        numbers = [float(self.number_of(name)) for name in tests]
        last = len(self.levels) - 1 if otherwise is None else otherwise
        return np.select(list(tests.values()), numbers, last)

    def on_scale(self, measured: Floats, marks: list[float]) -> Floats:
        """Place measurements among the last levels, which stand at rising marks."""
        numbers = np.arange(len(self.levels))[-len(marks) :]
        return np.interp(measured, marks, numbers)

    @classmethod
    def number_of(cls, name: str) -> int:
        return [level.name for level in cls.levels].index(name)

    @classmethod
    def strictly(cls) -> type["Comparison"]:
        """The same comparison, where a difference that is no variant contradicts."""
        levels = tuple(
            replace(level, meaning=Meaning.CONTRADICTS)
            if level.name.endswith("differs")
            and level.meaning not in (Meaning.CLOSE, Meaning.SEPARATES)
            else level
            for level in cls.levels
        )
        return type(cls.__name__, (cls,), {"levels": levels})

    @classmethod
    def levels_meaning(cls, *meanings: Meaning) -> Mask:
        return np.array([level.meaning in meanings for level in cls.levels])

    def same(self, left: Ints, right: Ints) -> Mask:
        return equal(self.forms, left, right)

    @cached_property
    def strings(self) -> PythonStrings:
        return as_python(self.text)

    @cached_property
    def lengths(self) -> Ints:
        return lengths(self.text)

    @cached_property
    def _characters(self) -> NDArray[np.uint64]:
        return character_sets(self.text)

    def edits(self, left: Ints, right: Ints, most: Ints | int) -> Floats:
        """Insertions, deletions, changes and swaps of neighbouring characters.

        More than `most` may be given as infinite, unless they are all insertions. Most
        pairs are settled so, since each character that only one has takes an edit.
        """
        ours, theirs = self._characters[left], self._characters[right]
        gaps = self.lengths[left] - self.lengths[right]
        fewest = np.maximum(
            np.bitwise_count(ours & ~theirs) + (-gaps).clip(min=0),
            np.bitwise_count(theirs & ~ours) + gaps.clip(min=0),
        )
        near = np.flatnonzero(fewest <= np.maximum(most, np.abs(gaps)))
        edits = np.full(len(left), np.inf)
        edits[near] = pairwise(
            OSA.distance, self.strings[left[near]], self.strings[right[near]]
        )
        return edits

    def longer(self, left: Ints, right: Ints) -> Ints:
        return np.maximum(self.lengths[left], self.lengths[right])

    def shorter(self, left: Ints, right: Ints) -> Ints:
        return np.minimum(self.lengths[left], self.lengths[right])

    def is_typo(self, left: Ints, right: Ints, edits: Floats) -> Mask:
        """One edit in four or more characters, or two in eight or more."""
        return edits <= np.minimum(self.longer(left, right) // 4, 2)

    def is_extension(self, left: Ints, right: Ints, edits: Floats) -> Mask:
        """Whether one value is the other with characters added."""
        return np.asarray(edits == np.abs(self.lengths[left] - self.lengths[right]))


def equal(codes: Ints, left: Ints, right: Ints) -> Mask:
    """Whether both values have a code, and the same one."""
    return np.asarray((codes[left] == codes[right]) & (codes[left] >= 0))


def unequal(codes: Ints, left: Ints, right: Ints) -> Mask:
    """Whether both values have a code, and not the same one."""
    ours, theirs = codes[left], codes[right]
    return np.asarray((ours != theirs) & (ours >= 0) & (theirs >= 0))
