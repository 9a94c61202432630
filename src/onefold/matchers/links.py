"""Scored pairs of records: what matchers emit and resolvers read."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from onefold.primitives.arrays import NONE, Floats, Ints, code_count
from onefold.primitives.rows import PairRows

# Scores within this of a threshold are on it, whatever floating point does.
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Links(PairRows):
    """Pairs of record positions with their scores.

    Links with one `star` number join a centre, on the left, to records that all
    match each other as well. They stand for every pair among those records.
    """

    score: Floats
    star: Ints

    @classmethod
    def between(cls, left: Ints, right: Ints, score: Floats) -> "Links":
        return Links(left, right, score, star=np.full(len(left), NONE))

    @classmethod
    def join(cls, parts: Iterable[Self]) -> Self:
        """One set of links, in which the parts' stars stay distinct."""
        joined, star_count = [], 0
        for part in parts:
            star = np.where(part.star == NONE, NONE, part.star + star_count)
            joined.append(replace(part, star=star))
            star_count += code_count(part.star)
        return cls.concatenate(joined)
