"""A person's whole name in one value, in any word order."""

import re
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.attributes import vocabulary
from onefold.attributes.base import plain_words, reread
from onefold.attributes.name_parts import TITLE_LEVELS, GivenNames, Name, Names
from onefold.attributes.scripts import HAN, LATIN, OTHER_SCRIPT
from onefold.attributes.titles import suffix_pattern
from onefold.attributes.transliteration import Likeness, in_pinyin
from onefold.comparing.comparison import (
    Level,
    Meaning,
    differs,
    exact,
    unequal,
)
from onefold.comparing.words import (
    codes_of,
    extract,
    in_latin,
    is_rotation,
    key_of,
    letters_in_any_order,
    rotations,
    sorted_words,
    sounds,
    words_of,
)
from onefold.primitives import hashes
from onefold.primitives.arrays import Floats, Ints, Mask, as_ints
from onefold.primitives.column import Column
from onefold.primitives.sets import Sets
from onefold.primitives.strings import (
    Strings,
    contains,
    is_among,
    is_beyond_ascii,
    matches,
    patch,
    replace,
    replace_where,
)

# Chinese and Korean names have no space after the family name, which is one character,
# or two in a longer name, as in most Japanese ones.
UNSPACED = (
    r"^(\p{Han}{2})([\p{Han}\p{Hiragana}\p{Katakana}]{2,4})$"
    r"|^([\p{Han}\p{Hangul}])([\p{Han}\p{Hangul}]{1,2})$"
)
PATRONYMIC = "[oe]vich|[oe]vna|[оеі]вич|[оеі]вна"
# A single word of this many letters is more likely a whole name without its spaces.
LONG_WORD = 12
# Two or three consonants are initials, unless they are one of the few such names.
JOINED_INITIALS = re.compile(
    r"(?<!\S)(?!(?:ng|st|mc|md|wm|chr)\b)[b-df-hj-np-tv-xz]{2,3}(?= )"
)


