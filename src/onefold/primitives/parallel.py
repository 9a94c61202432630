"""Threads for work that numpy, Arrow and rapidfuzz do outside the interpreter."""

import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

Task = TypeVar("Task")
Result = TypeVar("Result")

LEAST_BATCH, MOST_BATCH = 50_000, 250_000


def in_parallel(
    work: Callable[[Task], Result], tasks: Iterable[Task]
) -> Iterator[Result]:
    """Map in order on every core. Tasks not yet begun are dropped on an error."""
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        yield from pool.map(work, tasks)


def batches(length: int) -> list[slice]:
    """Even slices, in a number that keeps every core busy. There is at least one."""
    cores = pa.cpu_count()
    count = (
        min(math.ceil(length / MOST_BATCH / cores) * cores, length // LEAST_BATCH) or 1
    )
    bounds = [length * number // count for number in range(count + 1)]
    return list(map(slice, bounds, bounds[1:]))
