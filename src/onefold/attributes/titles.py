"""Words beside a name that are no part of it, but may mark a sex or a generation."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from onefold.attributes import vocabulary
from onefold.attributes.base import plain_words
from onefold.comparing.comparison import equal, unequal
from onefold.comparing.words import any_of, codes_of, in_latin, or_else
from onefold.primitives.arrays import NONE, Ints, Mask
from onefold.primitives.strings import Strings, matches, replace_where

SEXES = "male", "female"
GENERATIONS = "jr", "sr", "iii", "iv"


class Marks(NamedTuple):
    certain: Ints
    possible: Ints
    """Includes the certain."""


@dataclass
class Titles:
    """The titles of some cleaned names.

    A possible title, such as the M of "M Dupont", may as well be part of the name. It
    stays, and counts only where two names are otherwise equal.
    """

    names: Strings

    @cached_property
    def untitled(self) -> Strings:
        bare = replace_where(self.names, self._has_any, _title_pattern())
        return or_else(bare, self.names)

    def differ_in_sex(self, left: Ints, right: Ints, is_close: Mask) -> Mask:
        return self._differ(self._sexes, left, right, is_close)

    def differ_in_generation(self, left: Ints, right: Ints, is_close: Mask) -> Mask:
        return self._differ(self._generations, left, right, is_close)

    def _differ(self, marks: Marks, left: Ints, right: Ints, is_close: Mask) -> Mask:
        differ = unequal(marks.possible, left, right)
        if differ.any():
            is_certain = is_close & unequal(marks.certain, left, right)
            differ &= is_certain | equal(self._bare, left, right)
        return differ

    @cached_property
    def _has_any(self) -> Mask:
        return matches(self.names, f"{_title_pattern()}|{_possible_pattern()}")

    @cached_property
    def _bare(self) -> Ints:
        bare = replace_where(self.untitled, self._has_any, _possible_pattern())
        return codes_of(in_latin(bare))

    @cached_property
    def _sexes(self) -> Marks:
        # The titles are set off from the name, so that "Sig.ra" is not read as "Sig".
        titles = f"(({_words('titles')}) )"
        names = replace_where(self.names, self._has_any, f"^{titles}+", r"\0,")
        certain = [
            f"^{titles}*({_words('titles', sex)}) {titles}*,|{_closing(sex)}"
            for sex in SEXES
        ]
        possible = [f"^({_words('possible_titles', sex)}) " for sex in SEXES]
        return self._marks(names, certain, possible)

    @cached_property
    def _generations(self) -> Marks:
        certain = [f" ({_words('generations', key)})( |$)" for key in GENERATIONS]
        possible = [
            f" ({_words('possible_generations', key)})$|^({_words('leading_generations', key)}) "
            for key in GENERATIONS
        ]
        return self._marks(self.names, certain, possible)

    def _marks(self, names: Strings, *patterns: list[str]) -> Marks:
        """The number of the one pattern that each name fits. "Mr & Mrs" has NONE."""
        certain, possible = numbers = np.full((2, len(names)), NONE)
        if self._has_any.any():
            titled = names.filter(self._has_any)
            fits = np.array(
                [[matches(titled, each) for each in row] for row in patterns]
            )
            is_one = fits.sum(axis=1) == 1
            numbers[:, self._has_any] = np.where(is_one, fits.argmax(axis=1), NONE)
        return Marks(certain, np.where(certain == NONE, possible, certain))


def suffix_pattern() -> str:
    """What may follow a name after a comma, and is no given name."""
    tables = "generations", "possible_generations", "degrees"
    return "|".join(_words(table).replace(" ", r"\.? ?") for table in tables)


def _title_pattern() -> str:
    return (
        rf"^(({_words('titles')}) )+|( ({_words('generations')}|{_words('degrees')}))+$"
        rf"|{_closing()}| ({_words('generations')})\b"
    )


def _closing(*sexes: str) -> str:
    """Chinese, Japanese and Korean titles follow the name with no space."""
    spaced, unspaced = (
        _words(table, *sexes) for table in ("closing_titles", "attached_titles")
    )
    return f" ({spaced})$| ?({unspaced})$"


def _possible_pattern() -> str:
    return (
        f"^({_words('possible_titles')}|{_words('leading_generations')}) "
        f"| ({_words('possible_generations')})$"
    )


@cache
def _words(table: str, *keys: str) -> str:
    """A pattern for the words in their own script, and in Latin also without accents."""
    words = vocabulary.listed(table, *keys)
    accented = [word for word in words if word < "ɐ"]
    return any_of(
        [*vocabulary.spelled(words, plain_words), *vocabulary.spelled(accented)]
    )
