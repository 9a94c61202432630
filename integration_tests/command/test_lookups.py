"""Records that are matched against the entities and change none, in a build and by hand."""

import json
from contextlib import chdir

import pytest
from click.testing import CliRunner

from onefold.cli import main
from testbed.people import PEOPLE_ATTRIBUTES, generate_people
from testbed.project import Project

PEOPLE = generate_people(1500, seed=11).to_pylist()
KNOWN = [row for row in PEOPLE if not row["true_entity"].endswith(("0", "5"))]
STRANGERS = [row for row in PEOPLE if row["true_entity"].endswith(("0", "5"))]
WHOLE = [row for row in KNOWN if all(row.values()) and len(row["surname"]) > 4][:100]
MISTYPED = [
    row
    | {
        "record_id": f"lead{row['record_id']}",
        "surname": row["surname"][:-1],
        "email": None,
    }
    for row in WHOLE
]
ACCOUNTS = [
    {"id": "1", "email": "ann@a.example", "phone": "+14155550101", "tax": "T1"},
    {"id": "2", "email": "bo@b.example", "phone": "+14155550102", "tax": None},
]
CALLERS = {
    "known": ("ANN@a.example", None, None),
    "both": ("ann@a.example", "+14155550102", None),
    "other tax": ("ann@a.example", None, "T2"),
    "empty": (None, None, None),
}
STATE = """
    select to_json(ledger) from onefold__ledger as ledger
    union all select to_json(fit) from main_onefold.int_onefold__stored_fit as fit
    union all select to_json(golden) from onefold__golden_records as golden
    order by 1
"""


@pytest.fixture(scope="module")
def looked_up(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("lookups"))

    def source(name, rows, key, **more):
        return {name: {"relation": project.load(name, rows), "key": key, **more}}

    person = {
        "attributes": PEOPLE_ATTRIBUTES,
        "sources": source("crm", KNOWN, "record_id"),
    }
    account = {
        "attributes": {
            "email": "email",
            "phone": "phone",
            "tax": {"type": "identifier", "unique": True},
        },
        "sources": source("accounts", ACCOUNTS, "id"),
        "matchers": {"ids": {"kind": "identifiers", "attributes": ["email", "phone"]}},
    }
    settings = {"entity_types": {"person": person, "account": account}}
    project.configure(settings)
    project.build()
    before = project.rows(STATE)

    callers = [
        dict(zip(("id", "email", "phone", "tax"), (key, *row), strict=True))
        for key, row in CALLERS.items()
    ]
    person["sources"] |= source(
        "leads", MISTYPED + STRANGERS, "record_id", role="lookup"
    )
    account["sources"] |= source("callers", callers, "id", role="lookup")
    project.configure(settings)
    project.build()
    return project, before


def onefold(project, *arguments):
    with chdir(project.folder):
        return CliRunner().invoke(main, arguments, catch_exceptions=False)


def entity_ids(project):
    return dict(
        project.rows(
            "select source_name || record_key, entity_id from onefold__crosswalk"
        )
    )


def test_no_entity_id_or_fit_changes(looked_up):
    project, before = looked_up
    assert project.rows(STATE) == before


def test_known_people_are_found_and_strangers_are_not(looked_up):
    project, _ = looked_up
    ids = entity_ids(project)
    found = dict(
        project.rows(
            "select record_key, entity_id from onefold__lookups where source_name = 'leads'"
        )
    )
    assert len(found) == len(MISTYPED) + len(STRANGERS)
    assert (
        sum(
            found[f"lead{row['record_id']}"] == ids[f"crm{row['record_id']}"]
            for row in WHOLE
        )
        >= 98
    )
    assert sum(found[row["record_id"]] is not None for row in STRANGERS) <= 0.01 * len(
        STRANGERS
    )


def test_a_tie_or_another_unique_value_is_no_match(looked_up):
    project, _ = looked_up
    found = project.rows(
        "select record_key, entity_id, decision from onefold__lookups where source_name = 'callers'"
    )
    assert set(found) == {
        ("known", entity_ids(project)["accounts1"], "MATCH"),
        ("both", None, "REQUIRES_REVIEW"),
        ("other tax", None, "NO_MATCH"),
        ("empty", None, "NO_MATCH"),
    }


def test_find_shows_the_entity_of_a_mistyped_record_first(looked_up):
    project, row = looked_up[0], MISTYPED[0]
    values = [
        f"{name}={row[name]}" for name in ("first_name", "surname", "dob", "postcode")
    ]
    run = onefold(project, "find", *values, "--json")
    best = json.loads(run.stdout)[0]
    assert run.exit_code == 0
    assert best["entity_id"] == entity_ids(project)[f"crm{WHOLE[0]['record_id']}"]
    assert {"attribute": "dob", "level": "exact"}.items() <= best["evidence"][2].items()


@pytest.mark.parametrize(
    ("values", "exit_code", "words"),
    [
        (["first_name=Xylophia", "surname=Qwertz"], 1, "No entity matches."),
        (["phone=+1 (415) 555-0102"], 0, "by accounts:2"),
        (["email=bo@b.example"], 2, "Choose one with --entity-type"),
        (["surname=Lee", "dob=soon"], 2, "'soon' counts as no value of dob"),
        (["shoe=9"], 2, "account has email, phone, tax"),
    ],
)
def test_find_says_why_it_found_nothing(looked_up, values, exit_code, words):
    run = onefold(looked_up[0], "find", *values)
    assert (run.exit_code, words in run.output) == (exit_code, True), run.output
