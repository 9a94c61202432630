"""What may and may not change the golden outputs. Each test starts from one build."""

import shutil

import duckdb
import pytest

from integration_tests.package.scenarios import BY_IDENTIFIERS, assert_refused

OUTPUTS = "onefold__golden_records", "onefold__golden_values", "onefold__members"
GOLDEN = "--select", "+tag:onefold_golden"
COLUMNS = "id, email, phone, city, spend, updated, account"
# The sum of the three spends depends on their order. "c" bridges "a" and "d".
PEOPLE = """
    ('a', 'ann@x.example', null, 'Oslo', 0.1, '2024-03-01 23:30:00+00', 'A1'),
    ('b', 'ann@x.example', null, 'Bergen', 0.2, '2024-03-01 23:30:00+00', null),
    ('c', 'ann@x.example', '4015550134', '', 0.3, '2024-10-27 00:30:00+00', null),
    ('d', null, '4015550134', null, null, null, null)
"""


def load(project, people=PEOPLE, order="id"):
    return project.load(
        "people",
        f"""
        select
            * replace (cast(spend as double) as spend, cast(updated as timestamptz) as updated),
            case when id = 'c' then 'Bridge Street' end as street
        from (values {people}) as people ({COLUMNS})
        order by {order}
        """,
    )


def configure(project, city="most_recent", **more_attributes):
    person = {
        "attributes": {
            "email": "email",
            "phone": "phone",
            "city": "locality",
            "street": "address",
            "spend": "number",
            "updated": "datetime",
            "account": "identifier",
            **more_attributes,
        },
        "sources": {
            "crm": {
                "relation": "source('raw', 'people')",
                "key": "id",
                "updated_at": "updated",
            }
        },
        "distinction_field": "account",
        "survivorship": {
            "default": "most_recent",
            "fields": {"city": city, "spend": "average"},
        },
        **BY_IDENTIFIERS,
    }
    project.configure({"entity_types": {"person": person}})


def published(project):
    return [project.rows(f"from {name} order by all") for name in OUTPUTS]


def cities(project):
    return project.rows("select city from onefold__golden_records")


@pytest.fixture(scope="module")
def first_build(shared_project):
    load(shared_project)
    configure(shared_project)
    shared_project.build()
    return shutil.copy(shared_project.database, shared_project.folder / "copy")


@pytest.fixture
def project(shared_project, first_build):
    shutil.copy(first_build, shared_project.database)
    configure(shared_project)
    return shared_project


def test_a_tie_has_one_winner_in_any_row_order_time_zone_and_thread_count(project):
    before = published(project)
    assert cities(project) == [("Oslo",)]
    load(project, order="id desc")
    project.build(
        *GOLDEN,
        "--threads",
        "1",
        TZ="Europe/Oslo",
        PYTHONHASHSEED="3",
        DUCKDB_THREADS="4",
    )
    assert published(project) == before


def test_new_survivorship_needs_only_the_golden_models(project):
    configure(project, city="last")
    project.build("--select", "tag:onefold_golden")
    assert cities(project) == [("Bergen",)]


@pytest.mark.parametrize("flag", ["--empty", "--sample=3 days"])
def test_a_partial_build_changes_nothing_even_with_other_settings(project, flag):
    before = published(project)
    load(project, PEOPLE.replace("Oslo", "Moss"))
    configure(project, city="last", id="text")
    project.build(*GOLDEN, flag)
    assert published(project) == before


def test_a_failed_gate_changes_nothing_and_neither_does_a_run_after_it(project):
    before = published(project)
    load(project, PEOPLE + ", ('0', 'ann@x.example', null, 'Moss', 9, null, 'A2')")
    run = project.dbt("build", *GOLDEN)
    assert run.statuses["test_distinction_compliance"] == "fail"
    assert_refused(
        project.dbt("run", "--select", "int_onefold__survivors"), "left as it was"
    )
    assert published(project) == before


def test_the_values_of_a_deleted_bridge_are_in_no_table(project):
    def holders():
        with duckdb.connect(project.database, read_only=True) as connection:
            names = connection.sql(
                "select table_schema || '.' || table_name from information_schema.tables"
            ).fetchall()
            query = "from {} as each_row where cast(each_row as string) ilike '%bridge street%'"
            return {
                name for (name,) in names if len(connection.sql(query.format(name)))
            }

    assert "main.onefold__golden_records" in holders()
    with duckdb.connect(project.database) as connection:
        connection.execute("delete from raw.people where id = 'c'")
    project.build()
    assert holders() == set()
    assert project.rows(
        "select email, phone from onefold__golden_records order by all"
    ) == [
        ("ann@x.example", None),
        (None, "4015550134"),
    ]
