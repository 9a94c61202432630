"""The generic test, in a project that has no entity type."""

import duckdb
import pytest

from integration_tests.package.scenarios import (
    assert_refused,
    composite,
    exact,
    field,
    groups,
    matched_by,
)
from onefold import __version__
from onefold.plugin import Plugin
from testbed.project import use_plugin

CUSTOMERS = """
    select
        *,
        name as "Full ""Given"" Name", customer_id as "order",
        cast(balance as decimal(9, 2)) as exact_balance,
        cast(country as enum('NA', 'NO')) as region,
        strftime(seen_at at time zone 'UTC', '%d/%m/%Y') as seen_on,
        [name, alias] as names, {'a': 1} as nested, 1 as number, 2 as records
    from (values
        (1, 0, 'Smith', null, 'NA', 'active', 100.0, timestamptz '2024-01-07 23:30:00+00'),
        (2, 0, 'SMITH', null, 'NA', 'active', 500.0, timestamptz '2024-01-08 00:10:00+00'),
        (3, 7, 'Smyth', null, 'NA', 'closed', 104.0, timestamptz '2024-01-09 12:00:00+00'),
        (4, 8, 'Catherine', 'Kit', 'NO', 'active', 900.0, null),
        (5, 9, 'Kathryn', null, 'NO', 'active', 700.0, null),
        (6, 10, 'Kit', null, null, 'active', null, null),
        (7, 11, 'N/A', null, 'NO', 'active', null, null),
        (8, 12, 'N/A', null, 'NO', 'active', null, null),
        (9, null, 'Smith Ltd', null, 'NA', 'active', null, null),
        (10, 8, 'Catherine', 'Kit', 'NO', 'active', 900.0, null)
    ) as rows(id, customer_id, name, alias, country, status, balance, seen_at)
"""
BLOCKED = [
    exact("country"),
    field("name", consider_term_frequency=True),
    field("balance", weight=0.1, offset=5, on_missing="skip"),
]


def check(*target_fields, config=None, **arguments):
    return {
        "arguments": {
            "distinction_field": "customer_id",
            "target_fields": list(target_fields),
            **arguments,
        },
        "config": {"store_failures": True, **(config or {})},
    }


# Each has a test, and the customer ids of each entity that it must report.
CHECKS = {
    "plain": (check("name"), "0,7"),
    "blocked": (check(*BLOCKED, composite_match_threshold=0.75), "0,7"),
    "strict": (check("name", composite_match_threshold=0.9), ""),
    "filtered": (check("name", filter="status = 'active' -- only those"), ""),
    "narrowed": (check("name", config={"where": "id != 3"}), ""),
    "no_rows": (check("name", filter="false"), ""),
    "warned": (check("name", config={"severity": "warn"}), "0,7"),
    "sounds": (check(field("name", pair_homophones=True)), "0,7 8,9"),
    "contained": (check(field("names", pair_substrings=True)), "0,7 8,10"),
    "relative": (
        check(field("exact_balance", match_type="relative", offset=0.05)),
        "0,7",
    ),
    "seconds": (check(field("seen_at", offset_seconds=3600)), ""),
    "week": (check(field("seen_at", granularity="Week")), "0,7"),
    "block_only": (check(exact("region")), "0,7 8,9,11,12"),
    "typed": (
        check(
            field("seen_on", granularity="Week"),
            attributes={"seen_on": {"type": "datetime", "format": "%d/%m/%Y"}},
        ),
        "0,7",
    ),
    "awkward": (check('Full "Given" Name', distinction_field="order"), "0,7"),
}
# Each has a test, and what its error must say.
REFUSALS = {
    "wrong_kind": (
        check(field("balance", pair_substrings=True)),
        "target_fields[0].pair_substrings: this is an option of match_type fuzzy",
    ),
    "no_column": (check("nmae"), '"nmae" not found'),
    "odd_type": (check("nested"), "column 'nested' is not text"),
    "large_block": (
        check(exact("country"), "name", max_block_pairs=3),
        "the block [country = 'na'] has 4 records",
    ),
}


def named(name, test):
    return {"onefold.entity_resolution": {"name": name, **test}}


def put_on_model(project, *tests, **properties):
    project.write("models/customers.sql", CUSTOMERS)
    model = {"name": "customers", "data_tests": list(tests), **properties}
    project.write("models/customers.yml", {"models": [model]})


