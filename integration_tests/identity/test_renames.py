"""One project goes through a rename of each kind at once. Each test looks at one step."""

from types import SimpleNamespace

import pytest

from integration_tests.identity.histories import ledger
from integration_tests.identity.people import (
    IDS,
    build,
    by_email,
    ids,
    people,
    published,
    source,
)
from integration_tests.package.scenarios import assert_refused
from onefold.inspection.warehouse import open_warehouse
from onefold.workbench.judgements.judgement import Judgement, as_answers
from onefold.workbench.queries.progress import read_progress
from testbed.people import PEOPLE_ATTRIBUTES, generate_people

ODD_NAME = """it's {{ "new" }} 🙂"""
JUDGEMENT = """
    select
        '{}' as entity_type, '{}' as left_source, '{}' as left_key,
        '{}' as right_source, '{}' as right_key, '{}' as verdict,
        null as relation, null as reason, null as author
"""
VISIT = """
    select
        'v1' as edge_id, 'buyer' as entity_type, 'email' as identifier_type,
        'visitor@mail.example' as identifier_value, 'web' as source
"""
JUDGED = [
    ("buyer", "crm", 1, "shop", 3, "same"),
    ("buyer", "shop", 5, "shop", 6, "related"),
]
# The new keys are the old ones in reverse, so each is also another record's old key.
NEW_KEY = "9 - id"


def judge(project, rows):
    return project.load(
        "judged", " union all ".join(JUDGEMENT.format(*row) for row in rows)
    )


def configure(project, buyer, person, crm, shop):
    """Each argument is a name with further settings."""
    sources = {
        name: source(f"source('raw', '{table}')") | settings
        for table, (name, settings) in {"crm": crm, "shop": shop}.items()
    }
    sources["visits"] = {"relation": "source('raw', 'visits')", "layout": "identifiers"}
    learned = {
        "attributes": PEOPLE_ATTRIBUTES,
        "sources": {crm[0]: source("source('raw', 'people')", "record_id", **crm[1])},
    }
    types = {buyer[0]: by_email(sources, **buyer[1]), person[0]: learned | person[1]}
    project.configure({"entity_types": types, "judgements": "source('raw', 'judged')"})


def rename(project, declared=False, former_key="id"):
    def renamed(name, formerly):
        return name, {"formerly": formerly} if declared else {}

    configure(
        project,
        renamed("customer", "buyer"),
        renamed(ODD_NAME, "person"),
        renamed("sales", "crm"),
        ("shop", {"key": NEW_KEY, "former_key": former_key if declared else None}),
    )


@pytest.fixture(scope="module")
def story(shared_project):
    project, seen = shared_project, SimpleNamespace()
    project.load("people", generate_people(300, seed=3).drop_columns("true_entity"))
    project.load("crm", people(3, "crm"))
    project.load("shop", people(8, "shop"))
    project.load("visits", VISIT)
    judge(project, JUDGED)
    configure(project, ("buyer", {}), ("person", {}), ("crm", {}), ("shop", {}))
    build(project)
    seen.ids, seen.first = ids(project), published(project)

    rename(project)
    seen.undeclared = project.dbt(*IDS)
    rename(project, declared=True, former_key="code")
    seen.misdeclared = project.dbt(*IDS)
    seen.after_refusals = published(project)

    rename(project, declared=True)
    seen.declared = build(project)
    seen.declared_ids, seen.ledger = ids(project), ledger(project)

    rename(project)
    judge(project, [*JUDGED, ("customer", "shop", 1, "shop", 2, "same")])
    project.build("--select", "package:onefold")
    return seen


def test_undeclared_changes_are_refused_with_the_lines_to_add(story):
    output = " ".join(story.undeclared.output.split())
    assert_refused(story.undeclared, "nothing was committed")
    for path, line in [
        ("customer", "formerly: buyer"),
        ("customer.sources.sales", "formerly: crm"),
        ("customer.sources.shop", "former_key: id"),
        (ODD_NAME, "formerly: person"),
    ]:
        assert f"under vars.onefold.entity_types.{path}: {line}" in output
    assert story.after_refusals == story.first


def test_a_former_key_that_gives_other_keys_is_refused(story):
    assert_refused(story.misdeclared, "does not give the keys that its records had")


def test_declared_changes_keep_the_ids_the_history_and_the_fit(story):
    assert story.declared_ids == story.ids
    before = story.first[0]
    assert story.ledger[: len(before)] == before
    assert {event[2] for event in story.ledger[len(before) :]} == {
        "NAMES_CHANGED",
        "RECORD_REKEYED",
        "JUDGEMENT_KEPT",
        "COMMIT_CLOSED",
    }
    assert "keeps its fit" in story.declared.output


def test_the_declarations_can_be_deleted_after_one_build(story, shared_project):
    assert ids(shared_project) == story.ids
    assert ledger(shared_project) == story.ledger
    for model in ("entities", "memberships", "members", "golden_records"):
        names = shared_project.rows(f"select entity_type from onefold__{model}")
        assert set(names) == {("customer",), (ODD_NAME,)}


def test_old_judgements_keep_their_records_and_new_ones_use_new_keys(
    story, shared_project
):
    judged = """
        select lefts.source_name, lefts.record_key, rights.record_key
        from onefold__judgements
        join onefold__crosswalk as lefts on left_id = lefts.record_id
        join onefold__crosswalk as rights on right_id = rights.record_id
        where is_applied order by all
    """
    assert shared_project.rows(judged) == [
        ("sales", "1", "6"),
        ("shop", "1", "2"),
        ("shop", "4", "3"),
    ]


def test_the_workbench_finds_the_judgements_with_former_names_and_keys(
    story, shared_project
):
    rows = shared_project.table("from raw.judged").to_pylist()
    written = [
        Judgement.from_cells({k: v or "" for k, v in row.items()}) for row in rows
    ]
    models = "judgements", "crosswalk", "ledger", "reviews"
    relations = {f"onefold__{name}": f"onefold__{name}" for name in models}
    with open_warehouse(shared_project.database, {}, relations, False) as warehouse:
        statuses = read_progress(warehouse, as_answers(written)).answers
    assert [each.state for each in statuses] == ["built"] * 3


def test_a_former_name_cannot_go_to_another_source(story, shared_project):
    configure(
        shared_project, ("customer", {}), (ODD_NAME, {}), ("sales", {}), ("crm", {})
    )
    assert_refused(shared_project.dbt(*IDS), "A former name cannot be used again")
