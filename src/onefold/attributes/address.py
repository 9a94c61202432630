"""Street addresses."""

from functools import cache, cached_property
from string import ascii_lowercase
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.attributes.base import AttributeType, Extensible, Topic, plain_words
from onefold.attributes.designators import (
    Designators,
    common_designators,
    each_lacks_one,
)
from onefold.attributes.scripts import OTHER_SCRIPT, scripts_of
from onefold.attributes.street_words import FLOORS, NUMBER, in_usual_words
from onefold.comparing.comparison import (
    Level,
    Meaning,
    differs,
    equal,
    exact,
    unequal,
)
from onefold.comparing.words import (
    any_of,
    codes_of,
    extract,
    in_latin,
    is_rotation,
    key_of,
    letters_in_any_order,
    look_up,
    narrowed,
    or_else,
    rewrite_words,
    rotations,
    sorted_words,
    words_of,
)
from onefold.primitives import hashes
from onefold.primitives.arrays import Floats, Ints, Mask, as_ints
from onefold.primitives.sets import Sets
from onefold.primitives.strings import (
    Strings,
    is_among,
    matches,
    replace,
    without,
)

# That of a house, a block or a wing. An O, a V or a Z may be short for a compass point.
LETTER = "^[a-np-uw-y]$"
# The similarity above which two names are of one street.
ONE_STREET = 0.6


