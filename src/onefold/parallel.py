"""Threads for work that numpy, Arrow and rapidfuzz do outside the interpreter."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

Task = TypeVar("Task")
Result = TypeVar("Result")


def in_parallel(
    work: Callable[[Task], Result], tasks: Iterable[Task]
) -> Iterator[Result]:
    """Map in order on every core. Tasks not yet begun are dropped on an error."""
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        yield from pool.map(work, tasks)
