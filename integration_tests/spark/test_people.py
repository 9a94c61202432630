"""Enough generated people that the fit samples them, fitted and resolved in partitions."""

import pytest

from integration_tests.spark import world
from testbed.people import generate_people
from testbed.spark_twins import MODELS

pytestmark = pytest.mark.long

PEOPLE = generate_people(20_000, seed=4)


def test_partitions_on_spark_give_the_results_of_one_on_duckdb(twins, host):
    world.load(
        twins, PEOPLE, [world.judgement("1", "2", "same")], 6000, shard_size=None
    )
    twins.build()
    output = twins.succeed_on_spark("build", "--vars", "{shard_size: 5000}")
    assert not len(
        host.query(f"show tables in {twins.schema}_onefold like '*scratch*'")
    )
    twins.assert_alike(MODELS)
    seconds = host.python_seconds_by_executor()
    assert min(seconds) > 0.25 * sum(seconds)

    again = twins.succeed_on_spark(
        "run",
        "--select",
        "int_onefold__cleaned_records",
        "int_onefold__matching",
        "--vars",
        "{shard_size: 5000}",
    )
    assert "Cleaning 0 new or changed records" in again
    assert "keeps its fit" in again
    assert "compared" in output
    assert "compared" not in again


def test_a_build_survives_the_loss_of_an_executor(twins, host):
    executors = host.executors()
    refit = "--vars", "{shard_size: 5000, onefold_refit: true}"
    succeeded, output = twins.on_spark(
        "build",
        *refit,
        "--select",
        "+onefold__crosswalk",
        "onefold__scores",
        lose_executor_at="compared",
    )
    assert succeeded, output[-3000:]
    assert not executors[0].is_running()
    twins.assert_alike(["onefold__scores", "onefold__crosswalk"])
