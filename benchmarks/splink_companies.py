"""Resolve the generated companies with a plain Splink model, for a comparison of speed.

It reads one Parquet file and writes the clusters to another.
"""

import logging
import sys

import duckdb
import splink.comparison_library as comparisons
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

CLEANED = r"""
    select
        record_id,
        regexp_replace(lower(name), ' (ltd|limited)$', '') as name,
        split_part(lower(name), ' ', 1) as first_word,
        lower(website) as website,
        lower(address) as address,
        lower(city) as city
    from read_parquet($source)
"""
KEYS = [("name",), ("website",), ("address",), ("first_word", "city")]


def main(source: str, target: str) -> None:
    connection = duckdb.connect()
    connection.execute(f"create table companies as {CLEANED}", {"source": source})
    settings = SettingsCreator(
        link_type="dedupe_only",
        unique_id_column_name="record_id",
        comparisons=[
            comparisons.JaroWinklerAtThresholds("name", [0.95, 0.88]),
            comparisons.LevenshteinAtThresholds("website", 2),
            comparisons.LevenshteinAtThresholds("address", 2),
            comparisons.ExactMatch("city").configure(term_frequency_adjustments=True),
        ],
        blocking_rules_to_generate_predictions=[block_on(*key) for key in KEYS],
        retain_matching_columns=False,
    )
    companies = DuckDBAPI(connection).register("companies")
    linker = Linker(companies, settings, log_level=logging.ERROR)
    linker.training.estimate_probability_two_random_records_match(
        [block_on("name", "city")], recall=0.6
    )
    linker.training.estimate_u_using_random_sampling(10_000_000, seed=1)
    for column in ("name", "website"):
        linker.training.estimate_parameters_using_expectation_maximisation(
            block_on(column), estimate_without_term_frequencies=True
        )
    pairs = linker.inference.predict(threshold_match_probability=0.9)
    clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(
        pairs, threshold_match_probability=0.9
    )
    clusters.as_duckdbpyrelation().select("record_id", "cluster_id").to_parquet(target)


if __name__ == "__main__":
    main(*sys.argv[1:])
