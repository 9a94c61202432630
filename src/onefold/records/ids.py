"""Sorting and finding record ids, which are 32 hexadecimal digits.

Their first 63 bits nearly always tell them apart, and integers sort and hash
several times faster than strings.
"""

import binascii

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.primitives import hashes
from onefold.primitives.arrays import Ints, as_ints
from onefold.primitives.strings import Strings, bytes_of


def sort_order(ids: Strings) -> Ints:
    prefixes = as_hashes(ids)
    order = hashes.order(prefixes)
    return order if _is_rising(prefixes[order]) else as_ints(pc.sort_indices(ids))


class Index:
    def __init__(self, sorted_ids: Strings) -> None:
        self._ids, prefixes = sorted_ids, as_hashes(sorted_ids)
        self._by_prefix = hashes.Index(prefixes) if _is_rising(prefixes) else None

    def positions(self, wanted: Strings) -> Ints:
        """Where each wanted id stands among the sorted ids, or NONE."""
        if self._by_prefix is None:
            return as_ints(pc.index_in(wanted, self._ids))
        return self._by_prefix.positions(as_hashes(wanted))


def as_hashes(ids: Strings) -> Ints:
    if isinstance(ids, pa.ChunkedArray):
        ids = ids.combine_chunks()
    _, digits = bytes_of(ids)
    return (np.frombuffer(binascii.unhexlify(digits.data), ">u8")[::2] >> 1).astype(
        np.int64
    )


def _is_rising(prefixes: Ints) -> bool:
    return bool((prefixes[1:] > prefixes[:-1]).all())