@pytest.fixture(scope="module")
def run(shared_project):
    project = shared_project
    use_plugin(project)
    project.load("customers", CUSTOMERS)
    tests = [named(name, test) for name, (test, _) in (CHECKS | REFUSALS).items()]
    table = {"name": "customers", "data_tests": tests}
    project.write(
        "models/sources.yml", {"sources": [{"name": "raw", "tables": [table]}]}
    )
    on_column = named("on_column", {"arguments": {"target_fields": "name"}})
    put_on_model(
        project,
        config={"materialized": "ephemeral"},
        columns=[{"name": "customer_id", "data_tests": [on_column]}],
    )
    return project.dbt(
        "test", "--select", "test_name:entity_resolution", TZ="Asia/Tokyo"
    )


def reported(project, name):
    found = project.rows(
        f"""
        select list(cast(customer_id as string)) from main_dbt_test__audit.{name}
        group by _onefold_entity_id
        """
    )
    assert all(len(ids) == len(set(ids)) for (ids,) in found)
    return {frozenset(ids) for (ids,) in found}


@pytest.mark.parametrize("name", CHECKS)
def test_one_example_of_each_value_is_reported(shared_project, run, name):
    expected = groups(CHECKS[name][1])
    failure = "warn" if name == "warned" else "fail"
    assert run.statuses[name] == (failure if expected else "pass"), run.output
    assert reported(shared_project, name) == expected


@pytest.mark.parametrize("name", REFUSALS)
def test_a_problem_with_the_data_is_named(run, name):
    assert run.statuses[name] == "error"
    assert_refused(run, REFUSALS[name][1])
    assert "Python" not in run.output


def test_it_works_on_a_column_of_an_ephemeral_model(run):
    assert run.statuses["on_column"] == "fail"


def test_failing_rows_keep_their_columns_and_types(shared_project, run):
    source, failures = (
        shared_project.table(f"from {name}")
        for name in ("raw.customers", "main_dbt_test__audit.awkward")
    )
    assert failures.column_names == [*source.column_names, "_onefold_entity_id"]
    assert failures.schema.types[:-1] == source.schema.types


def test_the_message_is_printed_once_and_is_the_entity_types(project):
    message = (
        "8 records were resolved to 6 distinct entities (blocked on [country], "
        "composite threshold 0.75: name (w=1.0+TF), balance (w=0.1)). "
        "1 of those entities is assigned more than one value of customer_id"
    )
    use_plugin(project)
    test = CHECKS["blocked"][0]["arguments"]
    put_on_model(project, named("gate", {"arguments": test}))
    project.write("models/child.sql", "from {{ ref('customers') }}")
    run = project.dbt("build", "--select", "customers+")
    assert (run.statuses["gate"], run.statuses["child"]) == ("fail", "skipped")
    assert run.output.count(message) == run.output.count("were resolved") == 1

    customer = {
        "attributes": {"country": "category", "name": "text"}
        | dict.fromkeys(["balance", "customer_id"], "number"),
        "sources": {"main": {"relation": "ref('customers')", "key": "id"}},
        "distinction_field": "customer_id",
        **matched_by(composite(*BLOCKED, threshold=0.75)),
    }
    project.configure({"entity_types": {"customer": customer}})
    assert project.dbt("run", "--select", "+onefold__distinction_anomalies").succeeded
    assert project.rows("select message from onefold__distinction_anomalies") == [
        (message,)
    ]


def test_without_the_plugin_the_error_shows_the_lines_to_add(project):
    put_on_model(project, named("gate", check("name")))
    run = project.dbt("build", "--select", "customers")
    assert_refused(run, "profiles.yml")
    assert "shop: outputs: dev: plugins: - module: onefold.plugin" in " ".join(
        run.output.split()
    )


@pytest.mark.parametrize(
    ("test", "message"),
    [
        (check("name", treshold=0.8), "Did you mean 'composite_match_threshold'?"),
        (
            check("name", distinction_field=None),
            "distinction_field: this setting is required",
        ),
        (check(field("name", offset=1, pair_substrings=True)), "is an option of"),
    ],
)
def test_a_mistake_in_the_arguments_is_named_at_parsing(project, test, message):
    put_on_model(project, named("gate", test))
    assert_refused(project.dbt("parse"), "entity_resolution.arguments", message)


def test_the_plugin_works_again_on_a_database_that_its_host_kept_open(tmp_path):
    with duckdb.connect(tmp_path / "kept.duckdb"):
        for _ in range(2):
            with duckdb.connect(tmp_path / "kept.duckdb") as connection:
                Plugin("onefold", {}).configure_connection(connection)
                found = connection.sql("select onefold_version()").fetchall()
                assert found == [(__version__,)]
