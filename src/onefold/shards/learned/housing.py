"""Sorting profiles into homes, and counting what the homes must know of each other."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from onefold import record_ids
from onefold.comparing.comparison import Comparison
from onefold.engines.parcels import Addressed, Parcels, exchange, gather
from onefold.matchers.learned.features import comparison_of
from onefold.matchers.learned.frequencies import (
    Frequencies,
    Vocabulary,
    drawn_for_rarity,
    holders_of,
)
from onefold.matchers.learned.population import count_pools, pools_of, profiles_of
from onefold.primitives import hashes
from onefold.primitives.arrays import (
    Ints,
    distinct,
    first_of_each,
    grouped,
    offsets_of,
    unpacked,
)
from onefold.primitives.counts import Counts
from onefold.records import Records
from onefold.settings import EntityType, LearnedMatcher
from onefold.shards import Shards, tallies
from onefold.shards.learned.homes import Census, Home, Lodgers
from onefold.shards.tallies import Tallies, Texts

# So many sampled records for each home keep the homes about equally large.
SAMPLED_PER_HOME = 50


@dataclass(frozen=True)
class Housing:
    census: Census
    homes: Parcels[Home]
    starts: Ints
    """For each home, the number of its first profile."""
    holders: Parcels[Tallies]


@dataclass(frozen=True)
class Fitted:
    """A stored fit's frequencies, and the holders that they lack."""

    frequencies: dict[str, Frequencies]
    holders: Parcels[Tallies]


def house(
    records: Parcels[Records],
    entity_type: EntityType,
    matcher: LearnedMatcher,
    shards: Shards,
    fitted: Fitted | None,
) -> Housing:
    """The records are those in the matcher's scope, and there is at least one."""
    names = matcher.attributes
    values = tallies.distinct_texts(records.map(partial(_values, names)), shards)
    if fitted:
        varieties = {name: fitted.frequencies[name].variety for name in names}
    else:
        varieties = dict.fromkeys(names, 0) | tallies.count_texts(values)
    lodgers = gather(
        partial(_lodge, matcher, varieties),
        _in_order(records, matcher, varieties, shards),
    )
    pools_by_home, filled = _count_profiles(lodgers, shards)

    today = tallies.by_hash(lodgers.map(_count_forms), shards)
    if fitted:
        frequencies = fitted.frequencies
        holders = gather(
            partial(_raise_surges, names),
            today,
            tallies.by_hash(fitted.holders, shards),
        )
    else:
        totals = gather(tallies.added, today)
        holders = totals.map(lambda each: {n: holders_of(each[n], None) for n in names})
        frequencies = _measure(values, entity_type, varieties, filled)

    def count_words(texts: Texts) -> Tallies:
        return {n: c.word_holders for n, c in _comparisons(entity_type, texts).items()}

    census = Census(matcher, frequencies, pools_by_home.sum(axis=0))
    starts = offsets_of(pools_by_home.sum(axis=1))
    homes = exchange(
        partial(_furnish, census, starts),
        lodgers,
        tallies.look_up(holders, lodgers.map(lambda each: each.forms), shards),
        tallies.look_up(
            values.map(count_words), lodgers.map(lambda each: each.words), shards
        ),
    )
    return Housing(census, homes, starts, holders)


def _values(names: tuple[str, ...], records: Records) -> Texts:
    return {name: records.cleaned[name].values for name in names}


def _comparisons(entity_type: EntityType, texts: Texts) -> dict[str, Comparison]:
    return {
        name: comparison_of(entity_type.attributes[name])(each)
        for name, each in texts.items()
    }


