"""Short words that tell two like things apart, such as North and South."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.attributes import vocabulary
from onefold.comparing.words import look_up, rewrite_words, substitute, words_of
from onefold.primitives.arrays import Ints, Mask, as_ints, compacted, distinct
from onefold.primitives.column import Column
from onefold.primitives.strings import Strings, without

# Each is a table of the vocabulary, whose keys exclude each other.
KINDS = ("compass", "sides", "depths", "heights", "ages", "sizes", "sexes")


@dataclass(frozen=True)
class Designators:
    usual: Mapping[str, str]
    """The usual word for each spelling and translation."""
    kinds: Mapping[str, str]
    """The kind of each usual word."""

    def differ(self, text: Strings, left: Ints, right: Ints) -> Mask:
        """Whether, of some kind, each value has a word that the other lacks.

        The text has the usual words already.
        """
        used, places = compacted(np.append(left, right), len(text))
        ours, theirs = np.split(places, 2)
        words = words_of(text.take(used))
        names = pa.array(list(self.kinds.values())).dictionary_encode().indices
        kinds = as_ints(
            names.take(pc.index_in(words.values, pa.array(list(self.kinds))))
        )
        differs = np.zeros(len(left), np.bool_)
        for kind in distinct(kinds[kinds >= 0]):
            differs |= each_lacks_one(
                words.keep(kinds[words.codes] == kind), ours, theirs
            )
        return differs

    def alone_differ(self, text: Strings, left: Ints, right: Ints, among: Mask) -> Mask:
        """Which of the marked pairs differ in designators, and in no other word."""
        used, places = compacted(np.append(left[among], right[among]), len(text))
        ours, theirs = np.split(places, 2)
        usual = substitute(text.take(used), self.usual)
        rest = without(self.left_out(usual), " ")
        is_rest_equal = np.asarray(
            pc.equal(rest.take(ours), rest.take(theirs)), np.bool_
        )
        differs = among.copy()
        differs[among] = is_rest_equal & self.differ(usual, ours, theirs)
        return differs

    def left_out(self, text: Strings) -> Strings:
        dropped = dict.fromkeys(self.kinds, "")
        return rewrite_words(text, lambda words: look_up(words, dropped))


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
