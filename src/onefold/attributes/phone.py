"""Phone numbers."""

import re
from decimal import Decimal
from functools import cached_property

import phonenumbers
import pyarrow.compute as pc

from onefold.attributes.base import ROUNDED_NUMBER, AttributeType
from onefold.attributes.countries import country_code
from onefold.comparing.comparison import (
    Comparison,
    Level,
    Meaning,
    differs,
    equal,
    exact,
    unequal,
)
from onefold.comparing.words import codes_of, extract, key_of
from onefold.errors import OnefoldError
from onefold.primitives.arrays import Floats, Ints, Mask, as_mask
from onefold.primitives.sets import Sets
from onefold.primitives.strings import (
    Strings,
    each,
    is_among,
    matches,
    only_where,
    patch,
    replace,
    without,
)

CALLING_CODES = "|".join(map(str, phonenumbers.COUNTRY_CODE_TO_REGION_CODE))
REPEATED_DIGIT = "|".join(f"{digit}{{7,}}" for digit in range(10))
PLACEHOLDER = rf"^(\+({CALLING_CODES}))?(0+|{REPEATED_DIGIT}|0?1234567(8|89|890)?)$"
PUNCTUATION = " ()./-"
USUAL = rf"^\+?[\d{PUNCTUATION}]*(x\d+)?$"
FROM_FLOAT = re.compile(r"\d+\.0|\d\.\d+e\+?\d\d?")
LABEL = re.compile(r"(\(\D*\)|\b(home|work|office|mobile|cell|fax))\W*$")
EXTENSION = re.compile(r"(?:ext(?:ension|n)?|x|#)[.:= ]*(\d+)\D*$")
# With this many digits a number is complete, and letters beside it are a remark.
COMPLETE_DIGITS = 8
INTERNATIONAL = r"^00([1-9]\d{8,})"


class Phones(Comparison):
    levels = (
        exact(0.72, 1e-6),
        Level("extension_differs", 0.005, 1e-4, Meaning.RELATED),
        Level("prefix_added", 0.08, 1e-6),
        Level("typo", 0.03, 3e-4, Meaning.APART),
        differs(0.16),
    )

    @cached_property
    def text(self) -> Strings:
        """The digits, without a trunk prefix or an extension."""
        return replace(self.cleaned, r"^[+0]+|x.*")

    @cached_property
    def _extensions(self) -> Ints:
        return codes_of(extract(self.cleaned, "x(.*)"))

    @cached_property
    def _endings(self) -> Sets:
        return key_of(pc.utf8_slice_codeunits(self.text, -7))

    def keys(self) -> dict[str, Sets]:
        return {"ending": self._endings}

    def compare(self, left: Ints, right: Ints) -> Floats:
        edits, is_same = self.edits(left, right, 1), self.same(left, right)
        ends_alike = equal(self._endings.first, left, right)
        return self.first_of(
            extension_differs=is_same & unequal(self._extensions, left, right),
            exact=is_same,
            prefix_added=ends_alike & self.is_extension(left, right, edits),
            typo=edits == 1,
        )


class Phone(AttributeType):
    """E.164 where the country is known, and the digits as written where it is not.

    An extension follows an "x", since it may lead to another person.
    """

    name = "phone"
    has_edges = True
    options = ("region", "default_region")
    comparison = Phones
    longest = 100
    shared_by_relatives = 0.4

    def read(self, text: Strings) -> Strings:
        is_usual = matches(text, USUAL) & ~as_mask(pc.ends_with(text, ".0"))
        dialled = patch(without(text, PUNCTUATION), ~is_usual, text, _dialled)
        dialled = only_where(dialled, matches(dialled, r"^\+?\d{4,17}(x\d+)?$"))
        prefixed = self._with_calling_code(dialled)
        # phonenumbers reads only some 30,000 values a second, so it gets the few
        # that have a prefix that may not belong there.
        is_unusual = matches(prefixed, rf"^\+({CALLING_CODES})0")
        if self.attribute.region:
            is_unusual |= matches(prefixed, r"^\d")
        return patch(prefixed, is_unusual, dialled, self._parse)

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        digits = replace(text, r"[^\d+]+")
        return {
            "placeholder": matches(cleaned, PLACEHOLDER) | matches(digits, PLACEHOLDER),
            "rounded_number": matches(text, f"(?i){ROUNDED_NUMBER}"),
        }

    def _with_calling_code(self, dialled: Strings) -> Strings:
        region = self.attribute.region
        if region is None:
            return replace(dialled, INTERNATIONAL, r"+\1")
        plan = phonenumbers.PhoneMetadata.metadata_for_region(region.upper())
        if plan is None or plan.general_desc is None:
            raise OnefoldError(
                f"The region '{region}' of attribute '{self.attribute.name}' is "
                "unknown. Use a two-letter country code, such as US or GB, or the "
                "name of the attribute that holds each row's country."
            )
        trunk = plan.national_prefix or ""
        national = (
            rf"^(?:{trunk})?((?:{plan.general_desc.national_number_pattern})(?:x\d+)?)$"
        )
        prefixed = replace(dialled, national, rf"+{plan.country_code}\1")
        has_other_prefix = matches(
            dialled, rf"^({plan.country_code}|{plan.international_prefix})"
        )
        return pc.if_else(has_other_prefix, dialled, prefixed)

    def _parse(self, dialled: str) -> str | None:
        region = self.attribute.region
        try:
            number = phonenumbers.parse(dialled, region and region.upper())
        except phonenumbers.NumberParseException:
            return dialled.lstrip("+")
        if re.match(INTERNATIONAL, dialled) and not phonenumbers.is_possible_number(
            number
        ):
            return self._parse(f"+{dialled[2:]}")
        if len(str(number.national_number)) < 4:
            return None
        e164 = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
        return f"{e164}x{number.extension}" if number.extension else e164


def regions_of(countries: Strings) -> Strings:
    """The region of each row, or null where its country is missing or unknown."""
    encoded = countries.dictionary_encode()
    codes = each(encoded.dictionary, country_code)
    is_known = is_among(codes, phonenumbers.SUPPORTED_REGIONS)
    return only_where(codes, is_known).take(encoded.indices)


def _dialled(text: str) -> str:
    """A plus, the digits and an extension, whatever was written around them."""
    if FROM_FLOAT.fullmatch(text):
        return f"{Decimal(text):.0f}"
    unlabelled = LABEL.sub("", re.sub(r"^[^\d+]+", "", text))
    number, *extension = EXTENSION.split(unlabelled)[:2]
    if sum(map(str.isdigit, number)) < COMPLETE_DIGITS and re.search(
        "[a-z]{3}", number
    ):
        number = phonenumbers.convert_alpha_characters_in_number(number)
    plus = "+" if number.startswith("+") else ""
    return "x".join([plus + re.sub("[^0-9]", "", number), *extension])