class Addresses(Extensible):
    levels: ClassVar[tuple[Level, ...]] = (
        exact(0.55, 1e-5),
        Level("designator_differs", 0.002, 2e-5, Meaning.SEPARATES),
        Level("unit_differs", 0.01, 2e-5, Meaning.APART),
        Level("street_variant", 0.15, 1e-5),
        Level("street_similar", 0.04, 1e-4),
        Level("number_missing", 0.02, 1e-4),
        Level("number_differs", 0.03, 2e-3, Meaning.APART),
        Level("loosely_similar", 0.02, 5e-3, Meaning.APART),
        OTHER_SCRIPT,
        differs(0.18),
    )

    @cached_property
    def text(self) -> Strings:
        usual = in_usual_words(in_latin(self.cleaned), self.abbreviations)
        return or_else(usual, self.cleaned)

    @cached_property
    def _letters(self) -> Ints:
        return letters_in_any_order(self.text).first

    @cached_property
    def _scripts(self) -> Ints:
        return scripts_of(self.cleaned)

    @cached_property
    def _has_two_numbers(self) -> Mask:
        return matches(self.text, r"\d\D+\d")

    @cached_property
    def _has_designator(self) -> Mask:
        return matches(
            self.text, rf"(^|[ \d])([a-z]|{any_of(_designators().kinds)})( |$)"
        )

    @cached_property
    def _house(self) -> Strings:
        return extract(self.text, f"({NUMBER})")

    @cached_property
    def _house_digits(self) -> Ints:
        """Equal too where both addresses have no number."""
        return hashes.of_strings(without(self._house.fill_null(""), ascii_lowercase))

    @cached_property
    def _street(self) -> Strings:
        """Without the words that tell places in one street apart."""
        dropped = dict.fromkeys([*FLOORS, "left", "right", "front", "rear"], "")
        return rewrite_words(
            self.text, lambda words: replace(look_up(words, dropped), NUMBER)
        )

    @cached_property
    def _parts(self) -> tuple[Ints, Ints, Ints]:
        """Codes for the house number, the unit and the street."""
        unit = extract(self.text, rf"{NUMBER}.*?({NUMBER}|\b[a-z]$)")
        return codes_of(self._house), codes_of(unit), as_ints(self._streets.indices)

    @cached_property
    def _streets(self) -> pa.DictionaryArray:
        return self._street.dictionary_encode()

    @property
    def worded(self) -> Strings:
        return self._streets.dictionary

    def keys(self) -> dict[str, Sets]:
        house_and_start = replace(
            self.text, r"^(\d+)[a-z]? (?:\S\S? )?(\S{3}).*", r"\1 \2"
        )
        return {"house": key_of(house_and_start), "street": key_of(self._street)}

    def compare(self, left: Ints, right: Ints) -> Floats:
        house, unit, street = self._parts
        likeness = self.wording.similarity(street[left], street[right])
        is_one_house = equal(house, left, right)
        is_other_house = unequal(house, left, right)
        is_one_street = likeness > ONE_STREET
        has_other_number = self._differ_in_a_number(
            left, right, is_one_house & (likeness > 0.2)
        )
        return self.first_of(
            exact=self.same(left, right) | self._differ_in_layout(left, right),
            designator_differs=self._differ_in_designator(left, right, likeness),
            unit_differs=is_one_house & is_one_street & unequal(unit, left, right)
            | has_other_number,
            street_variant=is_one_house & is_one_street,
            street_similar=is_one_house & (likeness > 0.2),
            number_missing=is_one_street & ~is_other_house,
            number_differs=is_one_street,
            loosely_similar=np.asarray(likeness > 0.35),
            other_script=self._scripts[left] != self._scripts[right],
        )

    def _differ_in_layout(self, left: Ints, right: Ints) -> Mask:
        """In spaces, or in whether a number comes first. But "1 12" is not "11 2"."""
        is_same = equal(self._letters, left, right) & ~self.same(left, right)
        text, ours, theirs = narrowed(self.text, left[is_same], right[is_same])
        numbers = hashes.of_strings(_numbers(text))
        is_same[is_same] = is_rotation(rotations(text), ours, theirs) & equal(
            numbers, ours, theirs
        )
        return is_same

    def _differ_in_a_number(self, left: Ints, right: Ints, among: Mask) -> Mask:
        """With as many numbers, as in "1F1" and "1F2", or "5th Ave" and "6th Ave"."""
        differs = among & self._has_two_numbers[left] & self._has_two_numbers[right]
        text, ours, theirs = narrowed(self.text, left[differs], right[differs])
        numbers = _numbers(text)
        counts = as_ints(pc.count_substring(numbers, " "))
        differs[differs] = equal(counts, ours, theirs) & unequal(
            codes_of(numbers), ours, theirs
        )
        return np.asarray(differs)

    def _differ_in_designator(self, left: Ints, right: Ints, likeness: Floats) -> Mask:
        differs = (
            self._has_designator[left] & self._has_designator[right] & (likeness > 0.1)
        )
        if not differs.any():
            return np.asarray(differs)
        differs &= equal(self._house_digits, left, right)
        text, ours, theirs = narrowed(self.text, left[differs], right[differs])
        words = words_of(replace(text, r"(\d)([a-z])\b", r"\1 \2"))
        is_letter = matches(words.values, LETTER)[words.codes]
        is_designator = is_among(words.values, _designators().kinds.keys())[words.codes]
        is_rest_equal = equal(
            words.keep(~is_letter & ~is_designator).hash_rows(), ours, theirs
        )
        # A stray space also leaves a letter alone, but then breaks a word as well.
        by_letter = each_lacks_one(words.keep(is_letter), ours, theirs) & is_rest_equal
        is_one_street = is_rest_equal | (likeness[differs] > ONE_STREET)
        differs[differs] = (
            by_letter | _designators().differ(words, ours, theirs) & is_one_street
        )
        return np.asarray(differs)


class Address(AttributeType):
    name = "address"
    options = ("abbreviations",)
    comparison = Addresses
    topic = Topic.PLACE
    shared_by_relatives = 0.95

    def read(self, text: Strings) -> Strings:
        return plain_words(text)


def _numbers(text: Strings) -> Strings:
    return sorted_words(pc.ascii_trim_whitespace(replace(text, r"\D+", " ")))


@cache
def _designators() -> Designators:
    common = common_designators()
    return Designators(common.usual, {**common.kinds, **dict.fromkeys(FLOORS, "floor")})
