"""Names of towns, districts and other places."""

from onefold.attributes.base import PLACEHOLDERS, AttributeType, plain_words
from onefold.strings import Strings


class Locality(AttributeType):
    placeholders = PLACEHOLDERS - {"nan"}

    def read(self, text: Strings) -> Strings:
        return plain_words(text)
