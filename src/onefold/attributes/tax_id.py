"""Tax and company numbers of any country, and Legal Entity Identifiers."""

import re
from functools import cache
from pkgutil import iter_modules

import numpy as np
import stdnum
from stdnum import lei
from stdnum.fr import tva
from stdnum.se import vat as swedish_vat

from onefold.attributes import vocabulary
from onefold.attributes.base import ROUNDED_NUMBER, AttributeType, plain_words
from onefold.attributes.identifier import Identifiers
from onefold.attributes.typography import caseless, plain
from onefold.comparing.words import any_of, extract, look_up
from onefold.primitives.arrays import Mask, as_ints
from onefold.primitives.strings import (
    Strings,
    lengths,
    matches,
    patch,
    replace_where,
    without,
)

# Prefixes of VAT numbers that are not the country's ISO code.
OTHER_PREFIXES = {"el": "gr", "xi": "gb", "uk": "gb", "che": "ch"}
# Some schemes begin with a letter, and the French one may with two. A longer run of
# letters is part of the number, as in an Italian fiscal code.
AFTER_PREFIX = r"[a-z]?\d|[a-z]{2}\d{9}$|[a-z]{3,4}\d{6}[a-z0-9]{3}$"
LEI_LENGTH = 20
REPEATED_DIGIT = "|".join(f"{digit}{{7,}}" for digit in range(10))
PLACEHOLDER = (
    rf"^\D*(0*|({REPEATED_DIGIT})\d?|0?1234567(8|89|890|8901)?|987654321)(b\d\d|\D*)$"
    # Mexico's numbers for the general public and for any foreigner.
    r"|^x[ae]xx010101000$"
)


class TaxId(AttributeType):
    """The number without its country, so that it is one value with and without a prefix.

    A check digit that is wrong rejects nothing, since the scheme may be another.
    """

    name = "tax_id"
    has_edges = True
    keeps = ("integer",)
    comparison = Identifiers
    longest = 100
    shared_by_relatives = 0.05

    def read(self, text: Strings) -> Strings:
        compact = _compact(text)
        has_prefix = matches(compact, "^[a-z]{2}")
        bare = replace_where(compact, has_prefix, _prefixed(), r"\2")
        unpadded = replace_where(bare, matches(bare, r"^0\d+$"), r"^0+(\d)", r"\1")
        national = patch(
            unpadded, _may_hold_company_number(bare), bare, _company_number
        )
        may_be_lei = has_prefix & (lengths(compact) == LEI_LENGTH)
        return patch(national, may_be_lei, compact, _lei_or_bare)

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        return {
            "rounded_number": matches(text, f"(?i){ROUNDED_NUMBER}"),
            "placeholder": matches(cleaned, PLACEHOLDER)
            | matches(text, rf"\b({_words('unassigned')})\b"),
        }


def countries_of(written: Strings) -> Strings:
    """The country that each number's prefix names, or null."""
    prefixes = extract(
        _compact(caseless(plain(written))), f"^({_countries()})(?:{AFTER_PREFIX})"
    )
    return look_up(prefixes, OTHER_PREFIXES)


def _compact(text: Strings) -> Strings:
    """The letters and digits, without a label or the fraction of a numeric column."""
    is_plain = matches(text, r"^([a-z]{2} ?)?[\d ]+$")
    whole = replace_where(text, ~is_plain, r"^(\d+)\.0$", r"\1")
    labels = _words("labels")
    unlabelled = replace_where(
        plain_words(whole), ~is_plain, rf"^(({labels}) )+|(\d) ?({labels})$", r"\3"
    )
    return without(unlabelled, " ")


def _may_hold_company_number(numbers: Strings) -> Mask:
    """stdnum checks some 60,000 numbers a second, so most are ruled out by the French key."""
    has_eleven_digits = matches(numbers, r"^\d{11}$")
    keys, sirens = np.divmod(as_ints(numbers.filter(has_eleven_digits)), 10**9)
    may_hold = matches(numbers, r"^(..\d{9}|\d{10}01)$")
    may_hold[has_eleven_digits] = keys == (100 * sirens + 12) % 97
    return may_hold


def _company_number(number: str) -> str:
    """A French or Swedish VAT number holds the number in the company register."""
    if tva.is_valid(number):
        number = number[2:]
    elif swedish_vat.is_valid(number):
        number = number[:-2]
    return number.lstrip("0") or "0"


def _lei_or_bare(number: str) -> str:
    return number if lei.is_valid(number) else re.sub(_prefixed(), r"\2", number)


def _prefixed() -> str:
    return f"^({_countries()})({AFTER_PREFIX})"


@cache
def _countries() -> str:
    """A pattern for the countries whose numbers stdnum knows."""
    packages = (each.name for each in iter_modules(stdnum.__path__) if each.ispkg)
    codes = [name.rstrip("_") for name in packages]
    return any_of([*(code for code in codes if len(code) == 2), *OTHER_PREFIXES])


@cache
def _words(key: str) -> str:
    return any_of(vocabulary.spelled(vocabulary.listed("tax_ids", key), plain_words))
