"""Bits are the base-2 logarithm of odds."""

import numpy as np

from onefold.primitives.arrays import Floats


def probability(bits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp2(-bits.clip(-1000, 1000))))


def bits_of(probability: float) -> float:
    with np.errstate(divide="ignore"):
        return float(np.log2(probability) - np.log2(1 - probability))


def bits_of_sum(bits: Floats) -> Floats:
    """Of each row's odds added up, however great they are."""
    most = bits.max(axis=1)
    return np.asarray(most + np.log2(np.exp2(bits - most[:, np.newaxis]).sum(axis=1)))
