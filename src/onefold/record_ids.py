"""Sorting and finding record ids, which are 32 hexadecimal digits.

Their first 64 bits nearly always tell them apart, and integers sort and hash
several times faster than strings.
"""

import binascii

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from onefold.arrays import Ints, as_ints
from onefold.strings import Strings

DIGITS = 32


def sort_order(ids: Strings) -> Ints:
    prefixes = _prefixes(ids)
    order = np.argsort(prefixes)
    return order if _is_rising(prefixes[order]) else as_ints(pc.sort_indices(ids))


def positions(wanted: Strings, sorted_ids: Strings) -> Ints:
    """Where each wanted id stands among the sorted ids, or NONE."""
    known = _prefixes(sorted_ids)
    if _is_rising(known):
        return as_ints(pc.index_in(_prefixes(wanted), pa.array(known)))
    return as_ints(pc.index_in(wanted, sorted_ids))


def _prefixes(ids: Strings) -> NDArray[np.uint64]:
    digits = pa.concat_arrays([ids.cast(pa.binary(DIGITS))]).buffers()[1]
    return np.frombuffer(binascii.unhexlify(digits), ">u8")[::2].astype(np.uint64)


def _is_rising(prefixes: NDArray[np.uint64]) -> bool:
    return bool((prefixes[1:] > prefixes[:-1]).all())
