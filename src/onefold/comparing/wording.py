"""Similarity of texts in any script, in which rare pieces count for more."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from onefold import hashes
from onefold.arrays import Floats, Ints, as_ints, inverse, join_ints, slices_by_cost
from onefold.counts import Counts
from onefold.strings import Strings, as_python, is_beyond_ascii, lengths, replace_where

CODE_POINT_BITS = 21
TRIGRAMS_PER_PRODUCT = 1_000_000
# Imagined extra texts keep a few values from making shared pieces look common.
IMAGINED_TEXTS = 100


@dataclass(frozen=True)
class Rarity:
    """How many of some texts have each trigram."""

    text_count: int
    holders: Counts

    @classmethod
    def among(cls, text: Strings) -> "Rarity":
        tallies, trigrams = _tally_trigrams(text)
        return cls(len(text), Counts(trigrams, np.bincount(tallies.indices)).above(1))

    def of(self, trigrams: Ints) -> Floats:
        holders = self.holders[trigrams].clip(min=1)
        return np.log((self.text_count + IMAGINED_TEXTS) / (holders + 1))


NO_RARITY = Rarity(0, Counts(join_ints([]), join_ints([])))


class Wording:
    """The cosine between TF-IDF vectors of character trigrams."""

    def __init__(self, text: Strings, rarity: Rarity) -> None:
        vectors, trigrams = _tally_trigrams(text)
        weights = rarity.of(trigrams).astype(np.float32)
        vectors.data = np.sqrt(vectors.data) * weights[vectors.indices]
        self._sizes = np.diff(vectors.indptr).astype(np.int64)
        vectors.data /= np.repeat(np.sqrt(vectors.power(2).sum(axis=1)), self._sizes)
        self._vectors = vectors

    def similarity(self, left: Ints, right: Ints) -> Floats:
        cosines, unlike = np.ones(len(left)), np.flatnonzero(left != right)
        costs = self._sizes[left[unlike]] + self._sizes[right[unlike]]
        for part in slices_by_cost(costs, TRIGRAMS_PER_PRODUCT):
            pairs = unlike[part]
            shared = self._vectors[left[pairs]] * self._vectors[right[pairs]]
            cosines[pairs] = shared.sum(axis=1)
        return cosines


def _tally_trigrams(text: Strings) -> tuple[csr_array, Ints]:
    """A row for each text and a column for each trigram, and the trigrams' hashes.

    The columns are in the order of the hashes, so that a sum over a row never depends
    on which other texts are there.
    """
    # An ideograph is about as telling as a short word.
    spaced = replace_where(text, is_beyond_ascii(text), r"(\p{Han})", r" \1 ")
    joined = f" {'  '.join(as_python(spaced))} ".encode("utf-32-le")
    points = np.frombuffer(joined, np.uint32).astype(np.int64)
    packed = (
        points[:-2] << CODE_POINT_BITS | points[1:-1]
    ) << CODE_POINT_BITS | points[2:]
    is_inside = points[1:-1] != ord(" ")
    owners = np.repeat(np.arange(len(text)), lengths(spaced) + 2)[1:-1][is_inside]

    encoded = pa.array(packed[is_inside]).dictionary_encode()
    trigrams = hashes.of_numbers(as_ints(encoded.dictionary))
    order = hashes.order(trigrams)
    places = owners, inverse(order)[as_ints(encoded.indices)]
    ones = np.ones(len(owners), np.float32)
    return csr_array((ones, places), (len(text), len(trigrams))), trigrams[order]
