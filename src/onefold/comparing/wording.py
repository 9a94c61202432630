"""Similarity of texts in any script, in which rare pieces count for more."""

import numpy as np
from scipy.sparse import csr_array

from onefold.arrays import Floats, Ints, encode, slices
from onefold.strings import Strings, as_python, lengths, replace

CODE_POINT_BITS = 21
PAIRS_PER_PRODUCT = 50_000


class Wording:
    """The cosine between TF-IDF vectors of character trigrams."""

    def __init__(self, text: Strings) -> None:
        owners, trigrams = _trigrams(text)
        shape = len(text), int(trigrams.max(initial=0)) + 1
        vectors = csr_array(
            (np.ones(len(owners), np.float32), (owners, trigrams)), shape
        )
        holders = np.bincount(vectors.indices, minlength=shape[1])
        # Imagined extra texts keep a few values from making shared pieces look common.
        rarity = np.log((len(text) + 100) / (holders + 1))
        vectors.data = np.sqrt(vectors.data) * rarity[vectors.indices].astype(
            np.float32
        )
        norms = np.sqrt(vectors.power(2).sum(axis=1))
        vectors.data /= np.repeat(norms, np.diff(vectors.indptr))
        self._vectors = vectors

    def similarity(self, left: Ints, right: Ints) -> Floats:
        cosines = np.zeros(len(left))
        for part in slices(len(left), PAIRS_PER_PRODUCT):
            shared = self._vectors[left[part]] * self._vectors[right[part]]
            cosines[part] = shared.sum(axis=1)
        return cosines


def _trigrams(text: Strings) -> tuple[Ints, Ints]:
    # An ideograph is about as telling as a short word.
    padded = replace(replace(text, r"(\p{Han})", r" \1 "), "^(.*)$", r" \1 ")
    joined = "".join(as_python(padded)).encode("utf-32-le")
    points = np.frombuffer(joined, np.uint32).astype(np.int64)
    owners = np.repeat(np.arange(len(text)), lengths(padded))
    packed = (
        points[:-2] << CODE_POINT_BITS | points[1:-1]
    ) << CODE_POINT_BITS | points[2:]
    is_inside = (owners[:-2] == owners[2:]) & (points[1:-1] != ord(" "))
    return owners[:-2][is_inside], encode(packed[is_inside])
