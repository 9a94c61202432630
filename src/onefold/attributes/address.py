"""Street addresses."""

from onefold.attributes.base import AttributeType, plain_words
from onefold.strings import Strings


class Address(AttributeType):
    def read(self, text: Strings) -> Strings:
        return plain_words(text)
