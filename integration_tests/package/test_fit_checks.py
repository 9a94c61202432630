"""One project of households: each test goes on from the one before."""

import duckdb
import pytest

from integration_tests.package.scenarios import assert_refused
from testbed import generated

PEOPLE = generated.generate(generated.households, 2000, duplicate_share=0.15)
ADDED = {
    "full_name": ("person_name", "concat_ws(' ', given, family)"),
    "age": ("number", "2027 - year(born::date)"),
    "batch": ("category", "record_id::int % 7"),
    "country": ("category", "'GB'"),
    "plan": (
        "category",
        "if(record_id::int % 2 = 0, true_entity, record_id::int) % 50",
    ),
}
LEDGER = (
    "--select",
    "+onefold__crosswalk",
    "onefold__evidence",
    "onefold__weights",
    "onefold__scores",
)
STORED = "main_onefold.int_onefold__stored_fit"
CROSSWALK = "from onefold__crosswalk order by all"


def configure(project, **settings):
    added = ", ".join(f"{sql} as {name}" for name, (_, sql) in ADDED.items())
    rows = duckdb.from_arrow(PEOPLE.records).select(f"* exclude (true_entity), {added}")
    source = {
        "relation": project.load("people", rows.to_arrow_table()),
        "key": "record_id",
    }
    attributes = PEOPLE.attributes | {name: type for name, (type, _) in ADDED.items()}
    person = {"attributes": attributes, "sources": {"main": source}}
    project.configure({"entity_types": {"person": person}, **settings})


def alter_stored_fit(project, change):
    with duckdb.connect(project.database) as connection:
        connection.execute(f"update {STORED} set {change}")


@pytest.fixture(scope="module")
def built(shared_project):
    configure(shared_project)
    assert shared_project.build(*LEDGER).statuses["test_fit_is_sound"] == "pass"
    return shared_project


def test_the_checks_say_what_the_fit_concluded(built):
    rows = built.rows(
        "select attribute, finding, counted_with from onefold__fit_checks"
    )
    assert {
        ("full_name", "repeated", "family, given"),
        ("age", "repeated", "born"),
        ("postcode", "dependent", "town"),
        ("batch", "uninformative", None),
        ("country", "uninformative", None),
        ("plan", "unstable", None),
        ("born", "informative", None),
    } <= set(rows)
    query = "select distinct bits from onefold__evidence where attribute in ('full_name', 'age')"
    assert built.rows(query) == [(0,)]


def test_the_matches_agree_on_what_they_did_not_need(built):
    query = """
        select held_out_count, held_out_agreement, chance_agreement
        from onefold__fit_checks where attribute = ?
    """
    ((count, agreement, chance),) = built.rows(query, "born")
    assert count > 100
    assert agreement > 0.95 > 0.01 > chance
    ((_, agreement, chance),) = built.rows(query, "batch")
    assert agreement == pytest.approx(chance, abs=0.1)


def test_a_collapsed_fit_stops_the_build_before_the_ledger(built):
    before = built.rows(CROSSWALK)
    alter_stored_fit(
        built,
        "match_odds = [1e4], lookalike_odds = list_transform(lookalike_odds, lambda _: 1e-30)",
    )
    run = built.dbt("build", *LEDGER)
    assert_refused(run, "differ in born", "differ in given", "onefold_refit")
    assert run.statuses["test_fit_is_sound"] == "fail"
    assert run.statuses["onefold__ledger"] == "skipped"
    assert built.rows(CROSSWALK) == before


def test_a_fit_of_the_earlier_model_gives_way_to_a_new_one(built):
    before = built.rows(CROSSWALK)
    alter_stored_fit(built, "format_version = 1")
    assert "of format 1, is that of an earlier model" in built.build(*LEDGER).output
    assert built.rows(CROSSWALK) == before
    assert built.rows(f"select distinct format_version from {STORED}") == [(2,)]


def test_judgements_change_the_weights_at_a_fit(built):
    query = "select bits from onefold__weights where attribute = 'family' and level = 'typo'"
    ((before,),) = built.rows(query)
    judgements = built.table(
        """
        select
            'person' as entity_type, 'different' as verdict,
            '' as relation, '' as reason, '' as author,
            'main' as left_source, ours.record_key as left_key,
            'main' as right_source, theirs.record_key as right_key
        from onefold__scores
        join onefold__crosswalk as ours on left_id = ours.record_id
        join onefold__crosswalk as theirs on right_id = theirs.record_id
        where decision = 'MATCH' and levels like '%family=typo%'
        """
    )
    configure(built, judgements=built.load("judgements", judgements))
    built.build("--select", "+onefold__weights", "--vars", "{onefold_refit: true}")
    assert built.rows(query)[0][0] < before - 2


def test_a_placeholder_in_a_unique_attribute_stops_the_build(project):
    rows = duckdb.from_arrow(PEOPLE.records).select(
        "* exclude (true_entity), if(true_entity % 2 = 0, 'A1', null) as account"
    )
    source = {
        "relation": project.load("people", rows.to_arrow_table()),
        "key": "record_id",
    }
    attributes = PEOPLE.attributes | {"account": {"type": "identifier", "unique": True}}
    person = {"attributes": attributes, "sources": {"main": source}}
    project.configure({"entity_types": {"person": person}})
    run = project.dbt("build", "--select", "+test_fit_is_sound")
    assert_refused(run, "differ in born", "exclude")
