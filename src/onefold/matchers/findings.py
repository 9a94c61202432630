"""What a matcher makes of given pairs, whether or not it would emit them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from onefold.primitives.arrays import Floats, Ints, Mask
from onefold.primitives.column import Column
from onefold.primitives.strings import Strings


@dataclass(frozen=True)
class Term:
    """One part of the score, with an entry for each pair."""

    attribute: str | None
    level: Strings | str
    score: Floats | None = None
    weight: Floats | None = None
    bits: Floats | None = None


@dataclass(frozen=True)
class Findings:
    """A score is NaN where the matcher has none. `is_blocked` is by an exact field."""

    score: Floats
    is_match: Mask
    terms: list[Term]
    is_blocked: Mask | bool = False
    weight_bits: Floats | None = None
    decision: Strings | None = None


def overlap(name: str, column: Column, left: Ints, right: Ints) -> tuple[Mask, Term]:
    """Whether each pair has a value in common, and the same as a term."""
    is_shared = column.shared_count(left, right) > 0
    has_both = column.is_present[left] & column.is_present[right]
    levels = pa.array(["missing", "different", "same"])
    return is_shared, Term(name, levels.take(has_both.astype(np.int8) + is_shared))
