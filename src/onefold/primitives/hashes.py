"""63-bit hashes, which stand for values wherever a dictionary would be slow or stale.

Stored fits are keyed by them, so a change here is a change of the fit's format.
"""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from onefold.primitives.arrays import (
    NONE,
    Ints,
    as_mask,
    distinct,
    join_ints,
    offsets_of,
    run_starts,
    slices,
)
from onefold.primitives.strings import bytes_of

LIMIT = 2**63
ODD = 0x2545F4914F6CDD1D
WORD_BYTES = 8
# So many strings keep the arrays that hash them in the processor's cache.
STRINGS_AT_ONCE = 16_384


def of_numbers(numbers: Ints) -> Ints:
    """The finalizer of SplitMix64."""
    bits: NDArray[Any] = numbers.view(np.uint64)
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    return np.asarray((bits ^ (bits >> 31)) >> 1).view(np.int64)


def combined(ours: Ints, theirs: Ints | int) -> Ints:
    return of_numbers(ours * ODD + theirs)


def of_strings(text: pa.Array) -> Ints:
    """Each string's hash, or NONE for a null."""
    parts = (text[part] for part in slices(len(text), STRINGS_AT_ONCE))
    return np.where(as_mask(text.is_valid()), join_ints(map(_of_bytes, parts)), NONE)


def summed(hashes: Ints, offsets: Ints) -> Ints:
    """A hash of each run of hashes, in whatever order they come."""
    return of_numbers(np.diff(offsets_of(hashes)[offsets]))


def order(hashes: Ints) -> Ints:
    """An argsort, by way of numpy's much faster plain sort of the leading bits."""
    low_bits = (1 << len(hashes).bit_length()) - 1
    rough = np.sort((hashes & ~low_bits) | np.arange(len(hashes))) & low_bits
    return np.asarray(rough[np.argsort(hashes[rough], kind="stable")])


def order_of_repeats(hashes: Ints) -> Ints:
    """As `order`, but without most of the hashes that occur only once."""
    low_bits = (1 << len(hashes).bit_length()) - 1
    rough = np.sort((hashes & ~low_bits) | np.arange(len(hashes)))
    is_first = np.append(run_starts(rough | low_bits), True)
    repeats = rough[~(is_first[:-1] & is_first[1:])] & low_bits
    return np.asarray(repeats[np.argsort(hashes[repeats], kind="stable")])


def ranks(hashes: Ints) -> Ints:
    """Number the distinct hashes in rising order."""
    return Index(distinct(hashes)).positions(hashes)


class Index:
    """Finds hashes among sorted ones.

    Hashes are spread evenly, so the leading bits point almost at the place. That is
    several times faster than a binary search, which misses the cache at every step.
    """

    def __init__(self, known: Ints) -> None:
        bits = len(known).bit_length()
        self._shift = 63 - bits
        counts = np.bincount(known >> self._shift, minlength=1 << bits)
        self._starts = offsets_of(counts).astype(np.int32)
        self._ended = np.append(known, LIMIT - 1)

    def positions(self, wanted: Ints) -> Ints:
        """Where each wanted hash stands, or NONE."""
        places = self._starts[wanted >> self._shift].astype(np.int64)
        found = self._ended[places]
        behind = np.flatnonzero(found < wanted)
        while len(behind):
            places[behind] += 1
            found[behind] = self._ended[places[behind]]
            behind = behind[found[behind] < wanted[behind]]
        return np.where(
            (found == wanted) & (places < len(self._ended) - 1), places, NONE
        )


def _of_bytes(text: pa.Array) -> Ints:
    """Hashes each eight bytes with their distance from the end, and adds them up."""
    bounds, data = bytes_of(text)
    padded = bytes(WORD_BYTES) + data.tobytes()
    ending_at = np.ndarray(len(padded) - WORD_BYTES + 1, "<u8", padded, strides=1)

    lengths = np.diff(bounds)
    counts = lengths // WORD_BYTES + 1
    firsts = offsets_of(counts)
    depths = (np.arange(firsts[-1]) - np.repeat(firsts[:-1], counts)) * WORD_BYTES
    words = ending_at[np.repeat(bounds[1:], counts) - depths]
    # A string's last word reaches back into the string before it.
    words[firsts[1:] - 1] >>= (64 - 8 * (lengths % WORD_BYTES)).astype(np.uint64)
    return summed(of_numbers(words.view(np.int64) + depths * ODD), firsts) ^ lengths
