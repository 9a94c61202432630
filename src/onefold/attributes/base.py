"""What every attribute type provides."""

from collections.abc import Callable
from enum import Enum, auto
from typing import ClassVar, Self

import pyarrow.compute as pc

from onefold.attributes.typography import caseless
from onefold.comparing.comparison import Comparison
from onefold.primitives.arrays import Mask
from onefold.primitives.strings import (
    Strings,
    matches,
    replace_where,
    squeeze,
)
from onefold.settings import Attribute, Synonyms

PLACEHOLDERS = frozenset(
    {
        *("null", "(null)", "<null>", "\\n", "nil", "none", "(none)", "nan", "nat"),
        *("na", "n/a", "n.a.", "#n/a", "<na>", "undefined", "unknown", "(blank)"),
        *("not available", "not applicable", "not provided", "not set", "(not set)"),
        *("missing", "tbd", "redacted", "[object object]", "n.a", "n / a"),
        *("#ref!", "#value!", "#name?", "#div/0!", "#num!", "#null!", "#error!"),
        *("-", "--", "---", "?", "??", "???", ".", "..."),
    }
)
# A spreadsheet saves a long code as 4.15555E+09, which many codes have in common.
ROUNDED_NUMBER = r"^\d(\.\d{1,5})?E\+\d+$"


class Topic(Enum):
    """What an attribute tells, where that overlaps with what others tell."""

    NAME = auto()
    FROM_NAME = auto()
    """Often made from the name, as an email address is."""
    PLACE = auto()
    WIDER_PLACE = auto()
    """Mostly implied by a PLACE, as a town is by a postcode."""


PLACES = (Topic.PLACE, Topic.WIDER_PLACE)


class Extensible(Comparison):
    """A comparison to whose vocabulary the settings may add."""

    nicknames: ClassVar[Synonyms] = ()
    abbreviations: ClassVar[Synonyms] = ()
    legal_forms: ClassVar[Synonyms] = ()

    @classmethod
    def knowing(cls, **additions: Synonyms) -> type[Self]:
        return type(cls.__name__, (cls,), additions) if any(additions.values()) else cls


class AttributeType:
    """How one attribute's values are cleaned and compared.

    Every method works on distinct values in plain typography. Unless the type is case
    sensitive, they are in lower case.
    """

    name: ClassVar[str]
    options: ClassVar[tuple[str, ...]] = ()
    """The settings that only attributes of this type take."""
    has_edges: ClassVar[bool] = False
    """Whether its values are identifiers, as emails are, which the edge test counts."""
    compared_as: ClassVar[str] = "string"
    """The kind of field that it is to the composite matcher."""
    keeps: ClassVar[tuple[str, ...]] = ()
    """The families of column types that outputs keep. Any other becomes text."""
    placeholders: ClassVar[frozenset[str]] = PLACEHOLDERS
    longest: ClassVar[int | None] = 1_000
    """More characters than this are no value of the type, and would be slow to compare."""
    is_case_sensitive: ClassVar[bool] = False
    comparison: type[Comparison]
    topic: ClassVar[Topic | None] = None
    shared_by_relatives: ClassVar[float] = 0.1
    """The prior chance that two relatives, colleagues or sister firms have one value."""
    is_name: ClassVar[bool] = False
    """Whether it can be what an entity is called."""
    is_personal: ClassVar[bool] = False
    """Whether it tells the members of a household apart, however few values it has."""
    is_detail: ClassVar[bool] = False
    """Whether it may be all that two things of one name differ in, as a size or a date is."""
    is_plain: ClassVar[bool] = False
    """Whether the type says nothing of what its values describe."""

    def __init__(self, attribute: Attribute) -> None:
        self.attribute = attribute
        if issubclass(self.comparison, Extensible):
            self.comparison = self.comparison.knowing(
                nicknames=attribute.nicknames,
                abbreviations=attribute.abbreviations,
                legal_forms=attribute.legal_forms,
            )

    def folded(self, text: Strings) -> Strings:
        """Without the differences of letter case that do not matter."""
        return text if self.is_case_sensitive else caseless(text)

    def read(self, text: Strings) -> Strings:
        """The cleaned form of each value: null or empty where it is unreadable."""
        return text

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        """The values that identify nothing, by the reason to report."""
        return {}


def plain_words(text: Strings, keeping: str = "") -> Strings:
    """Words of any script, with punctuation turned into spaces."""
    has_marks = matches(text, "[^a-z0-9 ]")
    joined = replace_where(text, has_marks, "['`]")
    return squeeze(replace_where(joined, has_marks, rf"[^\pL\pM\pN {keeping}]+", " "))


def reread(
    result: Strings, where: Mask, text: Strings, read: Callable[[Strings], Strings]
) -> Strings:
    """Overwrite the marked results by a slower reading, which usual values are spared."""
    if not where.any():
        return result
    return pc.replace_with_mask(result, where, read(text.filter(where)))