def _in_order(
    records: Parcels[Records],
    matcher: LearnedMatcher,
    varieties: Mapping[str, int],
    shards: Shards,
) -> Parcels[Records]:
    """Each record in the home of its profile. Sampled records mark where homes begin."""

    def draw(part: Records) -> Records:
        shares = hashes.as_shares(record_ids.as_hashes(part.ids))
        return part.take(np.flatnonzero(shares < SAMPLED_PER_HOME / shards.size))

    sample = Records.concatenate(records.map(draw).collect())
    in_order = first_of_each(profiles_of(sample, matcher, varieties).numbers)
    places = distinct(len(in_order) * np.arange(1, shards.count) // shards.count)
    marks = sample.take(in_order[places[places < len(in_order)]])

    def to_homes(_: int, part: Records) -> Addressed[Records]:
        numbers = profiles_of(
            Records.concatenate([marks, part]), matcher, varieties
        ).numbers
        homes = np.searchsorted(numbers[: len(marks)], numbers[len(marks) :], "right")
        return ((home, part.take(rows)) for home, rows in grouped(homes))

    return records.send(to_homes)


def _lodge(
    matcher: LearnedMatcher, varieties: Mapping[str, int], parts: list[Records]
) -> Lodgers:
    records = Records.merge(parts)
    comparisons = _comparisons(
        records.entity_type, _values(matcher.attributes, records)
    )
    return Lodgers(
        records,
        profiles_of(records, matcher, varieties),
        forms={name: each.forms for name, each in comparisons.items()},
        words={name: each.word_holders.hashes for name, each in comparisons.items()},
    )


def _count_profiles(
    lodgers: Parcels[Lodgers], shards: Shards
) -> tuple[Ints, Counter[str]]:
    """How many each home has in each pool, and how many have a value of each attribute."""

    def count(home: int, own: Lodgers) -> Addressed[tuple[int, Ints, Counter[str]]]:
        records, examples = own.records, own.profiles.examples
        filled = {
            n: int(records.cleaned[n].is_present[examples].sum()) for n in own.forms
        }
        pools = count_pools(records, pools_of(records)[examples])
        yield home, (home, pools, Counter(filled))

    homes, pools, filled = zip(*lodgers.send(count).collect(), strict=True)
    by_home = np.zeros((shards.count, len(pools[0])), np.int64)
    by_home[list(homes)] = pools
    return by_home, sum(filled, Counter())


def _count_forms(lodgers: Lodgers) -> Tallies:
    columns, examples = lodgers.records.cleaned, lodgers.profiles.examples
    return {
        n: Counts.of(forms[columns[n].take(examples).codes])
        for n, forms in lodgers.forms.items()
    }


def _raise_surges(
    names: tuple[str, ...], today: list[Tallies], stored: list[Tallies]
) -> Tallies:
    counts, fitted = tallies.added(today), tallies.added(stored)
    return {name: holders_of(counts[name], fitted[name]) for name in names}


def _measure(
    values: Parcels[Texts],
    entity_type: EntityType,
    varieties: Mapping[str, int],
    filled: Counter[str],
) -> dict[str, Frequencies]:
    vocabularies = _vocabularies(values, entity_type, varieties)
    return {
        n: Frequencies(varieties[n], filled[n], Counts.total([]), vocabularies[n])
        for n in sorted(varieties)
    }


def _vocabularies(
    values: Parcels[Texts], entity_type: EntityType, varieties: Mapping[str, int]
) -> dict[str, Vocabulary]:
    def draw(texts: Texts) -> Texts:
        comparisons = _comparisons(entity_type, texts)
        return {
            n: texts[n].take(drawn_for_rarity(comparisons[n], varieties[n]))
            for n in texts
        }

    def learn(parts: list[Texts]) -> dict[str, Vocabulary]:
        drawn = {n: pa.concat_arrays([part[n] for part in parts]) for n in varieties}
        return {
            n: Vocabulary.of(each)
            for n, each in _comparisons(entity_type, drawn).items()
        }

    return gather(learn, values.map(draw).to_one_shard()).collect()[0]


def _furnish(
    census: Census,
    starts: Ints,
    home: int,
    lodged: list[Lodgers],
    holder_parts: list[Tallies],
    word_parts: list[Tallies],
) -> Addressed[Home]:
    (own,), holders = lodged, tallies.added(holder_parts)
    population = census.population(own.records, holders)
    yield (
        home,
        Home(
            own.records,
            own.profiles,
            own.forms,
            own.words,
            int(starts[home]),
            holders,
            tallies.added(word_parts),
            population.hashes,
            unpacked(population.loops)[0],
        ),
    )
