"""Counts over all shards, of which each shard learns only those that it needs."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial

import pyarrow as pa

from onefold.engines.parcels import Addressed, Parcels, exchange, gather
from onefold.primitives import hashes
from onefold.primitives.arrays import Ints
from onefold.primitives.counts import Counts
from onefold.primitives.strings import Strings
from onefold.shards import Shards

Tallies = dict[str, Counts]
Texts = dict[str, Strings]


def added(parts: Iterable[Tallies]) -> Tallies:
    """A name that no part has gives no counts."""
    by_name = defaultdict(list)
    for part in parts:
        for name, counts in part.items():
            by_name[name].append(counts)
    totals = {name: Counts.total(counts) for name, counts in by_name.items()}
    return defaultdict(partial(Counts.total, []), totals)


def by_hash(tallies: Parcels[Tallies], shards: Shards) -> Parcels[Tallies]:
    return tallies.send(lambda _, part: _split(part, shards))


def look_up(
    tallies: Parcels[Tallies], wanted: Parcels[dict[str, Ints]], shards: Shards
) -> Parcels[Tallies]:
    """In each shard that wants some hashes, parts that add up to their totals."""
    if shards.count == 1:
        return tallies.to_one_shard()

    def ask(asker: int, part: dict[str, Ints]) -> Addressed[tuple[int, Tallies]]:
        once = {name: Counts.of(each) for name, each in part.items()}
        return ((shard, (asker, some)) for shard, some in _split(once, shards))

    def answer(
        _: int, parts: list[Tallies], questions: list[tuple[int, Tallies]]
    ) -> Addressed[Tallies]:
        totals = added(parts)
        for asker, asked in questions:
            yield (
                asker,
                {name: totals[name].among(each.hashes) for name, each in asked.items()},
            )

    return exchange(answer, by_hash(tallies, shards), wanted.send(ask))


def distinct_texts(texts: Parcels[Texts], shards: Shards) -> Parcels[Texts]:
    """Each text of each name, in just one parcel."""

    def split(_: int, part: Texts) -> Addressed[Texts]:
        by_shard: dict[int, Texts] = defaultdict(
            lambda: dict.fromkeys(part, pa.array([], pa.string()))
        )
        for name, each in part.items():
            for shard, rows in shards.split(hashes.of_strings(each)):
                by_shard[shard][name] = each.take(rows)
        return by_shard.items()

    def merge(parts: list[Texts]) -> Texts:
        return {
            n: pa.concat_arrays([part[n] for part in parts]).unique() for n in parts[0]
        }

    return gather(merge, texts.send(split))


def count_texts(texts: Parcels[Texts]) -> Counter[str]:
    sizes = texts.map(
        lambda part: Counter({name: len(each) for name, each in part.items()})
    )
    return sum(sizes.collect(), Counter())


def _split(tallies: Tallies, shards: Shards) -> Addressed[Tallies]:
    by_shard: dict[int, Tallies] = defaultdict(dict)
    for name, counts in tallies.items():
        for shard, rows in shards.split(counts.hashes):
            by_shard[shard][name] = counts.take(rows)
    return by_shard.items()
