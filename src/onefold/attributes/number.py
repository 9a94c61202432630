"""Quantities, such as prices and weights."""

import re
from decimal import Decimal

import numpy as np
import pyarrow as pa

from onefold.arrays import Floats, Mask
from onefold.attributes.base import AttributeType
from onefold.strings import Strings, matches, patch, replace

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


class Number(AttributeType):
    """Cleaned to decimal text, so that large integers keep every digit."""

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
