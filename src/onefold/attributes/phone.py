"""Phone numbers."""

from functools import cached_property

import phonenumbers
import pyarrow.compute as pc

from onefold.attributes.base import AttributeType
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
from onefold.primitives.arrays import Floats, Ints, Mask
from onefold.primitives.sets import Sets
from onefold.primitives.strings import (
    Strings,
    fold_case,
    matches,
    only_where,
    patch,
    replace,
)

CALLING_CODES = "|".join(map(str, phonenumbers.COUNTRY_CODE_TO_REGION_CODE))
REPEATED_DIGIT = "|".join(f"{digit}{{7,}}" for digit in range(10))
PLACEHOLDER = rf"^(\+({CALLING_CODES}))?(0+|{REPEATED_DIGIT}|0?1234567(8|89|890)?)$"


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

    comparison = Phones
    shared_by_relatives = 0.4

    def read(self, text: Strings) -> Strings:
        marked = replace(fold_case(text), r"(ext(ension)?|x|#)[.:= ]*(\d+)$", r"x\3")
        unlabelled = replace(marked, r"^(tel|phone|mobile|cell|fax)\b[.: ]*")
        dialled = replace(unlabelled, r"[ ()./;,\pZ\p{Pd}\p{Cf}]+")
        is_plain = matches(dialled, r"^\+?\d{4,17}(x\d+)?$")
        prefixed = self._with_calling_code(only_where(dialled, is_plain))
        # phonenumbers reads only some 30,000 values a second, so it gets the few
        # that have letters, other digits, or a prefix that may not belong there.
        is_unusual = ~is_plain | matches(prefixed, rf"^\+({CALLING_CODES})0")
        if self.attribute.region:
            is_unusual |= ~matches(prefixed, r"^\+")
        return patch(prefixed, is_unusual, unlabelled, self._parse)

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        digits = replace(text, r"[^\d+]+")
        is_placeholder = matches(cleaned, PLACEHOLDER) | matches(digits, PLACEHOLDER)
        return {"placeholder": is_placeholder}

    def _with_calling_code(self, dialled: Strings) -> Strings:
        region = self.attribute.region
        if region is None:
            return replace(dialled, r"^00([1-9]\d{8,})", r"+\1")
        plan = phonenumbers.PhoneMetadata.metadata_for_region(region.upper())
        if plan is None or plan.general_desc is None:
            raise OnefoldError(
                f"The region '{region}' of attribute '{self.attribute.name}' is "
                "unknown. Use a two-letter country code, such as US or GB."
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

    def _parse(self, text: str) -> str | None:
        region = self.attribute.region
        try:
            number = phonenumbers.parse(text, region and region.upper())
        except phonenumbers.NumberParseException:
            digits = phonenumbers.normalize_digits_only(text)
            return digits if 4 <= len(digits) <= 17 else None
        if len(str(number.national_number)) < 4:
            return None
        e164 = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
        return f"{e164}x{number.extension}" if number.extension else e164