class FullNames(Names):
    levels = (
        exact(0.65, 2e-5),
        *TITLE_LEVELS,
        Level("middle_name_differs", 0.005, 2e-5, Meaning.APART),
        Level("middle_name_added", 0.08, 1e-5),
        Level("nickname", 0.06, 2e-5),
        Level("token_typo", 0.1, 3e-5),
        Level("transliteration", 0.005, 1e-6),
        Level("initial", 0.04, 1e-4),
        Level("part_of", 0.02, 3e-4),
        Level("one_word", 0.005, 2e-4),
        Level("similar", 0.02, 3e-4, Meaning.APART),
        OTHER_SCRIPT,
        Level("given_name_differs", 0.005, 2e-3, Meaning.RELATED),
        Level("family_name_differs", 0.015, 5e-3, Meaning.APART),
        differs(0.005),
    )

    @cached_property
    def in_own_script(self) -> Strings:
        names = super().in_own_script
        spaced = replace_where(names, is_beyond_ascii(names), UNSPACED, r"\1\3 \2\4")
        is_family_first = matches(spaced, rf"^\S+ \S+ \S+({PATRONYMIC})$")
        is_family_first[is_family_first] = ~matches(
            spaced.filter(is_family_first), f"({PATRONYMIC}) "
        )
        return replace_where(spaced, is_family_first, r"^(\S+) (.*)", r"\2 \1")

    @cached_property
    def text(self) -> Strings:
        names = in_latin(self.in_own_script)
        may_have_initials = matches(names, "(^| )[^aeiouy ]{2,3} ")
        return patch(names, may_have_initials, names, _with_initials_apart)

    @cached_property
    def is_vague(self) -> Mask:
        """A bare "Omar" is part of very many names."""
        return ~contains(self.text, " ") & (self.lengths < LONG_WORD)

    @cached_property
    def _rotations(self) -> Ints:
        return rotations(self.text)

    @cached_property
    def _initialled(self) -> Ints:
        """The letters of "AB Carlsen", for "Anna B Carlsen"."""
        has_three = (self.words.counts > 2) & (self.scripts == LATIN)
        return codes_of(replace_where(self.text, has_three, r"(\S)\S* ", r"\1"))

    @cached_property
    def _begins_with_family_name(self) -> Mask:
        first, _ = self._outer_words
        return is_among(first, _leading_family_names())

    @cached_property
    def forms(self) -> Ints:
        return hashes.of_strings(sorted_words(self.text))

    @property
    def free_words(self) -> Column:
        return self.words

    @cached_property
    def _outer_words(self) -> tuple[Strings, Strings]:
        return replace(self.text, " .*"), replace(self.text, ".* ")

    @cached_property
    def _parts(self) -> tuple[GivenNames, Ints, Ints]:
        """A comparison of single names, and the first and last of each full name."""
        encoded = pa.concat_arrays(self._outer_words).dictionary_encode()
        first, last = as_ints(encoded.indices).reshape(2, -1)
        comparison = GivenNames.knowing(nicknames=self.nicknames)
        return comparison(encoded.dictionary), first, last

    @cached_property
    def _middles(self) -> tuple[GivenNames, Column]:
        """A comparison of single names, and those between the first and last of each."""
        words = words_of(extract(self.text, r"^\S+ (\S+(?: \S+){0,3}) ").fill_null(""))
        return GivenNames.knowing(nicknames=self.nicknames)(words.values), words

    def keys(self) -> dict[str, Sets]:
        first, last = self._outer_words
        initialled = (
            pc.binary_join_element_wise(
                sounds(whole), pc.utf8_slice_codeunits(other, 0, 1), " "
            )
            for whole, other in ((last, first), (first, last))
        )
        spoken = reread(self.text, self.scripts == HAN, self.text, in_pinyin)
        return {
            "letters": letters_in_any_order(spoken),
            "outer_word": key_of(first, last),
            "sound_and_initial": key_of(*initialled),
        }

    def by_spelling(self, left: Ints, right: Ints) -> Floats:
        by_parts = self._in_any_order(left, right)
        is_loose = by_parts > self.number_of("initial")
        counts = self.words.counts
        fewer = np.minimum(counts[left], counts[right])
        shared = self.words.shared_count(left, right)
        most = np.where(is_loose, self.longer(left, right) // 4, 0)
        is_same = self.same(left, right) | is_rotation(self._rotations, left, right)
        is_syllabic = self.are_syllabic(left, right)
        is_relative = (by_parts == self.number_of("given_name_differs")) | (
            (by_parts == self.number_of("family_name_differs"))
            & self._begins_with_family_name[left]
            & self._begins_with_family_name[right]
        )
        is_other_inside = self._differ_inside(left, right, ~is_loose & ~is_same)
        return self.first_of(
            one_word=is_same & self.is_vague[left] & self.is_vague[right],
            exact=is_same,
            differs=unequal(self.numbers, left, right) | is_syllabic & (shared == 0),
            middle_name_differs=is_other_inside
            & (by_parts == self.number_of("middle_name_added")),
            initial=is_loose
            & (
                (self._initialled[left] == self._rotations[0, right])
                | (self._initialled[right] == self._rotations[0, left])
            ),
            part_of=is_loose & (shared == fewer),
            given_name_differs=is_relative | is_syllabic,
            similar=is_other_inside
            | is_loose & (self.edits(left, right, most) <= most),
            otherwise=by_parts,
        )

    def across_scripts(self, likeness: Likeness) -> Floats:
        return self.first_of(
            given_name_differs=likeness.shares_a_word & ~likeness.agrees,
            otherwise=super().across_scripts(likeness),
        )

    def _differ_inside(self, left: Ints, right: Ints, among: Mask) -> Mask:
        """Whether each has a middle name, or first surname, that the other has in no form."""
        names, middles = self._middles
        differs = among & middles.is_present[left] & middles.is_present[right]
        both = middles.take(np.append(left[differs], right[differs]))
        ours, theirs = both.across_halves()
        levels = names.by_spelling(both.codes[ours], both.codes[theirs])
        is_one = names.levels_meaning(Meaning.SAME, Meaning.CLOSE)[
            levels.astype(np.int64)
        ]
        own = both.without(ours[is_one], theirs[is_one])
        differs[differs] = own.is_present.reshape(2, -1).all(axis=0)
        return np.asarray(differs)

    def _in_any_order(self, left: Ints, right: Ints) -> Floats:
        """The best reading of which word is the given name in each."""
        parts, first, last = self._parts
        firsts, lasts, across, back = (
            parts.by_spelling(ours[left], theirs[right])
            for ours, theirs in (
                (first, first),
                (last, last),
                (first, last),
                (last, first),
            )
        )
        readings = (firsts, lasts), (across, back), (back, across), (lasts, firsts)
        *usual, both_reversed = (
            self._by_parts(left, right, *each) for each in readings
        )
        # Two names that only begin alike are more often namesakes than relatives.
        both_reversed[both_reversed > self.number_of("initial")] = self.number_of(
            "differs"
        )
        return np.asarray(np.min([*usual, both_reversed], axis=0))

    def _by_parts(
        self, left: Ints, right: Ints, of_given: Floats, of_family: Floats
    ) -> Floats:
        parts, _, _ = self._parts

        def is_at(levels: Floats, *names: str) -> Mask:
            return np.isin(levels, [parts.number_of(name) for name in names])

        has_two = (self.words.counts[left] > 1) & (self.words.counts[right] > 1)
        is_family = has_two & is_at(of_family, "exact", "typo")
        is_both = has_two & is_at(of_given, "exact") & is_at(of_family, "exact")
        return self.first_of(
            middle_name_added=is_both,
            nickname=is_family & is_at(of_given, "nickname", "short_form"),
            token_typo=is_family & is_at(of_given, "exact", "typo"),
            initial=is_family & is_at(of_given, "initial"),
            similar=is_family & is_at(of_given, "similar", "shared_word"),
            given_name_differs=is_family,
            family_name_differs=has_two & is_at(of_given, "exact"),
        )


class PersonName(Name):
    name = "person_name"
    is_name = True
    options = ("nicknames",)
    comparison = FullNames
    shared_by_relatives = 0.01

    def read(self, text: Strings) -> Strings:
        return plain_words(reread(text, contains(text, ","), text, _given_name_first))


def _given_name_first(text: Strings) -> Strings:
    """Turns "Odel, Bram" round, and leaves "Bram Odel, Jr"."""
    is_turned = ~matches(text, rf"^[^,]*, ?({suffix_pattern()})([ .,]|$)")
    return replace_where(
        text, is_turned, r"^([^, ]+(?: [^, ]+){0,2}) ?,([^,]+)", r"\2 \1"
    )


def _with_initials_apart(name: str) -> str:
    return JOINED_INITIALS.sub(lambda found: " ".join(found[0]), name)


@cache
def _leading_family_names() -> list[str]:
    return vocabulary.spelled(vocabulary.listed("family_names"))
