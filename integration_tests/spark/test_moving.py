"""A user who outgrows DuckDB: the ledger and the fit move, and the next day's build is on Spark."""

import re

import pytest

from integration_tests.recipes.pages import extend
from integration_tests.spark import world
from testbed.people import generate_people

PEOPLE = generate_people(320, seed=4)


@pytest.fixture(scope="module")
def moved(twins):
    world.load(
        twins, PEOPLE[:300], [world.judgement("1", "2", "same")], 40, shard_size=160
    )
    twins.build()
    export = "--args", f"{{path: {twins.folder / 'ledger.parquet'}}}"
    assert twins.dbt("run-operation", "onefold.export_ledger", *export).succeeded
    twins.succeed_on_spark("run-operation", "onefold.import_ledger", *export)

    judgements = [
        world.judgement("20", "21", "same"),
        world.judgement("30", "31", "related", "same_household_as"),
    ]
    world.load(
        twins, PEOPLE.take([*range(3), *range(10, 320)]), judgements, 44, shard_size=160
    )
    twins.build()
    return twins, twins.succeed_on_spark("build")


def test_ids_and_every_model_are_as_if_the_user_had_stayed(moved):
    twins, output = moved
    events = {row["event_type"] for row in twins.assert_alike()["onefold__ledger"]}
    assert {"ENTITY_MERGED", "ENTITY_SPLIT", "RELATIONSHIP_CREATED"} <= events
    assert "keeps its fit" in output


def test_both_executors_ran_the_library(moved, host):
    seconds = host.python_seconds_by_executor()
    assert len(seconds) == 2
    assert min(seconds) > 0.1 * sum(seconds)


def test_a_refusal_on_an_executor_keeps_its_words(moved):
    twins, _ = moved
    limit = "{entity_types: {account: {matchers: {alike: {max_block_pairs: 1}}}}, shard_size: 1000}"
    succeeded, output = twins.on_spark(
        "run", "--select", "int_onefold__matching", "--vars", limit
    )
    assert not succeeded
    assert "or raise the matcher's max_block_pairs" in output
    assert "Traceback" not in output


def test_the_generic_test_fails_as_on_duckdb(moved):
    twins, _ = moved
    check = {"distinction_field": "city", "target_fields": [{"field_name": "surname"}]}
    table = {
        "name": "people",
        "data_tests": [{"onefold.entity_resolution": {"arguments": check}}],
    }
    twins.write(
        "models/checked.yml",
        {"sources": [{"name": "checked", "schema": "raw", "tables": [table]}]},
    )
    succeeded, output = twins.on_spark("test", "--select", "source:checked")
    assert not succeeded
    extend(
        twins,
        "profiles.yml",
        {"shop": {"outputs": {"dev": {"plugins": [{"module": "onefold.plugin"}]}}}},
    )
    expected = twins.dbt("test", "--select", "source:checked").output
    for pattern in (r"\d+ records were resolved .* city", r"Got \d+ results"):
        assert re.search(pattern, output)[0] == re.search(pattern, expected)[0]


def test_a_reset_sets_the_history_aside_until_a_whole_build(moved):
    twins, _ = moved
    twins.succeed_on_spark(
        "run-operation", "onefold.reset_ledger", "--args", "{confirm: spark}"
    )
    succeeded, output = twins.on_spark("run", "--select", "onefold__ledger")
    assert not succeeded
    assert "has no finished build on record" in output
    assert len(twins.host.query(f"show tables in {twins.schema} like '*_until_*'")) == 1
