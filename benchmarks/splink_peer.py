"""Resolve the generated people with a tuned Splink model, for comparison.

As a program, it reads one Parquet file and writes the clusters to another.
"""

import logging
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import splink.comparison_level_library as levels
import splink.comparison_library as comparisons
from nicknames import NickNamer
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

_PREDICTION_KEYS = (
    ("email",),
    ("first_name", "surname"),
    ("dob", "first_name"),
    ("dob", "surname"),
    ("dob", "postcode"),
    ("dob", "city"),
    ("postcode", "first_name"),
    ("postcode", "surname"),
)
_NEAR_CERTAIN_KEYS = (
    ("first_name", "surname", "dob"),
    ("first_name", "email"),
    ("first_name", "address"),
)
_NEAR_CERTAIN_RECALL = 0.8
# Housemates rarely agree on these keys, so EM learns people and not families.
_TRAINING_KEYS = (("first_name", "surname"), ("dob", "city"))
BEST_THRESHOLD = 0.999
_RANDOM_PAIR_COUNT = 10_000_000

_CLEAN_RECORDS = """
    create table people as
    select
        records.record_id,
        lower(records.first_name) as first_name,
        list_append(formal_names.names, lower(records.first_name)) as name_forms,
        lower(records.surname) as surname,
        records.dob,
        lower(records.email) as email,
        lower(records.address)
            .replace(' street', ' st')
            .replace(' avenue', ' ave')
            .replace(' road', ' rd')
            .replace(' drive', ' dr')
            .replace(' apartment', ' apt') as address,
        lower(records.city) as city,
        records.postcode
    from records
    left join formal_names on lower(records.first_name) = formal_names.nickname
"""
_ONE_NAME_STARTS_THE_OTHER = (
    "instr(first_name_l, first_name_r) = 1 or instr(first_name_r, first_name_l) = 1"
)
_DAY_AND_MONTH_SWAPPED = (
    "dob_l = substr(dob_r, 1, 5) || substr(dob_r, 9, 2) || substr(dob_r, 5, 3)"
)


def resolve_with_splink(
    records: pa.Table | ds.Dataset, thresholds: Sequence[float]
) -> dict[float, pa.Table]:
    """Return a table of `record_id` and `cluster_id` for each match probability."""
    with duckdb.connect() as connection:
        _clean(connection, records)
        found = cluster(DuckDBAPI(connection).register("people"), thresholds)
        return {
            threshold: each.as_duckdbpyrelation()
            .select("record_id", "cluster_id")
            .to_arrow_table()
            for threshold, each in found
        }


def cleaned(records: ds.Dataset) -> pa.Table:
    with duckdb.connect() as connection:
        _clean(connection, records)
        return connection.table("people").to_arrow_table()


def cluster(people: Any, thresholds: Sequence[float]) -> Iterator[tuple[float, Any]]:
    """Trains, predicts and clusters on a table that is registered with any of Splink's backends."""
    linker = Linker(people, _settings(), log_level=logging.ERROR)
    _train(linker)
    pairs = linker.inference.predict(threshold_match_probability=min(thresholds))
    at_threshold = linker.clustering.cluster_pairwise_predictions_at_threshold
    for threshold in thresholds:
        yield threshold, at_threshold(pairs, threshold_match_probability=threshold)


def _clean(
    connection: duckdb.DuckDBPyConnection, records: pa.Table | ds.Dataset
) -> None:
    connection.register("records", records)
    connection.register("formal_names", _formal_names())
    connection.execute(_CLEAN_RECORDS)


def _formal_names() -> pa.Table:
    lookup = NickNamer().canonical_lookup
    names = [sorted(formal_names) for formal_names in lookup.values()]
    return pa.table({"nickname": list(lookup), "names": names})


def _settings() -> SettingsCreator:
    return SettingsCreator(
        link_type="dedupe_only",
        unique_id_column_name="record_id",
        comparisons=[
            _first_name_comparison(),
            _surname_comparison(),
            _birth_date_comparison(),
            _email_comparison(),
            _home_comparison(),
        ],
        blocking_rules_to_generate_predictions=[
            block_on(*key) for key in _PREDICTION_KEYS
        ],
        retain_matching_columns=False,
    )


def _train(linker: Linker) -> None:
    linker.training.estimate_probability_two_random_records_match(
        [block_on(*key) for key in _NEAR_CERTAIN_KEYS], recall=_NEAR_CERTAIN_RECALL
    )
    linker.training.estimate_u_using_random_sampling(_RANDOM_PAIR_COUNT, seed=1)
    for key in _TRAINING_KEYS:
        linker.training.estimate_parameters_using_expectation_maximisation(
            block_on(*key), estimate_without_term_frequencies=True
        )


def _equal_weighted_by_rarity(column: str) -> levels.ExactMatchLevel:
    return levels.ExactMatchLevel(column, term_frequency_adjustments=True)


def _names_swapped() -> levels.ColumnsReversedLevel:
    return levels.ColumnsReversedLevel("first_name", "surname", symmetrical=True)


def _first_name_comparison() -> comparisons.CustomComparison:
    return comparisons.CustomComparison(
        output_column_name="first_name",
        comparison_levels=[
            levels.NullLevel("first_name"),
            _equal_weighted_by_rarity("first_name"),
            _names_swapped(),
            levels.JaroWinklerLevel("first_name", 0.92),
            levels.Or(
                levels.ArrayIntersectLevel("name_forms", min_intersection=1),
                levels.CustomLevel(_ONE_NAME_STARTS_THE_OTHER),
            ),
            levels.JaroWinklerLevel("first_name", 0.8),
            levels.ElseLevel(),
        ],
    )


def _surname_comparison() -> comparisons.CustomComparison:
    return comparisons.CustomComparison(
        output_column_name="surname",
        comparison_levels=[
            levels.NullLevel("surname"),
            _equal_weighted_by_rarity("surname"),
            levels.Or(levels.JaroWinklerLevel("surname", 0.92), _names_swapped()),
            levels.JaroWinklerLevel("surname", 0.8),
            levels.ElseLevel(),
        ],
    )


def _birth_date_comparison() -> comparisons.CustomComparison:
    return comparisons.CustomComparison(
        output_column_name="dob",
        comparison_levels=[
            levels.NullLevel("dob"),
            _equal_weighted_by_rarity("dob"),
            levels.Or(
                levels.LevenshteinLevel("dob", 1),
                levels.CustomLevel(_DAY_AND_MONTH_SWAPPED),
            ),
            levels.LevenshteinLevel("dob", 2),
            levels.ElseLevel(),
        ],
    )


def _email_comparison() -> comparisons.LevenshteinAtThresholds:
    # EmailComparison's looser levels count agreement on the name a second time.
    email = comparisons.LevenshteinAtThresholds("email", 2)
    email.configure(term_frequency_adjustments=True)
    return email


def _home_comparison() -> comparisons.CustomComparison:
    """Compare the correlated columns as one, so that a shared home counts once."""
    return comparisons.CustomComparison(
        output_column_name="home",
        comparison_levels=[
            levels.And(*map(levels.NullLevel, ("address", "postcode", "city"))),
            levels.LevenshteinLevel("address", 2),
            _equal_weighted_by_rarity("postcode"),
            _equal_weighted_by_rarity("city"),
            levels.ElseLevel(),
        ],
    )


if __name__ == "__main__":
    source, target = sys.argv[1:]
    (clusters,) = resolve_with_splink(ds.dataset(source), [BEST_THRESHOLD]).values()
    pq.write_table(clusters, target)
