"""The stored format of a fit: one row of FITS, beside its rows of FREQUENCIES."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa

from onefold.attributes import comparison_of
from onefold.comparing.comparison import Meaning
from onefold.comparing.wording import Rarity
from onefold.engines import Table, union
from onefold.errors import OnefoldError
from onefold.matchers.learned.candidates.keys import Key
from onefold.matchers.learned.comparisons.features import Feature
from onefold.matchers.learned.comparisons.outcomes import STEPS
from onefold.matchers.learned.model.findings import DISTINGUISHING, finding_of
from onefold.matchers.learned.model.parameters import (
    MATCHES,
    Chance,
    Context,
    Fit,
    Model,
    Role,
    Weights,
)
from onefold.matchers.learned.model.weighing import level_bits
from onefold.matchers.learned.values.frequencies import FREQUENCIES, Statistics
from onefold.primitives.counts import Counts
from onefold.primitives.digests import digest
from onefold.primitives.tables import INTEGERS, NUMBERS, TEXTS
from onefold.settings import EntityType, LearnedMatcher

FORMAT_VERSION = 2
CELL = pa.struct(
    {
        "context": pa.string(),
        "level": pa.string(),
        "agrees": pa.bool_(),
        "m": pa.float64(),
        "u": pa.float64(),
        "bits": pa.float64(),
    }
)
FITTED_ATTRIBUTE = pa.struct(
    {
        "name": pa.string(),
        "parents": TEXTS,
        "counted_with": TEXTS,
        "finding": pa.string(),
        "is_identifying": pa.bool_(),
        "is_personal": pa.bool_(),
        "shares": NUMBERS,
        "chance_by_band": NUMBERS,
        "taught_bits": NUMBERS,
        "cells": pa.list_(CELL),
    }
)
COUNTS = pa.struct({"hashes": INTEGERS, "counts": INTEGERS})
RARITY = pa.struct({"text_count": pa.int64(), "counts": COUNTS})
STATISTICS = pa.struct(
    {
        "name": pa.string(),
        "variety": pa.int64(),
        "filled": pa.int64(),
        "trigrams": RARITY,
        "words": RARITY,
    }
)
BLOCKING_KEY = pa.struct(
    {
        "parts": TEXTS,
        "is_used": pa.bool_(),
        "pair_count": pa.int64(),
        "new_pair_count": pa.int64(),
        "capped_block_count": pa.int64(),
        "largest_block_size": pa.int64(),
        "largest_block_record_id": pa.string(),
    }
)
FITS = pa.schema(
    {
        "format_version": pa.int64(),
        "settings_digest": pa.string(),
        "fitted_at": pa.timestamp("us"),
        "is_fitted": pa.bool_(),
        "decision_bits": pa.float64(),
        "lookalike_odds": NUMBERS,
        "match_odds": NUMBERS,
        "attributes": pa.list_(FITTED_ATTRIBUTE),
        "statistics": pa.list_(STATISTICS),
        "blocking_keys": pa.list_(BLOCKING_KEY),
        "largest_block": pa.int64(),
        "lowest_profiles": INTEGERS,
        "judgement_count": pa.int64(),
    }
)

Row = dict[str, Any]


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


def read_fit(fits: Table, title: str) -> Fit | int | None:
    """From one matcher's rows. Of an earlier model's fit there is only its format version."""
    table = fits.where("fitted_at is not null").to_arrow()
    if not len(table):
        return None
    if (version := int(table["format_version"][0].as_py())) < FORMAT_VERSION:
        return version
    if version > FORMAT_VERSION:
        raise OnefoldError(
            f"{title} has a stored fit of format {version}, "
            f"but this release reads format {FORMAT_VERSION}. Upgrade Onefold, or fit it "
            "again with --vars '{onefold_refit: true}'."
        )
    row = {name: _unwrapped(table[name][0]) for name in FITS.names}
    names = [each["name"] for each in row["attributes"]]
    key = [
        each["name"] for each in row["attributes"] if each["finding"] == DISTINGUISHING
    ]
    model = Model(
        row["match_odds"],
        row["lookalike_odds"],
        [_as_weights(each, names, key) for each in row["attributes"]],
        row["decision_bits"],
        row["is_fitted"],
    )
    return Fit(
        [Key(**key | {"parts": tuple(key["parts"])}) for key in row["blocking_keys"]],
        row["largest_block"],
        {each["name"]: _as_statistics(each) for each in row["statistics"]},
        model,
        row["lowest_profiles"],
        row["judgement_count"],
        row["settings_digest"],
        row["fitted_at"],
    )


def read_frequencies(fits: Table) -> Table:
    return fits.where("frequency is not null").select(*FREQUENCIES.names)


def as_rows(fit: Fit, features: list[Feature], frequencies: Table) -> Table:
    model = fit.model
    row = {
        "format_version": FORMAT_VERSION,
        "settings_digest": fit.settings_digest,
        "fitted_at": fit.fitted_at,
        "is_fitted": model.is_fitted,
        "decision_bits": model.decision_bits,
        "lookalike_odds": model.lookalike_odds,
        "match_odds": model.match_odds,
        "attributes": [
            _of_weights(feature, weights, features)
            for feature, weights in zip(features, model.weights, strict=True)
        ],
        "statistics": [_of_statistics(*each) for each in fit.statistics.items()],
        "blocking_keys": list(map(asdict, fit.keys)),
        "largest_block": fit.largest_block,
        "lowest_profiles": fit.lowest_profiles,
        "judgement_count": fit.judgement_count,
    }
    return union(
        [
            frequencies.engine.from_arrow(pa.Table.from_pylist([row], FITS)),
            frequencies.query(
                f"select *, {FORMAT_VERSION} as format_version from this"
            ),
        ]
    )


def _of_weights(feature: Feature, weights: Weights, features: list[Feature]) -> Row:
    role, u, m = weights.role, weights.chance.u, weights.m
    bits = level_bits(weights, feature, u[..., np.newaxis])[MATCHES, ..., 0]
    names = [each.name for each in features]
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
                else bool(feature.outcomes.agrees[number * STEPS]),
                "m": m[context, number],
                "u": u[context, number],
                "bits": bits[context, number],
            }
            for context in Context
            for number, level in enumerate(feature.levels)
        ],
    }


def _as_weights(row: Row, names: list[str], key: list[str]) -> Weights:
    parents = tuple(map(names.index, row["parents"]))
    repeats = () if parents else tuple(map(names.index, row["counted_with"]))
    u = np.reshape([cell["u"] for cell in row["cells"]], (len(Context), -1))
    return Weights(
        Role(
            parents,
            repeats,
            row["is_identifying"],
            row["name"] in key,
            [row["name"]] == key[-1:],
        ),
        Chance(u, row["chance_by_band"].reshape(*u.shape, -1)),
        row["shares"].reshape(-1, *u.shape),
        row["taught_bits"],
    )


def _of_statistics(name: str, statistics: Statistics) -> Row:
    return {"name": name, **asdict(statistics)}


def _as_statistics(row: Row) -> Statistics:
    trigrams, words = (
        Rarity(each["text_count"], Counts(**each["counts"]))
        for each in (row["trigrams"], row["words"])
    )
    return Statistics(row["variety"], row["filled"], trigrams, words)


def _unwrapped(value: pa.Scalar) -> Any:
    """As `as_py` would give it, but with numpy arrays for the lists of numbers."""
    if pa.types.is_struct(value.type):
        return {name: _unwrapped(part) for name, part in value.items()}
    if pa.types.is_list(value.type) and pa.types.is_primitive(value.type.value_type):
        return value.values.to_numpy()
    return (
        list(map(_unwrapped, value)) if pa.types.is_list(value.type) else value.as_py()
    )
