"""Quantities, such as prices and weights."""

import re
from decimal import Decimal
from functools import cached_property

import numpy as np
import pyarrow as pa

from onefold.attributes.base import AttributeType, reread
from onefold.comparing.comparison import (
    Comparison,
    differs,
    exact,
    graded,
)
from onefold.comparing.grids import cells_of
from onefold.primitives.arrays import Floats, Ints, Mask
from onefold.primitives.sets import Sets
from onefold.primitives.strings import (
    Strings,
    contains,
    matches,
    only_where,
    patch,
    replace,
    replace_where,
)

CANONICAL = r"^(0|-?([1-9]\d*|(0|[1-9]\d*)\.\d*[1-9]))$"
# "1,234" is above a thousand to some and below two to others.
AMBIGUOUS = r"^[+-]?[1-9]\d{0,2},\d{3}$"
SPELLINGS = {
    mark: re.compile(
        rf"[+-]?([1-9]\d{{0,2}}(\{group}\d{{2,3}})*\{group}\d{{3}}|\d+|(?=\{mark}\d))"
        rf"(\{mark}\d*)?(e[+-]?\d{{1,2}})?"
    )
    for mark, group in {".": ",", ",": "."}.items()
}
CURRENCY = r"(\b(us|ca?|au?|nz|hk|r))?\p{Sc}|usd|eur|gbp|chf|jpy|cny|inr|cad|aud"
# A space or an apostrophe that parts no thousands, as in 5'11.
STRAY_GAP = r"^[^.,]*\d[ ']+(\d|\d{4,})([^\d]|$)|^[^.,]*\d[ ']+\d\d([^\d ']|$)"
YEAR = r"^(1[89]|20)\d\d$"
# Any two years are within a few percent, so their gap is taken as a share of this.
CENTURY = 100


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

    @cached_property
    def _is_year(self) -> Mask:
        return matches(self.cleaned, YEAR)

    def keys(self) -> dict[str, Sets]:
        steps = np.log(np.abs(self._numbers).clip(min=np.finfo(float).tiny))
        return {"near": cells_of(steps / self.GAPS[1])}

    def compare(self, left: Ints, right: Ints) -> Floats:
        ours, theirs = self._numbers[left], self._numbers[right]
        scale = np.maximum(np.abs(ours), np.abs(theirs)).clip(min=np.finfo(float).tiny)
        scale[self._is_year[left] & self._is_year[right]] = CENTURY
        return self.first_of(
            exact=self.same(left, right),
            otherwise=self.on_scale(np.abs(ours - theirs) / scale, list(self.GAPS)),
        )


class Number(AttributeType):
    """Cleaned to decimal text, so that large integers keep every digit."""

    name = "number"
    is_plain = is_detail = True
    compared_as = "number"
    keeps = ("integer", "fraction")
    options = ("decimal_mark",)
    comparison = Numbers
    longest = 100

    def read(self, text: Strings) -> Strings:
        return reread(text, ~self._is_canonical(text), text, self._read_unusual)

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        if self.attribute.decimal_mark:
            return {}
        is_ambiguous = contains(text, ",")
        is_ambiguous[is_ambiguous] = matches(
            _bare(text.filter(is_ambiguous)), AMBIGUOUS
        )
        return {"ambiguous_number": is_ambiguous}

    def _is_canonical(self, text: Strings) -> Mask:
        is_canonical = matches(text, CANONICAL)
        if self.attribute.decimal_mark == ",":
            is_canonical &= ~contains(text, ".")
        return is_canonical

    def _read_unusual(self, text: Strings) -> Strings:
        bare = _bare(text)
        return patch(bare, ~self._is_canonical(bare), bare, self._parse)

    def _parse(self, text: str) -> str | None:
        preferred = self.attribute.decimal_mark or "."
        for mark in (preferred, *SPELLINGS):
            if SPELLINGS[mark].fullmatch(text):
                digits = text.replace("," if mark == "." else ".", "")
                return _canonical(Decimal(digits.replace(mark, ".")))
        return None


def as_numbers(cleaned: Strings) -> Floats:
    return np.asarray(cleaned.cast(pa.float64()), dtype=np.float64)


def _bare(text: Strings) -> Strings:
    """Without currency and spaces, and with an accountant's minus in front."""
    bare = replace(text, rf"{CURRENCY}|[ ']|[.,]-+$")
    signed = replace_where(
        bare, matches(bare, "[)-]$"), r"^\((.*)\)$|^(.*)-$", r"-\1\2"
    )
    return only_where(signed, ~matches(text, STRAY_GAP))


def _canonical(number: Decimal) -> str:
    digits = f"{number:f}" if number else "0"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits
