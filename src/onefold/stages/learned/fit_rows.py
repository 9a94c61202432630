"""The stored format of a learned matcher's fit: a row of `tables.FITS`, and some of `tables.HOLDERS`."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

import numpy as np
import pyarrow as pa

from onefold.comparing.comparison import Meaning
from onefold.comparing.wording import Rarity
from onefold.engines.parcels import Parcels
from onefold.engines.seam import Rows
from onefold.errors import OnefoldError
from onefold.matchers.learned.cases import STEPS
from onefold.matchers.learned.features import Feature, comparison_of
from onefold.matchers.learned.findings import finding_of
from onefold.matchers.learned.fit import (
    MATCHES,
    Chance,
    Context,
    Fit,
    Key,
    Model,
    Role,
    Weights,
)
from onefold.matchers.learned.frequencies import Frequencies, Vocabulary
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.weighing import level_bits
from onefold.primitives.arrays import slices
from onefold.primitives.counts import Counts
from onefold.settings import EntityType, LearnedMatcher
from onefold.shards.tallies import Tallies
from onefold.stages import tables
from onefold.stages.earlier import digest

FORMAT_VERSION = 2
COUNTS_PER_ROW = 500_000

Row = dict[str, Any]


@dataclass(frozen=True)
class StoredFit:
    fit: Fit
    settings_digest: str
    fitted_at: datetime


@dataclass(frozen=True)
class OutdatedFit:
    """One of an earlier model, whose weights mean nothing to today's."""

    format_version: int


def settings_digest(entity_type: EntityType, matcher: LearnedMatcher) -> str:
    """Of the settings that a fit holds for. A source's filter and columns show in the data."""
    attributes = (entity_type.attributes[name] for name in sorted(matcher.attributes))
    return digest(
        [
            (
                (each.name, each.type, each.region, each.format, each.decimal_mark),
                sorted(each.exclude),
                (each.must_agree, each.region_attribute),
                (each.nicknames, each.abbreviations, each.legal_forms),
                [level.name for level in comparison_of(each).levels],
            )
            for each in attributes
        ],
        entity_type.duplicate_free_sources,
        (sorted(matcher.left), sorted(matcher.right), sorted(matcher.blocking_keys)),
        matcher.through,
        entity_type.group_key,
    )


def read_fit(
    fits: Rows, entity_type: EntityType, matcher: LearnedMatcher
) -> StoredFit | OutdatedFit | None:
    """From the entity type's rows. Its frequencies come without their holders."""
    own = fits.where(matcher=matcher.name)
    table = own.where_present("fitted_at").read(fits.names)
    if not len(table):
        return None
    if (version := table["format_version"][0].as_py()) < FORMAT_VERSION:
        return OutdatedFit(version)
    if version > FORMAT_VERSION:
        raise OnefoldError(
            f"{entity_type.title_of(matcher)} has a stored fit of format {version}, "
            f"but this release reads format {FORMAT_VERSION}. Upgrade Onefold, or fit it "
            "again with --vars '{onefold_refit: true}'."
        )
    row = {name: _unwrapped(table[name][0]) for name in tables.FITS.names}
    names = [each["name"] for each in row["attributes"]]
    model = Model(
        row["match_odds"],
        row["lookalike_odds"],
        [_as_weights(each, names) for each in row["attributes"]],
        row["decision_bits"],
        row["is_fitted"],
    )
    fit = Fit(
        [Key(**key | {"parts": tuple(key["parts"])}) for key in row["blocking_keys"]],
        row["largest_block"],
        {each["name"]: _as_frequencies(each) for each in row["frequencies"]},
        model,
        row["witnesses"],
    )
    return StoredFit(fit, row["settings_digest"], row["fitted_at"])


def read_holders(fits: Rows, matcher: LearnedMatcher) -> Parcels[Tallies]:
    def as_tallies(rows: pa.Table) -> Iterator[Tallies]:
        for name, holders in zip(*rows.columns, strict=True):
            yield {name.as_py(): Counts(**_unwrapped(holders))}

    own = fits.where(matcher=matcher.name).where_present("counted_attribute")
    return own.select("counted_attribute", "holders").parts(size=1).flat_map(as_tallies)


def with_holders(fit: Fit, holders: Tallies) -> dict[str, Frequencies]:
    return {
        name: replace(each, holders=holders[name])
        for name, each in fit.frequencies.items()
    }


