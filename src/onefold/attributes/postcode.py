"""Postal codes of any country."""

from onefold.arrays import Mask
from onefold.attributes.base import AttributeType
from onefold.strings import Strings, fold_case, matches, replace


class Postcode(AttributeType):
    def read(self, text: Strings) -> Strings:
        return replace(fold_case(text), r"[^\pL\pN]+")

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        return {"placeholder": matches(cleaned, r"^(0+|9{5,}|x+)$")}
