"""Email addresses."""

from functools import cached_property
from string import digits

import numpy as np
import pyarrow.compute as pc
from rapidfuzz.distance import OSA

from onefold.attributes.base import AttributeType, Topic, reread
from onefold.attributes.domain import folded_host, without_punycode
from onefold.attributes.typography import caseless_text
from onefold.comparing.comparison import (
    Comparison,
    Level,
    Meaning,
    differs,
    equal,
    exact,
)
from onefold.comparing.words import key_of
from onefold.primitives import hashes
from onefold.primitives.arrays import Floats, Ints, Mask, as_mask
from onefold.primitives.sets import Sets
from onefold.primitives.strings import (
    Strings,
    as_python,
    contains,
    is_beyond_ascii,
    matches,
    only_where,
    pairwise,
    patch,
    replace,
    replace_where,
    without,
)

PLACEHOLDER = (
    r"^(no[._-]?(reply|e?mail)|do[._-]?not[._-]?reply|none|n/a|unknown|undefined)@"
    r"|^(test@test|email@email|na@na|no@no|null@null)\."
)
BARE = r"^[^@ ]+@[^@ ]+$"
MAY_BE_WRAPPED = r"""[ :<>'"()\[\]?,;]|\.$|xn--"""
# As mail programs, links and lists hold an address: with a name, a scheme or brackets.
WRAPPED = (
    r"""^(?:[^<]*<)?[ '"(\[]*(?:(?:mailto|smtp): ?)?([^@ ]+?)"? ?@ ?([^@ ]+?)"""
    r"""(?:\?\w+=\S*)?[ '")\]>.,;]*(?:\([^@]*\))?$"""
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
    def _untagged(self) -> Strings:
        return replace_where(self.text, contains(self.text, "+"), r"\+[^@]*")

    @cached_property
    def _local_parts(self) -> Comparison:
        return Comparison(without(_side(self._untagged, 0), "._-"))

    @cached_property
    def _without_digits(self) -> Ints:
        return hashes.of_strings(without(self._local_parts.text, digits))

    def keys(self) -> dict[str, Sets]:
        return {"local_part": key_of(self._local_parts.text)}

    def compare(self, left: Ints, right: Ints) -> Floats:
        """Nearly all unlike addresses are told apart by their local parts alone."""
        local_edits = self._local_parts.edits(left, right, most=3)
        has_same_letters = equal(self._without_digits, left, right)
        levels = self.first_of(number_differs=has_same_letters)
        near = np.flatnonzero(
            (local_edits == 0) | (local_edits <= 3) & ~has_same_letters
        )
        levels[near] = self._compare_near(left[near], right[near], local_edits[near])
        return levels

    def _compare_near(self, left: Ints, right: Ints, local_edits: Floats) -> Floats:
        ours, theirs = self._untagged.take(left), self._untagged.take(right)
        edits = pairwise(
            OSA.distance, *(as_python(self.text.take(side)) for side in (left, right))
        )
        is_one_host = as_mask(pc.equal(_side(ours, 1), _side(theirs, 1)))
        is_near = self._local_parts.is_typo(left, right, local_edits)
        return self.first_of(
            exact=edits == 0,
            same_mailbox=as_mask(pc.equal(ours, theirs)),
            host_typo=(local_edits == 0) & (edits <= 2) & ~is_one_host,
            same_local_part=local_edits == 0,
            typo=is_near & (edits <= 2),
            similar=is_near | (edits <= 3),
        )


class Email(AttributeType):
    """Dots and plus tags are kept: only some hosts ignore them."""

    name = "email"
    has_edges = True
    comparison = Emails
    topic = Topic.FROM_NAME
    shared_by_relatives = 0.15

    def folded(self, text: Strings) -> Strings:
        return patch(pc.ascii_lower(text), is_beyond_ascii(text), text, _folded)

    def read(self, text: Strings) -> Strings:
        bare = reread(text, matches(text, MAY_BE_WRAPPED), text, _unwrapped)
        return only_where(bare, matches(bare, BARE))

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        return {"placeholder": matches(cleaned, PLACEHOLDER)}


def _folded(address: str) -> str:
    local_part, at, host = address.rpartition("@")
    return caseless_text(local_part) + at + folded_host(host)


def _unwrapped(text: Strings) -> Strings:
    return without_punycode(replace(text, WRAPPED, r"\1@\2"))


def _side(addresses: Strings, number: int) -> Strings:
    """What comes before the at sign, for 0, or after it, for 1."""
    return pc.list_element(pc.split_pattern(addresses, "@", max_splits=1), number)
