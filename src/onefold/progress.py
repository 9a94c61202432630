"""Progress messages, sent to the host's log."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Step = TypeVar("Step")

SECONDS_BETWEEN_REPORTS = 10

log = logging.getLogger("onefold")
shares = log.getChild("shares")


class _Forwarder(logging.Handler):
    def __init__(self, write: Callable[[str], object]) -> None:
        super().__init__()
        self._write = write

    def emit(self, record: logging.LogRecord) -> None:
        self._write(record.getMessage())


def forward_to(write: Callable[[str], object]) -> None:
    """Send the library's messages to `write` and nowhere else."""
    log.handlers = [_Forwarder(write)]
    log.setLevel(logging.INFO)
    log.propagate = False


def tracked(steps: Iterable[Step], total: int, task: str) -> Iterator[Step]:
    """Yield the steps, and report the share done if they take long."""
    last_report = time.monotonic()
    for done, step in enumerate(steps):
        if time.monotonic() - last_report > SECONDS_BETWEEN_REPORTS:
            shares.info("%s: %d%% done", task, 100 * done // total)
            last_report = time.monotonic()
        yield step