def holder_rows(
    entity_type: EntityType, matcher: LearnedMatcher, holders: Tallies
) -> Iterator[pa.Table]:
    owner = {
        "entity_type": entity_type.name,
        "matcher": matcher.name,
        "format_version": FORMAT_VERSION,
    }
    for name, counts in holders.items():
        for part in slices(len(counts), COUNTS_PER_ROW):
            row = {"counted_attribute": name, "holders": _of_counts(counts.take(part))}
            yield pa.Table.from_pylist([owner | row], tables.HOLDERS)


def as_row(population: Population, stored: StoredFit) -> pa.Table:
    fit, model = stored.fit, stored.fit.model
    row = {
        "entity_type": population.records.entity_type.name,
        "matcher": population.matcher.name,
        "format_version": FORMAT_VERSION,
        "settings_digest": stored.settings_digest,
        "fitted_at": stored.fitted_at,
        "is_fitted": model.is_fitted,
        "decision_bits": model.decision_bits,
        "lookalike_odds": model.lookalike_odds,
        "match_odds": model.match_odds,
        "attributes": [
            _of_weights(feature, weights, population)
            for feature, weights in zip(population.features, model.weights, strict=True)
        ],
        "frequencies": [_of_frequencies(*each) for each in fit.frequencies.items()],
        "blocking_keys": list(map(asdict, fit.keys)),
        "largest_block": fit.largest_block,
        "witnesses": fit.witnesses,
    }
    return pa.Table.from_pylist([row], tables.FITS)


def _of_weights(feature: Feature, weights: Weights, population: Population) -> Row:
    role, u, m = weights.role, weights.chance.u, weights.m
    bits = level_bits(weights, feature, u[..., np.newaxis])[MATCHES, ..., 0]
    names = [each.name for each in population.features]
    return {
        "name": feature.name,
        "parents": [names[number] for number in role.parents],
        "counted_with": [names[number] for number in role.repeats or role.parents],
        "finding": finding_of(weights),
        "is_identifying": role.is_identifying,
        "is_personal": feature.kind.is_personal or feature.is_person_name,
        "shares": weights.shares.ravel(),
        "chance_by_band": weights.chance.by_band.ravel(),
        "taught_bits": weights.taught_bits,
        "cells": [
            {
                "context": context.name.lower(),
                "level": level.name,
                "agrees": None
                if level.meaning is Meaning.SILENT
                else bool(feature.cases.agrees[number * STEPS]),
                "m": m[context, number],
                "u": u[context, number],
                "bits": bits[context, number],
            }
            for context in Context
            for number, level in enumerate(feature.levels)
        ],
    }


def _as_weights(row: Row, names: list[str]) -> Weights:
    parents = tuple(map(names.index, row["parents"]))
    repeats = () if parents else tuple(map(names.index, row["counted_with"]))
    u = np.reshape([cell["u"] for cell in row["cells"]], (len(Context), -1))
    return Weights(
        Role(parents, repeats, row["is_identifying"]),
        Chance(u, row["chance_by_band"].reshape(*u.shape, -1)),
        row["shares"].reshape(-1, *u.shape),
        row["taught_bits"],
    )


def _of_frequencies(name: str, frequencies: Frequencies) -> Row:
    row = {"name": name, "variety": frequencies.variety, "filled": frequencies.filled}
    return row | {
        kind: {"text_count": rarity.text_count, "holders": _of_counts(rarity.holders)}
        for kind, rarity in vars(frequencies.vocabulary).items()
    }


def _as_frequencies(row: Row) -> Frequencies:
    trigrams, words = (
        Rarity(each["text_count"], Counts(**each["holders"]))
        for each in (row["trigrams"], row["words"])
    )
    return Frequencies(
        row["variety"], row["filled"], Counts.total([]), Vocabulary(trigrams, words)
    )


def _of_counts(counts: Counts) -> Row:
    return {"hashes": counts.hashes, "counts": counts.counts}


def _unwrapped(value: pa.Scalar) -> Any:
    """As `as_py` would give it, but with numpy arrays for the lists of numbers."""
    if pa.types.is_struct(value.type):
        return {name: _unwrapped(part) for name, part in value.items()}
    if pa.types.is_list(value.type) and pa.types.is_primitive(value.type.value_type):
        return value.values.to_numpy()
    return (
        list(map(_unwrapped, value)) if pa.types.is_list(value.type) else value.as_py()
    )
