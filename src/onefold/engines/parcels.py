"""Values that are spread over shards, and the work that moves them between shards."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

Value = TypeVar("Value")
Result = TypeVar("Result")

Addressed: TypeAlias = Iterable[tuple[int, Value]]
"""Values, each with the number of its shard."""


@dataclass(frozen=True)
class Stream:
    """Something that an engine holds, and how its items become parcels."""

    origin: Any
    unpack: Callable[[Iterable[Any]], Addressed[Any]]


class Carrier(Protocol):
    def keep(self, streams: Iterable[Stream]) -> Stream:
        """Runs the streams now, and holds their parcels."""

    def exchange(
        self,
        work: Callable[[int, list[Any]], Addressed[Any]],
        streams: Iterable[Stream],
    ) -> Stream:
        """Runs the work now on each shard's parcels, and holds those that it gives."""

    def collect(self, streams: Iterable[Stream]) -> list[Any]: ...


@dataclass(frozen=True)
class Parcels(Generic[Value]):
    """Work on parcels is put off until they are used, and is done again at each use.

    It may run in another process, so it cannot refer to an engine, its rows or other
    parcels. Parcels arrive in any order.
    """

    carrier: Carrier
    streams: tuple[Stream, ...] = ()

    def __add__(self, other: "Parcels[Value]") -> "Parcels[Value]":
        return Parcels(self.carrier, self.streams + other.streams)

    def send(
        self, work: Callable[[int, Value], Addressed[Result]]
    ) -> "Parcels[Result]":
        """From each parcel and its shard, any parcels for any shards."""

        def extended(stream: Stream) -> Stream:
            unpack = stream.unpack
            return Stream(
                stream.origin,
                lambda items: (new for old in unpack(items) for new in work(*old)),
            )

        return Parcels(self.carrier, tuple(map(extended, self.streams)))

    def map(self, work: Callable[[Value], Result]) -> "Parcels[Result]":
        return self.send(lambda shard, value: [(shard, work(value))])

    def flat_map(self, work: Callable[[Value], Iterable[Result]]) -> "Parcels[Result]":
        return self.send(lambda shard, value: ((shard, each) for each in work(value)))

    def to_one_shard(self) -> "Parcels[Value]":
        return self.send(lambda _, value: [(0, value)])

    def kept(self) -> "Parcels[Value]":
        """The same parcels, worked out now and once."""
        return Parcels(self.carrier, (self.carrier.keep(self.streams),))

    def collect(self) -> list[Value]:
        """Brings the parcels to the driver. For samples, counts and weights only."""
        return self.carrier.collect(self.streams)


def exchange(
    work: Callable[..., Addressed[Result]], *inputs: Parcels[Any]
) -> Parcels[Result]:
    """Runs `work(shard, *lists)` now for each shard that has parcels, with a list from each input."""
    count = len(inputs)

    def sort_out(
        shard: int, marked: list[tuple[int, Any]]
    ) -> Iterator[tuple[int, Any]]:
        lists = [[value for mark, value in marked if mark == n] for n in range(count)]
        marked.clear()
        yield from work(shard, *lists)

    def marked_with(mark: int) -> Parcels[tuple[int, Any]]:
        return inputs[mark].map(lambda value: (mark, value))

    carrier = inputs[0].carrier
    streams = [stream for mark in range(count) for stream in marked_with(mark).streams]
    return Parcels(carrier, (carrier.exchange(sort_out, streams),))


def gather(work: Callable[..., Result], *inputs: Parcels[Any]) -> Parcels[Result]:
    """An exchange in which `work(*lists)` gives one parcel, that stays in its shard."""
    return exchange(lambda shard, *lists: [(shard, work(*lists))], *inputs)
