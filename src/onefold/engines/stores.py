"""Where parcels wait in a single process: in memory, or in a file."""

import os
import pickle
import tempfile
import weakref
from collections.abc import Callable
from typing import Any, Protocol


class Store(Protocol):
    def put(self, value: Any) -> Callable[[], Any]:
        """Gives a function that gets the value back."""


class InMemory:
    def put(self, value: Any) -> Callable[[], Any]:
        return lambda: value


class OnDisk:
    """The file has no name, so it is gone with the store, also when a build is killed."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def put(self, value: Any) -> Callable[[], Any]:
        place = self._file.seek(0, os.SEEK_END)
        pickle.dump(value, self._file, pickle.HIGHEST_PROTOCOL)
        return lambda: self._get(place)

    def _get(self, place: int) -> Any:
        self._file.seek(place)
        return pickle.load(self._file)
