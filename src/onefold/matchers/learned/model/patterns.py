"""Pairs grouped by their cells, so that each distinct pattern is weighed once.

A cell is one attribute's context, level and frequency band.
"""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from onefold.matchers.learned.comparisons.features import Feature
from onefold.matchers.learned.comparisons.outcomes import STEPS, Vectors
from onefold.matchers.learned.model.parameters import Context, Role
from onefold.matchers.learned.model.weighing import contexts_of
from onefold.primitives.arrays import (
    NONE,
    Floats,
    Ints,
    first_of_each,
    offsets_of,
    rank_rows,
    slices,
)
from onefold.primitives.parallel import in_parallel

Result = TypeVar("Result")

PATTERNS_PER_BATCH = 16_384
"""Fixed, so that sums are rounded alike on any number of cores."""


def cells_of(
    features: list[Feature], roles: list[Role], vectors: Vectors
) -> list[Ints]:
    """For each attribute, each pair's cell, or NONE if it has nothing to compare."""
    cells = []
    for feature, role, own in zip(features, roles, vectors.T, strict=True):
        in_context = feature.outcomes.levels * STEPS + feature.outcomes.bands
        contexts = contexts_of(features, role, vectors) * len(feature.levels) * STEPS
        cells.append(
            np.where(
                feature.outcomes.is_compared[own], contexts + in_context[own], NONE
            )
        )
    return cells


def shape_of(feature: Feature) -> tuple[int, int, int]:
    return len(Context), len(feature.levels), STEPS


class Patterns:
    def __init__(
        self, features: list[Feature], cells: list[Ints], *traits: Ints
    ) -> None:
        """Pairs that differ in one of the `traits` have different patterns too."""
        self.numbers = rank_rows(*traits, *cells)
        self.examples = first_of_each(self.numbers)
        self._shapes = list(map(shape_of, features))
        self._starts = offsets_of(np.prod(self._shapes, axis=1))
        own = np.stack([each[self.examples] for each in cells], axis=1)
        columns = (own + self._starts[:-1])[own != NONE]
        incidence = csr_array(
            (np.ones(len(columns)), columns, offsets_of((own != NONE).sum(axis=1))),
            (len(own), self._starts[-1]),
        )
        self._batches = [
            (rows, incidence[rows]) for rows in slices(len(own), PATTERNS_PER_BATCH)
        ]

    def add_up(self, by_pair: Floats) -> Floats:
        return np.bincount(self.numbers, by_pair).astype(np.float64)

    def map_totals(
        self, work: Callable[[Floats], Result], by_cell: list[Floats]
    ) -> Iterator[Result]:
        """Hand batches of each pattern's sums of some tables to `work`. An attribute's tables are stacked."""
        columns = np.concatenate([each.reshape(len(each), -1).T for each in by_cell])
        return in_parallel(lambda batch: work(batch[1] @ columns), self._batches)

    def by_cell(self, columns_of: Callable[[slice], Floats]) -> list[Floats]:
        """For each attribute, a table of the sums of each of the patterns' columns."""
        sums = sum(
            in_parallel(lambda batch: batch[1].T @ columns_of(batch[0]), self._batches)
        )
        return [
            each.T.reshape(-1, *shape)
            for each, shape in zip(
                np.split(sums, self._starts[1:-1]), self._shapes, strict=True
            )
        ]
