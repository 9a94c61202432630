"""Quantities, such as prices and weights."""

import re
from decimal import Decimal
from functools import cached_property

import numpy as np
import pyarrow as pa

from onefold.attributes.base import AttributeType
from onefold.comparing.comparison import (
    Comparison,
    differs,
    exact,
    graded,
)
from onefold.primitives.arrays import Floats, Ints, Mask
from onefold.primitives.strings import Strings, matches, patch, replace

CANONICAL = r"^(0|-?([1-9]\d*|(0|[1-9]\d*)\.\d*[1-9]))$"
# "1,234" is above a thousand to some and below two to others.
AMBIGUOUS = r"^[+-]?[1-9]\d{0,2},\d{3}$"
SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(\d{{1,3}}(\{group}\d{{2,3}})*\{group}\d{{3}}|\d+|(?=\{mark}\d))"
        rf"(\{mark}\d*)?([eE][+-]?\d{{1,2}})?"
    )
    for mark, group in {".": ",", ",": "."}.items()
}


class Numbers(Comparison):
    levels = (
        exact(0.6, 5e-3),
        *graded(
            within_1_percent=(0.1, 1e-2),
            about_4_percent=(0.08, 3e-2),
            about_12_percent=(0.08, 8e-2),
            about_30_percent=(0.07, 0.2),
        ),
        differs(0.07),
    )
    GAPS = (0.01, 0.04, 0.12, 0.3, 0.7)

    @cached_property
    def _numbers(self) -> Floats:
        return as_numbers(self.cleaned)

    def compare(self, left: Ints, right: Ints) -> Floats:
        ours, theirs = self._numbers[left], self._numbers[right]
        scale = np.maximum(np.abs(ours), np.abs(theirs)).clip(min=np.finfo(float).tiny)
        return self.first_of(
            exact=self.same(left, right),
            otherwise=self.on_scale(np.abs(ours - theirs) / scale, list(self.GAPS)),
        )


class Number(AttributeType):
    """Cleaned to decimal text, so that large integers keep every digit."""

    comparison = Numbers

    def read(self, text: Strings) -> Strings:
        bare = _without_units(text)
        is_canonical = matches(bare, CANONICAL)
        if self.attribute.decimal_mark == ",":
            is_canonical &= ~matches(bare, r"\.")
        return patch(bare, ~is_canonical, bare, self._parse)

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        if self.attribute.decimal_mark:
            return {}
        return {"ambiguous_number": matches(_without_units(text), AMBIGUOUS)}

    def _parse(self, text: str) -> str | None:
        preferred = self.attribute.decimal_mark or "."
        for mark in (preferred, *SPELLINGS):
            if SPELLINGS[mark].fullmatch(text):
                digits = text.replace("," if mark == "." else ".", "")
                return _canonical(Decimal(digits.replace(mark, ".")))
        return None


def as_numbers(cleaned: Strings) -> Floats:
    return np.asarray(cleaned.cast(pa.float64()), dtype=np.float64)


def _without_units(text: Strings) -> Strings:
    return replace(replace(text, r"[\p{Sc}' \x{2019}]+"), r"\x{2212}", "-")


def _canonical(number: Decimal) -> str:
    digits = f"{number:f}" if number else "0"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits
