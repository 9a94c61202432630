"""Names of companies and institutions."""

from onefold.attributes.base import AttributeType, plain_words
from onefold.strings import Strings, replace


class OrganizationName(AttributeType):
    """Legal forms are kept: Norvik Ltd and Norvik GmbH may be two companies."""

    def read(self, text: Strings) -> Strings:
        undotted = replace(text, r"\b(\pL)\.", r"\1")
        return plain_words(replace(undotted, "&", " and "), keeping="+")
