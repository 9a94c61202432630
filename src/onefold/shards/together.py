"""Bringing the rows about connected records to one shard."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from onefold import record_ids
from onefold.engines.parcels import Addressed, Parcels, Result, exchange
from onefold.primitives.arrays import Ints
from onefold.primitives.rows import PairRows
from onefold.shards import Shards
from onefold.shards.components import Labels, label_components, look_up_labels

Tables = dict[str, pa.Table]
Named = tuple[str, pa.Table]


@dataclass(frozen=True)
class Cargo:
    """Rows that each go where the record in their first column goes."""

    schema: pa.Schema
    tables: Parcels[pa.Table]


def ties_between(pairs: pa.Table) -> PairRows:
    """From the record ids in the first two columns."""
    return PairRows(*map(record_ids.as_hashes, pairs.columns[:2]))


def together(
    work: Callable[[int, Tables], Addressed[Result]],
    shards: Shards,
    ties: Parcels[PairRows],
    cargo: Mapping[str, Cargo],
) -> Parcels[Result]:
    """Runs the work on each shard's tables. Records that are tied are in one shard."""
    schemas = {name: each.schema for name, each in cargo.items()}
    first, *others = (_named(name, each) for name, each in cargo.items())
    tables = sum(others, first)
    if shards.count == 1:
        tables = tables.to_one_shard()
    else:
        by_record = tables.send(lambda _, part: _split(shards, part, _nodes(part[1])))
        labels = label_components(ties, shards)
        tables = exchange(partial(_to_components, shards, schemas), by_record, labels)
    return exchange(lambda shard, parts: work(shard, _stacked(schemas, parts)), tables)


def _named(name: str, cargo: Cargo) -> Parcels[Named]:
    schema = cargo.schema
    return cargo.tables.map(
        lambda table: (name, table.select(schema.names).cast(schema))
    )


def _nodes(table: pa.Table) -> Ints:
    return record_ids.as_hashes(table.column(0))


def _split(shards: Shards, named: Named, by: Ints) -> Iterator[tuple[int, Named]]:
    name, table = named
    return ((shard, (name, table.take(rows))) for shard, rows in shards.split(by))


def _to_components(
    shards: Shards,
    schemas: dict[str, pa.Schema],
    _: int,
    parts: list[Named],
    known: list[Labels],
) -> Addressed[Named]:
    for name, table in _stacked(schemas, parts).items():
        yield from _split(shards, (name, table), look_up_labels(known, _nodes(table)))


def _stacked(schemas: dict[str, pa.Schema], parts: list[Named]) -> Tables:
    """The parts are let go of, so that the work can free each table when it is done."""
    tables = {
        name: pa.concat_tables(
            [t for own, t in parts if own == name] or [schema.empty_table()]
        )
        for name, schema in schemas.items()
    }
    parts.clear()
    return tables
