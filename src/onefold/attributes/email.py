"""Email addresses."""

from functools import cached_property

from onefold.arrays import Floats, Ints, Mask, encode
from onefold.attributes.base import AttributeType, Topic
from onefold.column import Column
from onefold.comparing.comparison import (
    Comparison,
    Level,
    Meaning,
    differs,
    equal,
    exact,
)
from onefold.comparing.words import key_of
from onefold.strings import Strings, fold_case, matches, only_where, replace

PLACEHOLDER = (
    r"^(no[._-]?(reply|e?mail)|do[._-]?not[._-]?reply|none|n/a|unknown|undefined)@"
    r"|^(test@test|email@email|na@na|no@no|null@null)\."
)


class Emails(Comparison):
    levels = (
        exact(0.7, 1e-7),
        Level("same_mailbox", 0.02, 1e-6),
        Level("number_differs", 0.01, 5e-4, Meaning.APART),
        Level("host_typo", 0.02, 1e-5),
        Level("same_local_part", 0.04, 2e-4),
        Level("typo", 0.04, 2e-4),
        Level("similar", 0.02, 2e-3, Meaning.APART),
        differs(0.15),
    )

    @cached_property
    def _local_parts(self) -> Comparison:
        return Comparison(replace(self.text, r"\+.*|@.*|[._-]"))

    @cached_property
    def _hosts(self) -> Ints:
        return encode(replace(self.text, ".*@"))

    @cached_property
    def _without_digits(self) -> Ints:
        return encode(replace(self._local_parts.text, r"\d+"))

    @cached_property
    def _untagged(self) -> Ints:
        return encode(replace(self.text, r"\+[^@]*"))

    def keys(self) -> dict[str, Column]:
        return {"local_part": key_of(self._local_parts.text)}

    def compare(self, left: Ints, right: Ints) -> Floats:
        local_parts = self._local_parts
        edits, local_edits = self.edits(left, right), local_parts.edits(left, right)
        is_one_local_part = local_edits == 0
        is_near = local_parts.is_typo(left, right, local_edits)
        return self.first_of(
            exact=self.same(left, right),
            same_mailbox=equal(self._untagged, left, right),
            number_differs=~is_one_local_part
            & equal(self._without_digits, left, right),
            host_typo=is_one_local_part
            & (edits <= 2)
            & ~equal(self._hosts, left, right),
            same_local_part=is_one_local_part,
            typo=is_near & (edits <= 2),
            similar=is_near | (edits <= 3),
        )


class Email(AttributeType):
    """Dots and plus tags are kept: only some hosts ignore them."""

    comparison = Emails
    topic = Topic.FROM_NAME
    shared_by_relatives = 0.15

    def read(self, text: Strings) -> Strings:
        bare = replace(fold_case(text), r"^mailto:|^[^<]*<|>$")
        return only_where(bare, matches(bare, r"^[^@ ]+@[^@ ]+$"))

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        return {"placeholder": matches(cleaned, PLACEHOLDER)}
