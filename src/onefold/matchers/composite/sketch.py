"""Vectors whose dot product bounds the characters that two strings share.

An edit keeps only characters that both strings have, so Levenshtein similarity is
at most shared characters over the longer length. A matrix product finds that bound
many times faster than the distances themselves.
"""

import numpy as np
from numpy.typing import NDArray

from onefold.primitives.arrays import Ints, encode_rows, run_starts
from onefold.primitives.strings import PythonStrings

OWN_SLOTS = 40
SHARED_SLOTS = 8
WIDTH = OWN_SLOTS + SHARED_SLOTS
CODE_POINTS = 0x110000


def sketches(strings: PythonStrings, lengths: Ints) -> NDArray[np.uint16]:
    """A row for each string, counting features such as "has a second e".

    The commonest features have a slot each. The rest share slots, which can only
    raise a dot product.
    """
    characters = np.frombuffer("".join(strings).encode("utf-32-le"), np.uint32)
    owners = np.repeat(np.arange(len(strings)), lengths)
    ordered = np.sort(owners * CODE_POINTS + characters)
    places = np.arange(len(ordered))
    repeats = places - np.maximum.accumulate(np.where(run_starts(ordered), places, 0))
    features = encode_rows(ordered % CODE_POINTS, repeats)
    ranks = np.argsort(np.argsort(-np.bincount(features)))
    slots = np.where(ranks < OWN_SLOTS, ranks, OWN_SLOTS + ranks % SHARED_SLOTS)
    counts = np.zeros((len(strings), WIDTH), np.uint16)
    np.add.at(counts.reshape(-1), owners * WIDTH + slots[features], np.uint16(1))
    return counts
