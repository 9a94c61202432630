"""Postal codes of any country."""

from functools import cached_property

import pyarrow.compute as pc

from onefold.attributes.base import AttributeType, Topic, reread
from onefold.comparing.comparison import (
    Comparison,
    Level,
    Meaning,
    differs,
    equal,
    exact,
)
from onefold.primitives import hashes
from onefold.primitives.arrays import Floats, Ints, Mask
from onefold.primitives.strings import Strings, matches, replace, replace_where


class Postcodes(Comparison):
    levels = (
        exact(0.75, 5e-4),
        Level("part_of", 0.02, 2e-4),
        Level("typo", 0.05, 5e-3, Meaning.APART),
        Level("same_district", 0.03, 1e-2, Meaning.APART),
        differs(0.15),
    )

    @cached_property
    def text(self) -> Strings:
        # ZIP+4 only narrows a ZIP code.
        return replace(
            replace(self.cleaned, r"^(\d{5})\d{4}$", r"\1"), r"^0+(\d+)$", r"\1"
        )

    @cached_property
    def _districts(self) -> Ints:
        return hashes.of_strings(pc.utf8_slice_codeunits(self.text, 0, 3))

    def compare(self, left: Ints, right: Ints) -> Floats:
        edits = self.edits(left, right, 1)
        is_one_district = equal(self._districts, left, right)
        return self.first_of(
            exact=self.same(left, right),
            typo=edits == 1,
            part_of=is_one_district & self.is_extension(left, right, edits),
            same_district=is_one_district,
        )


class Postcode(AttributeType):
    name = "postcode"
    comparison = Postcodes
    topic = Topic.PLACE
    shared_by_relatives = 0.95

    def read(self, text: Strings) -> Strings:
        """A numeric column or a spreadsheet drops leading zeros, and may add a fraction."""
        bare = replace_where(text, matches(text, "[^a-z0-9]"), r"\.0$|[^\pL\pN]")
        is_padded = matches(bare, r"^0\d{1,7}$")
        return reread(
            bare, is_padded, bare, lambda codes: replace(codes, r"^0+(\d)", r"\1")
        )

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        return {"placeholder": matches(cleaned, r"^(0+|9{5,}|x+)$")}
