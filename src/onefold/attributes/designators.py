"""Short words that tell two like things apart, such as North and South."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.attributes import vocabulary
from onefold.comparing.words import narrowed, substitute, words_of
from onefold.primitives.arrays import NONE, Ints, Mask, as_ints, distinct
from onefold.primitives.column import Column
from onefold.primitives.strings import Strings, is_among

# Each is a table of the vocabulary, whose keys exclude each other.
KINDS = ("compass", "regions", "sides", "depths", "heights", "ages", "sizes", "sexes")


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

    def alone_differ(self, text: Strings, left: Ints, right: Ints, among: Mask) -> Mask:
        """Which of the marked pairs differ in designators, and in no other word."""
        if not among.any():
            return among
        chosen, ours, theirs = narrowed(text, left[among], right[among])
        words = words_of(substitute(chosen, self.usual))
        rest = words.keep(
            ~is_among(words.values, self.kinds.keys())[words.codes]
        ).hash_rows()
        differs = among.copy()
        differs[among] = (rest[ours] == rest[theirs]) & self.differ(words, ours, theirs)
        return differs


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
