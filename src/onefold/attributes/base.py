"""What every attribute type provides."""

from typing import ClassVar

from onefold.arrays import Mask
from onefold.settings import Attribute
from onefold.strings import Strings, fold_case, replace, squeeze

PLACEHOLDERS = frozenset(
    {
        *("null", "(null)", "<null>", "\\n", "nil", "none", "(none)", "nan", "nat"),
        *("na", "n/a", "n.a.", "#n/a", "<na>", "undefined", "unknown", "(blank)"),
        *("not available", "not applicable", "not provided", "not set", "(not set)"),
        *("missing", "tbd", "redacted", "[object object]", "#ref!", "#value!"),
        *("-", "--", "---", "?", "??", "???", "."),
    }
)


class AttributeType:
    """How one attribute's values are cleaned.

    Every method works on distinct values, with their white space already tidied.
    """

    placeholders: ClassVar[frozenset[str]] = PLACEHOLDERS
    is_case_sensitive: ClassVar[bool] = False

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
    joined = replace(fold_case(text), "['`\u2018\u2019\u02bc]")
    return squeeze(replace(joined, rf"[^\pL\pM\pN {keeping}]+", " "))
