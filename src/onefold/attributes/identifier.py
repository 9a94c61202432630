"""Codes that a system assigns, such as user ids and order numbers."""

from functools import cached_property

from onefold.attributes.base import ROUNDED_NUMBER, AttributeType
from onefold.comparing.comparison import (
    Comparison,
    Level,
    Meaning,
    differs,
    equal,
    exact,
)
from onefold.comparing.words import codes_of
from onefold.primitives.arrays import Floats, Ints, Mask
from onefold.primitives.strings import Strings, matches, replace


class Identifiers(Comparison):
    levels = (
        exact(0.85, 1e-7),
        Level("punctuation_differs", 0.02, 1e-4),
        Level("typo", 0.04, 1e-3),
        Level("similar", 0.01, 5e-3, Meaning.APART),
        differs(0.08),
    )

    @cached_property
    def _bare(self) -> Ints:
        return codes_of(replace(self.text, r"[^\pL\pN]+"))

    def compare(self, left: Ints, right: Ints) -> Floats:
        edits, longer = self.edits(left, right, 2), self.longer(left, right)
        return self.first_of(
            exact=self.same(left, right),
            punctuation_differs=equal(self._bare, left, right),
            typo=(edits == 1) & (longer >= 5),
            similar=(edits == 2) & (longer >= 7),
        )


class Identifier(AttributeType):
    """Case and punctuation are kept, since either may distinguish two codes."""

    name = "identifier"
    has_edges = is_detail = True
    keeps = ("integer",)
    comparison = Identifiers
    longest = 4_096
    shared_by_relatives = 0.02
    is_case_sensitive = True

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        is_void = matches(text, rf"^([0{{}}. -]+|-1)$|{ROUNDED_NUMBER}")
        is_rounded = is_void.copy()
        is_rounded[is_void] = matches(text.filter(is_void), ROUNDED_NUMBER)
        return {"rounded_number": is_rounded, "placeholder": is_void}
