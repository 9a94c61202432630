"""People's names, whole and in parts."""

from onefold.attributes.base import PLACEHOLDERS, AttributeType, plain_words
from onefold.strings import Strings


class PersonName(AttributeType):
    def read(self, text: Strings) -> Strings:
        return plain_words(text)


class GivenName(PersonName):
    placeholders = PLACEHOLDERS - {"na", "nan", "nat", "nil"}


class FamilyName(PersonName):
    placeholders = PLACEHOLDERS - {"na", "nan", "nat", "nil", "null", "missing"}
