"""Finding every match inside blocks without scoring every pair."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from onefold.matchers.composite.formula import Formula
from onefold.matchers.links import Links
from onefold.matchers.scope import BOTH, Scope
from onefold.primitives.arrays import (
    Floats,
    Ints,
    Mask,
    Pairs,
    join_pairs,
    offsets_of,
    order_by,
    pair_count,
    pairs_within,
    slices,
    slices_by_cost,
)
from onefold.primitives.parallel import in_parallel
from onefold.progress import tracked

# Up to this size, a block's pairs cost less to score than a tile does to set up.
SMALL_BLOCK = 24
TILE_HEIGHT, TILE_WIDTH = 512, 768
PAIRS_PER_BATCH = 500_000
COST_PER_BATCH = 100_000_000

Batch = Callable[[], Iterator[Pairs]]


def search(
    formula: Formula, blocks: Ints, costs: Floats, scope: Scope, task: str
) -> Iterator[Links]:
    """Yield the matches between rows of one block, a batch at a time.

    `costs` has the relative cost of a pair in each block.
    """

    def run(batch: Batch) -> Links:
        found = []
        for left, right in _gathered(batch()):
            is_allowed = scope.spans_sides(left, right)
            found.append(formula.matches(left[is_allowed], right[is_allowed]))
        return Links.concatenate(found)

    sizes = np.bincount(blocks)
    is_tiled = (sizes > SMALL_BLOCK) & (costs == 1)
    batches = [
        *_small_block_batches(blocks, (sizes > 1) & ~is_tiled & (costs == 1)),
        *_large_block_batches(formula, blocks, is_tiled, scope),
        *_long_text_batches(blocks, costs),
    ]
    # The batches already use every core.
    with threadpool_limits(1, "blas"):
        yield from tracked(in_parallel(run, batches), len(batches), task)


def _small_block_batches(blocks: Ints, is_small: Mask) -> Iterator[Batch]:
    def all_pairs(rows: Ints) -> Iterator[Pairs]:
        left, right = pairs_within(blocks[rows] - blocks[rows[0]])
        yield rows[left], rows[right]

    sizes = np.bincount(blocks)
    order = order_by(blocks)
    rows, sizes = order[is_small[blocks[order]]], sizes[is_small]
    starts = offsets_of(sizes)
    for part in slices_by_cost(pair_count(sizes), PAIRS_PER_BATCH):
        yield partial(all_pairs, rows[starts[part.start] : starts[part.stop]])


def _large_block_batches(
    formula: Formula, blocks: Ints, is_tiled: Mask, scope: Scope
) -> Iterator[Batch]:
    def open_pairs(strips: list[Pairs]) -> Iterator[Pairs]:
        for rows, columns in strips:
            for part in slices(len(columns), width):
                yield formula.possible_pairs(rows, columns[part])

    # An array column's tile has a line for each element, so it covers fewer rows.
    stretch = max(formula.values_per_row, 1)
    height, width = max(TILE_HEIGHT // stretch, 1), max(TILE_WIDTH // stretch, 1)
    sizes, order = np.bincount(blocks), order_by(blocks)
    starts = offsets_of(sizes)
    strips = [
        strip
        for block in np.flatnonzero(is_tiled)
        for strip in _strips(order[starts[block] : starts[block + 1]], scope, height)
    ]
    costs = np.array([len(rows) * len(columns) for rows, columns in strips], np.int64)
    for part in slices_by_cost(costs, 4 * PAIRS_PER_BATCH):
        yield partial(open_pairs, strips[part])


def _long_text_batches(blocks: Ints, costs: Floats) -> Iterator[Batch]:
    """Long texts have all the same characters, so a tile would rule out none of their pairs."""
    rows = np.flatnonzero(costs[blocks] > 1)
    left, right = (rows[side] for side in pairs_within(blocks[rows]))
    for part in slices_by_cost(costs[blocks[left]].astype(np.int64), COST_PER_BATCH):
        yield partial(iter, [(left[part], right[part])])


def _strips(block: Ints, scope: Scope, height: int) -> Iterator[Pairs]:
    """Runs of a block's rows, each with the later rows that it may be paired with."""
    sides = scope.sides[block]
    for side in np.unique(sides):
        rows, partners = block[sides == side], block[(sides | side) == BOTH]
        for part in slices(len(rows), height):
            yield rows[part], partners[np.searchsorted(partners, rows[part.start]) :]


def _gathered(parts: Iterator[Pairs]) -> Iterator[Pairs]:
    """The same pairs, in lots large enough to score efficiently."""
    lot: list[Pairs] = []
    size = 0
    for pairs in parts:
        lot.append(pairs)
        size += len(pairs[0])
        if size >= PAIRS_PER_BATCH:
            yield join_pairs(lot)
            lot, size = [], 0
    yield join_pairs(lot)
