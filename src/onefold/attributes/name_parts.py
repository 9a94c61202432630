"""Given and family names."""

from functools import cache, cached_property

import pyarrow as pa
import pyarrow.compute as pc
from nicknames import NickNamer

from onefold.attributes.base import PLACEHOLDERS, AttributeType, Topic, plain_words
from onefold.comparing.comparison import (
    Comparison,
    Level,
    Meaning,
    differs,
    equal,
    exact,
    unequal,
)
from onefold.comparing.words import (
    codes_of,
    extract,
    in_latin,
    key_of,
    or_else,
    sounds,
    substitute,
    words_of,
)
from onefold.primitives import hashes
from onefold.primitives.arrays import Floats, Ints, Mask
from onefold.primitives.column import Column
from onefold.primitives.sets import Sets
from onefold.primitives.strings import Strings, replace, without

TITLES = r"^((mr|mrs|ms|miss|mx|dr|prof|rev|sir|dame) )+|( (phd|md|esq))+$"
GENERATIONS = "jr|sr|ii|iii|iv"
GENERATION_SPELLINGS = {"jnr": "jr", "junior": "jr", "snr": "sr", "senior": "sr"}
GENERATION_DIFFERS = Level("generation_differs", 1e-5, 1e-3, Meaning.CONTRADICTS)


class Names(Comparison):
    """What all names share: titles do not count, and generations contradict."""

    @cached_property
    def _untitled(self) -> Strings:
        return replace(substitute(in_latin(self.cleaned), GENERATION_SPELLINGS), TITLES)

    @cached_property
    def text(self) -> Strings:
        return or_else(replace(self._untitled, rf" ({GENERATIONS})\b"), self.cleaned)

    @cached_property
    def letters(self) -> Ints:
        return hashes.of_strings(without(self.text, " "))

    @cached_property
    def generations(self) -> Ints:
        suffix = extract(self._untitled, rf" ({GENERATIONS})\b")
        return codes_of(replace(suffix, "^ii$", "jr"))

    @cached_property
    def numbers(self) -> Ints:
        """The digits of a name such as "Guest 12", which are no typo for others."""
        return codes_of(replace(self.text, r"\D+"))

    @cached_property
    def words(self) -> Column:
        return words_of(self.text)


class NameParts(Names):
    @cached_property
    def forms(self) -> Ints:
        return self.letters

    @cached_property
    def _sounds(self) -> Sets:
        return key_of(sounds(self.text))

    @cached_property
    def _initials(self) -> Sets:
        return key_of(pc.utf8_slice_codeunits(self.text, 0, 1))

    def keys(self) -> dict[str, Sets]:
        return {"sound": self._sounds}

    def compare(self, left: Ints, right: Ints) -> Floats:
        most = 2 * self.longer(left, right) // 5
        edits = self.edits(left, right, most)
        has_one_initial = equal(self._initials.first, left, right)
        shorter = self.shorter(left, right)
        return self.first_of(
            otherwise=None,
            generation_differs=unequal(self.generations, left, right),
            exact=self.same(left, right),
            differs=unequal(self.numbers, left, right),
            initial=has_one_initial & (shorter == 1),
            **self.variants(left, right),
            typo=self.is_typo(left, right, edits),
            shared_word=self.words.shared_count(left, right) > 0,
            short_form=has_one_initial & self.is_extension(left, right, edits),
            similar=equal(self._sounds.first, left, right) | (edits <= most),
        )

    def variants(self, left: Ints, right: Ints) -> dict[str, Mask]:
        return {}


class FamilyNames(NameParts):
    levels = (
        exact(0.8, 1e-3),
        GENERATION_DIFFERS,
        Level("swapped", 0.01, 1e-4),
        Level("initial", 0.005, 5e-4),
        Level("typo", 0.08, 3e-4),
        Level("shared_word", 0.02, 1e-4),
        Level("short_form", 0.01, 5e-4),
        Level("similar", 0.02, 3e-3, Meaning.APART),
        differs(0.05),
    )


class GivenNames(NameParts):
    levels = (
        exact(0.75, 5e-3),
        GENERATION_DIFFERS,
        Level("swapped", 0.01, 1e-4),
        Level("initial", 0.03, 2e-3),
        Level("nickname", 0.06, 2e-3),
        Level("typo", 0.07, 2e-3),
        Level("shared_word", 0.03, 5e-4),
        Level("short_form", 0.02, 2e-3),
        Level("similar", 0.015, 1e-2, Meaning.APART),
        differs(0.015),
    )

    @cached_property
    def _full_names(self) -> Column:
        """Each name with the names that it may be short for."""
        namer = _nick_namer()
        lists = [[name, *sorted(namer.canonicals_of(name))] for name in self.strings]
        return Column.from_lists(pa.array(lists, pa.list_(pa.string())))

    def keys(self) -> dict[str, Sets]:
        return {"initial": self._initials}

    def variants(self, left: Ints, right: Ints) -> dict[str, Mask]:
        return {"nickname": self._full_names.shared_count(left, right) > 0}


@cache
def _nick_namer() -> NickNamer:
    return NickNamer()


class Name(AttributeType):
    topic = Topic.NAME

    def read(self, text: Strings) -> Strings:
        return plain_words(text)


class GivenName(Name):
    name = "given_name"
    placeholders = PLACEHOLDERS - {"na", "nan", "nat", "nil"}
    comparison = GivenNames
    shared_by_relatives = 0.01


class FamilyName(Name):
    name = "family_name"
    placeholders = GivenName.placeholders - {"null", "missing"}
    comparison = FamilyNames
    shared_by_relatives = 0.8
