"""Similarity of texts in any script, in which rare pieces count for more."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from onefold.primitives import hashes
from onefold.primitives.arrays import (
    PAIR_BITS,
    Floats,
    Ints,
    join_ints,
    offsets_of,
    slices_by_cost,
    unpacked,
)
from onefold.primitives.counts import Counts
from onefold.primitives.strings import (
    Strings,
    as_python,
    is_beyond_ascii,
    lengths,
    replace_where,
)

CODE_POINT_BITS = 21
# A trigram's column is the leading bits of its hash. So a sum over a row has one order,
# whichever other texts there are.
COLUMN_BITS = 30
# Longer texts have most common trigrams, and would all look alike.
CHARACTERS_COMPARED = 2_000
TRIGRAMS_AT_ONCE = 500_000
# Imagined extra texts keep a few values from making shared pieces look common.
IMAGINED_TEXTS = 100


@dataclass(frozen=True)
class Rarity:
    """How many of some texts have each trigram, or each word."""

    text_count: int
    counts: Counts

    @classmethod
    def among(cls, text: Strings) -> "Rarity":
        columns = join_ints(part.indices for part in _trigram_counts(text))
        return cls(len(text), Counts.of(_as_hashes(columns)).above(1))

    def of(self, columns: Ints) -> Floats:
        counts = self.counts[_as_hashes(columns)].clip(min=1)
        return np.log((self.text_count + IMAGINED_TEXTS) / (counts + 1))


NO_RARITY = Rarity(0, Counts.none())


class Wording:
    """The cosine between TF-IDF vectors of character trigrams."""

    def __init__(self, text: Strings, rarity: Rarity) -> None:
        parts = [csr_array((0, 1 << COLUMN_BITS), dtype=np.float32)]
        for part in _trigram_counts(text):
            part.data = (np.sqrt(part.data) * rarity.of(part.indices)).astype(
                np.float32
            )
            norms = np.sqrt(part.power(2).sum(axis=1))
            part.data /= np.repeat(norms, np.diff(part.indptr))
            parts.append(part)
        self._vectors = vstack(parts)
        self._sizes = np.diff(self._vectors.indptr).astype(np.int64)

    def similarity(self, left: Ints, right: Ints) -> Floats:
        cosines, unlike = np.ones(len(left)), np.flatnonzero(left != right)
        costs = self._sizes[left[unlike]] + self._sizes[right[unlike]]
        for part in slices_by_cost(costs, TRIGRAMS_AT_ONCE):
            pairs = unlike[part]
            cosines[pairs] = (
                self._vectors[left[pairs]] * self._vectors[right[pairs]]
            ).sum(axis=1)
        return cosines


def _as_hashes(columns: Ints) -> Ints:
    return columns.astype(np.int64) << (63 - COLUMN_BITS)


def _trigram_counts(text: Strings) -> Iterator[csr_array]:
    """A row for each text, a few texts at a time."""
    # An ideograph is about as telling as a short word.
    text = pc.utf8_slice_codeunits(text, 0, CHARACTERS_COMPARED)
    spaced = replace_where(text, is_beyond_ascii(text), r"(\p{Han})", r" \1 ")
    padded_sizes = lengths(spaced) + 2
    for part in slices_by_cost(padded_sizes, TRIGRAMS_AT_ONCE):
        sizes = padded_sizes[part]
        joined = f" {'  '.join(as_python(spaced[part]))} ".encode("utf-32-le")
        points = np.frombuffer(joined, np.uint32).astype(np.int64)
        trigrams = (
            points[:-2] << CODE_POINT_BITS | points[1:-1]
        ) << CODE_POINT_BITS | points[2:]
        columns = hashes.of_numbers(trigrams) >> (63 - COLUMN_BITS)
        owners = np.repeat(np.arange(len(sizes)), sizes)[1:-1]
        counted = Counts.of((owners << PAIR_BITS | columns)[points[1:-1] != ord(" ")])
        rows, columns = unpacked(counted.hashes)
        starts = offsets_of(np.bincount(rows, minlength=len(sizes)))
        yield csr_array(
            (counted.counts, columns.astype(np.int32), starts.astype(np.int32)),
            (len(sizes), 1 << COLUMN_BITS),
        )
