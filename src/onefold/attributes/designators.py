"""Short words that tell two like things apart, such as North and South."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.attributes import vocabulary
from onefold.attributes.base import reread
from onefold.comparing.words import (
    any_of,
    look_up,
    narrowed,
    rewrite_words,
    substitute,
    substitute_phrases,
    words_of,
)
from onefold.primitives.arrays import NONE, Ints, Mask, as_ints, distinct
from onefold.primitives.column import Column
from onefold.primitives.strings import Strings, is_among, matches, replace

# Each is a table of the vocabulary, whose keys exclude each other.
KINDS = ("compass", "regions", "sides", "depths", "heights", "ages", "sizes", "sexes")


class Designation(NamedTuple):
    differs: Mask
    is_all: Mask
    """Whether designators, or their spellings, are all that the values differ in."""


@dataclass(frozen=True)
class Designators:
    usual: Mapping[str, str]
    """The usual word for each spelling and translation."""
    kinds: Mapping[str, str]
    """The kind of each usual word."""

    def differ(self, words: Column, left: Ints, right: Ints) -> Mask:
        """Whether, of some kind, each row has a usual word that the other lacks."""
        numbers = pa.array(list(self.kinds.values())).dictionary_encode().indices
        places = pc.index_in(words.values, pa.array(list(self.kinds)))
        kinds = as_ints(numbers.take(places))
        differs = np.zeros(len(left), np.bool_)
        for kind in distinct(kinds[kinds != NONE]):
            differs |= each_lacks_one(
                words.keep(kinds[words.codes] == kind), left, right
            )
        return differs

    def compare(
        self, text: Strings, left: Ints, right: Ints, among: Mask
    ) -> Designation:
        """Of the marked pairs. The others are marked as neither."""
        marks = np.zeros((2, len(left)), np.bool_)
        if among.any():
            chosen, ours, theirs = narrowed(text, left[among], right[among])
            words = words_of(self._in_usual_words(chosen))
            is_designator = is_among(words.values, self.kinds.keys())[words.codes]
            rest, whole = words.keep(~is_designator).hash_rows(), words.hash_rows()
            differs = self.differ(words, ours, theirs)
            is_same = whole[ours] == whole[theirs]
            marks[:, among] = (
                differs,
                (rest[ours] == rest[theirs]) & (differs | is_same),
            )
        return Designation(*marks)

    def _in_usual_words(self, text: Strings) -> Strings:
        """Also the first half of "Northside"."""
        starts = any_of(
            word
            for word in common_designators().usual
            if len(word) > 2 and " " not in word
        )
        compound = f"^({starts})([a-z]{{3,}})$"

        def usual(words: Strings) -> Strings:
            known = look_up(words, self.usual)
            return reread(
                known,
                matches(known, compound) & ~is_among(known, self.kinds.keys()),
                known,
                lambda each: substitute(replace(each, compound, r"\1 \2"), self.usual),
            )

        return rewrite_words(substitute_phrases(text, self.usual), usual)


def each_lacks_one(words: Column, left: Ints, right: Ints) -> Mask:
    """Whether each row of a pair has a word that the other lacks."""
    fewer = np.minimum(words.counts[left], words.counts[right])
    lacks = fewer > 0
    lacks[lacks] = words.shared_count(left[lacks], right[lacks]) < fewer[lacks]
    return np.asarray(lacks)


@cache
def common_designators() -> Designators:
    tables = {kind: vocabulary.table(kind) for kind in KINDS}
    return Designators(
        vocabulary.keys_by_word(sum(tables.values(), ())),
        {key: kind for kind, entries in tables.items() for key, *_ in entries},
    )
