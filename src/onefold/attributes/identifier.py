"""Codes that a system assigns, such as user ids and tax numbers."""

from onefold.arrays import Mask
from onefold.attributes.base import AttributeType
from onefold.strings import Strings, matches


class Identifier(AttributeType):
    """Case and punctuation are kept, since either may distinguish two codes."""

    is_case_sensitive = True

    def read(self, text: Strings) -> Strings:
        return text

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        return {"placeholder": matches(cleaned, r"^([0{}. -]+|-1)$")}
