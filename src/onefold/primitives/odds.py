"""Bits are the base-2 logarithm of odds."""

import numpy as np

from onefold.primitives.arrays import Floats


def probability(bits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp2(-bits.clip(-1000, 1000))))


def bits_of(probability: float) -> float:
    with np.errstate(divide="ignore"):
        return float(np.log2(probability) - np.log2(1 - probability))


def add_odds(bits: Floats) -> tuple[Floats, Floats]:
    """The bits of each row's odds added up, however great they are, and each one's share of that."""
    most = bits.max(axis=1)
    odds = np.exp2(bits - most[:, np.newaxis])
    total = odds.sum(axis=1)
    odds /= total[:, np.newaxis]
    return most + np.log2(total), odds
