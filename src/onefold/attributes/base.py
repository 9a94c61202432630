"""What every attribute type provides."""

from enum import Enum, auto
from typing import ClassVar

from onefold.comparing.comparison import Comparison
from onefold.primitives.arrays import Mask
from onefold.primitives.strings import (
    Strings,
    fold_case,
    matches,
    replace_where,
    squeeze,
)
from onefold.settings import Attribute

PLACEHOLDERS = frozenset(
    {
        *("null", "(null)", "<null>", "\\n", "nil", "none", "(none)", "nan", "nat"),
        *("na", "n/a", "n.a.", "#n/a", "<na>", "undefined", "unknown", "(blank)"),
        *("not available", "not applicable", "not provided", "not set", "(not set)"),
        *("missing", "tbd", "redacted", "[object object]", "#ref!", "#value!"),
        *("-", "--", "---", "?", "??", "???", "."),
    }
)


class Topic(Enum):
    """What an attribute tells, where that overlaps with what others tell."""

    NAME = auto()
    FROM_NAME = auto()
    """Often made from the name, as an email address is."""
    PLACE = auto()
    WIDER_PLACE = auto()
    """Mostly implied by a PLACE, as a town is by a postcode."""


PLACES = (Topic.PLACE, Topic.WIDER_PLACE)


class AttributeType:
    """How one attribute's values are cleaned and compared.

    Every method works on distinct values, with their white space already tidied.
    """

    placeholders: ClassVar[frozenset[str]] = PLACEHOLDERS
    is_case_sensitive: ClassVar[bool] = False
    comparison: ClassVar[type[Comparison]]
    topic: ClassVar[Topic | None] = None
    shared_by_relatives: ClassVar[float] = 0.1
    """The prior chance that two relatives, colleagues or sister firms have one value."""

    def __init__(self, attribute: Attribute) -> None:
        self.attribute = attribute

    def read(self, text: Strings) -> Strings:
        """The cleaned form of each value: null or empty where it is unreadable."""
        return fold_case(text)

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        """The values that identify nothing, by the reason to report."""
        return {}


def plain_words(text: Strings, keeping: str = "") -> Strings:
    """Lower-case words of any script, with punctuation turned into spaces."""
    folded = fold_case(text)
    has_marks = matches(folded, "[^a-z0-9 ]")
    joined = replace_where(folded, has_marks, "['`\u2018\u2019\u02bc]")
    return squeeze(replace_where(joined, has_marks, rf"[^\pL\pM\pN {keeping}]+", " "))
