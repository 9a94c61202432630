"""Street addresses."""

from functools import cached_property

import numpy as np
import pyarrow as pa

from onefold.attributes.base import AttributeType, Topic, plain_words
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
    look_up,
    or_else,
    rewrite_words,
)
from onefold.primitives.arrays import Floats, Ints, as_ints
from onefold.primitives.sets import Sets
from onefold.primitives.strings import Strings, replace

ORDINALS = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
]
SHORT_FORMS = {
    **{"street": "st", "saint": "st", "avenue": "ave", "av": "ave", "road": "rd"},
    **{"drive": "dr", "lane": "ln", "boulevard": "blvd", "court": "ct", "place": "pl"},
    **{"square": "sq", "terrace": "ter", "tce": "ter", "crescent": "cres"},
    **{"circle": "cir", "circuit": "cct", "close": "cl", "trail": "trl", "way": "wy"},
    **{"parkway": "pkwy", "highway": "hwy", "mount": "mt", "gardens": "gdns"},
    **{"north": "n", "south": "s", "east": "e", "west": "w", "strasse": "str"},
    **{"northeast": "ne", "northwest": "nw", "southeast": "se", "southwest": "sw"},
    **dict.fromkeys(["apartment", "apt", "flat", "unit", "suite", "ste", "room"], ""),
    **{word: f"{number}th" for number, word in enumerate(ORDINALS, start=1)},
}
NUMBER = r"\b\d+[a-z]?\b"


class Addresses(Comparison):
    levels = (
        exact(0.55, 1e-5),
        Level("unit_differs", 0.01, 2e-5, Meaning.APART),
        Level("street_variant", 0.15, 1e-5),
        Level("street_similar", 0.04, 1e-4),
        Level("number_missing", 0.02, 1e-4),
        Level("number_differs", 0.03, 2e-3, Meaning.APART),
        Level("loosely_similar", 0.02, 5e-3, Meaning.APART),
        differs(0.18),
    )

    @cached_property
    def text(self) -> Strings:
        return or_else(rewrite_words(in_latin(self.cleaned), _shortened), self.cleaned)

    @cached_property
    def _house(self) -> Strings:
        return extract(self.text, f"({NUMBER})")

    @cached_property
    def _street(self) -> Strings:
        return rewrite_words(self.text, lambda words: replace(words, NUMBER))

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
            self.text, rf"^({NUMBER}) (?:\S\S? )?(\S{{3}}).*", r"\1 \2"
        )
        return {"house": key_of(house_and_start), "street": key_of(self._street)}

    def compare(self, left: Ints, right: Ints) -> Floats:
        house, unit, street = self._parts
        likeness = self.wording.similarity(street[left], street[right])
        is_one_house = equal(house, left, right)
        is_other_house = unequal(house, left, right)
        is_one_street = likeness > 0.6
        return self.first_of(
            exact=self.same(left, right),
            unit_differs=is_one_house & is_one_street & unequal(unit, left, right),
            street_variant=is_one_house & is_one_street,
            street_similar=is_one_house & (likeness > 0.2),
            number_missing=is_one_street & ~is_other_house,
            number_differs=is_one_street,
            loosely_similar=np.asarray(likeness > 0.35),
        )


class Address(AttributeType):
    name = "address"
    comparison = Addresses
    topic = Topic.PLACE
    shared_by_relatives = 0.95

    def read(self, text: Strings) -> Strings:
        return plain_words(text)


def _shortened(words: Strings) -> Strings:
    ordinals_alike = replace(look_up(words, SHORT_FORMS), r"(\d)(st|nd|rd)\b", r"\1th")
    return replace(ordinals_alike, r"strasse\b", "str")
