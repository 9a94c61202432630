"""The learned matchers' fits as table rows, and back."""

from dataclasses import asdict
from typing import Any

import numpy as np

from onefold import engine
from onefold.errors import StaleStageError
from onefold.matchers.learned.features import Feature
from onefold.matchers.learned.fit import Fit, Key, Model, Weights
from onefold.matchers.learned.observations import Context
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.weighing import level_bits
from onefold.stages import tables

Row = dict[str, Any]


def load_fit(population: Population, fits: engine.Relation) -> Fit:
    stored = engine.read(fits, population.records.entity_type.name, tables.FITS.names)
    for row in stored.to_pylist():
        if row["matcher"] == population.matcher.name and _suits(row, population):
            model = Model(
                np.array(row["match_odds"]),
                row["related_odds"],
                list(map(_as_weights, row["attributes"])),
                row["decision_bits"],
                row["is_fitted"],
            )
            keys = [
                Key(**key | {"parts": tuple(key["parts"])})
                for key in row["blocking_keys"]
            ]
            return Fit(keys, model)
    raise StaleStageError(f"{population.title} was fitted with other settings")


def _suits(row: Row, population: Population) -> bool:
    stored = [
        (each["name"], [c["level"] for c in each["cells"]])
        for each in row["attributes"]
    ]
    wanted = [
        (each.name, [level.name for level in each.levels] * len(Context))
        for each in population.features
    ]
    return stored == wanted and len(row["match_odds"]) == population.pool_count**2


def as_row(population: Population, fit: Fit) -> Row:
    model = fit.model
    return {
        "entity_type": population.records.entity_type.name,
        "matcher": population.matcher.name,
        "is_fitted": model.is_fitted,
        "decision_bits": model.decision_bits,
        "related_odds": model.related_odds,
        "match_odds": model.match_odds,
        "attributes": [
            _as_attribute(feature, weights, population)
            for feature, weights in zip(population.features, model.weights, strict=True)
        ],
        "blocking_keys": list(map(asdict, fit.keys)),
    }


def _as_attribute(feature: Feature, weights: Weights, population: Population) -> Row:
    bits = level_bits(weights, feature.comparison)
    return {
        "name": feature.name,
        "anchors": [anchor.name for anchor in population.comparer.anchors(feature)],
        "stranger_shares": weights.stranger_shares,
        "kinship": weights.kinship,
        "alike": weights.alike,
        "cells": [
            {
                "context": context.name.lower(),
                "level": level.name,
                "m": weights.m[context, number],
                "u": weights.u[context, number],
                "bits": bits[context, number],
            }
            for context in Context
            for number, level in enumerate(feature.levels)
        ],
    }


def _as_weights(attribute: Row) -> Weights:
    m, u = (
        np.reshape([cell[name] for cell in attribute["cells"]], (len(Context), -1))
        for name in ("m", "u")
    )
    lists = (
        np.array(attribute[name]) for name in ("stranger_shares", "kinship", "alike")
    )
    return Weights(m, u, *lists)
