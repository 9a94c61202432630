from dataclasses import replace

import duckdb
import pytest


def explain(onefold, left, right, *options):
    return onefold("explain", left, right, "--json", *options)


def labels(step):
    return [
        f"{step[side]['source_name']}:{step[side]['record_key']}"
        for side in ("left", "right")
    ]


@pytest.mark.parametrize(
    ("left", "right", "stages", "words"),
    [
        ("crm:bridge", "crm:abroad", ["group_key"], "a and b"),
        ("crm:bridge", "crm:nowhere", ["group_key"], "missing in crm:nowhere"),
        (
            "crm:blank1",
            "crm:blank2",
            ["rejected_value", "no_shared_identifier"],
            '"n/a"',
        ),
        (
            "crm:guest1",
            "crm:guest2",
            ["filtered_value", "no_shared_identifier"],
            "60 connections",
        ),
        ("crm:bridge", "archive:1", ["scope"], "crm with archive"),
        ("crm:bridge", "views:1", ["no_entity"], "views:1 is an event"),
        ("crm:m1", "crm:m2", ["contradiction"], "M-1 and M-2"),
        ("list:1", "list:2", ["contradiction"], "duplicate_free"),
        ("crm:twin1", "crm:twin2", ["judgement"], "by ana: Two sisters"),
        ("crm:near", "crm:far", ["below_threshold"], "below its threshold"),
        (
            "crm:near",
            "crm:fair",
            ["below_threshold", "unused_matcher"],
            "least score of 0.9",
        ),
        (
            "crm:near",
            "crm:foreign",
            ["exact_field", "unused_matcher"],
            "country is different",
        ),
        ("people:ines", "people:omar", ["below_threshold"], "Matcher 'auto'"),
        ("people:either", "people:junior", ["resolver"], "also matches people:senior"),
        (
            "people:senior",
            "people:junior",
            ["below_threshold", "resolver", "resolver"],
            "name: generation_differs",
        ),
        ("crm:torn", "crm:m1", ["resolver", "contradiction"], "M-1 and M-2"),
        ("crm:bridge", "people:omar", ["entity_type"], "account and person"),
    ],
)
def test_names_the_stage_that_kept_two_records_apart(
    onefold, left, right, stages, words
):
    result = explain(onefold, left, right)
    assert result.exit_code == 1
    assert sorted(cause["stage"] for cause in result.json["causes"]) == sorted(stages)
    assert words in onefold("explain", left, right).stdout


def test_shows_the_chain_between_records_with_nothing_in_common(onefold):
    result = explain(onefold, "crm:007", "crm:end")
    assert result.exit_code == 0
    assert list(map(labels, result.json["chain"])) == [
        ["crm:007", "crm:bridge"],
        ["crm:bridge", "crm:end"],
    ]
    assert not result.json["comparisons"][0]["is_match"]


def test_every_step_of_a_long_chain_is_a_match(onefold):
    chain = explain(onefold, "crm:crowd0", "crm:crowd299").json["chain"]
    assert len(chain) > 70
    assert all(step["comparison"]["is_taken"] for step in chain)
    assert [labels(step)[1] for step in chain[:-1]] == [
        labels(step)[0] for step in chain[1:]
    ]


def test_a_chain_stays_inside_its_entity(onefold):
    (step,) = explain(onefold, "crm:m2", "crm:m2b").json["chain"]
    assert labels(step) == ["crm:m2", "crm:m2b"]


def test_a_judgement_is_a_step(onefold):
    result = onefold("explain", "crm:old1", "crm:old2")
    assert "crm:old1 --- crm:old2  judged same  by ana  Moved job" in result.stdout


def test_the_bits_are_those_of_the_build(onefold, found):
    result = explain(onefold, "people:ines", "people:ines2").json
    with found.connect() as warehouse:
        (stored,) = warehouse.rows(
            "from $onefold__scores where left_id in $ids and right_id in $ids",
            ids=[result[side]["record_id"] for side in ("left", "right")],
        )
    evidence = result["comparisons"][0]["evidence"]
    assert sum(term["bits"] for term in evidence) == pytest.approx(
        stored["weight_bits"], abs=1e-3
    )


def test_scores_a_pair_that_the_build_did_not_keep(onefold):
    (comparison,) = explain(onefold, "people:ines", "people:omar").json["comparisons"]
    assert comparison["weight_bits"] < 0
    assert [term["attribute"] for term in comparison["evidence"][:3]] == [
        "name",
        "born",
        "address",
    ]


def test_a_match_with_no_stored_score_was_never_compared(onefold, found, monkeypatch):
    """Small data has every likely pair compared, so the build's result is hidden."""
    scores, crosswalk = map(
        found.relations.get, ("onefold__scores", "onefold__crosswalk")
    )
    unscored = {
        "onefold__scores": f"(from {scores} limit 0)",
        "onefold__crosswalk": f"(select * replace (record_id as entity_id) from {crosswalk})",
    }
    project = replace(found, relations=found.relations | unscored)
    monkeypatch.setattr("onefold.inspection.project.find_project", lambda *_: project)
    (cause,) = explain(onefold, "people:ines", "people:ines2").json["causes"]
    assert cause["stage"] == "no_key_in_common"


def test_explains_a_grouping_that_a_gate_stopped(onefold, found, restored):
    with duckdb.connect(restored.database) as connection:
        connection.execute(
            f"""
            drop table {found.relations["onefold__crosswalk"]};
            delete from {found.relations["int_onefold__build_log"]} where stage = 'onefold__crosswalk'
            """
        )
    result = onefold("explain", "crm:bridge", "crm:end")
    assert result.exit_code == 0
    assert "has not been committed" in result.stdout


def test_refuses_settings_that_the_build_did_not_have(onefold, found, monkeypatch):
    changed = replace(found, settings_digest="other")
    monkeypatch.setattr("onefold.inspection.project.find_project", lambda *_: changed)
    result = explain(onefold, "crm:bridge", "crm:end")
    assert (result.exit_code, result.json["error"]) == (4, "not_built")


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["crm:7", "crm:end"], 3, "Did you mean crm:007?"),
        (["CRM:Bridge", "crm:end"], 3, "Did you mean crm:bridge?"),
        (["erp:x'; --", "crm:end"], 3, "The sources are: archive, clinic, crm"),
        (["crm:gone", "crm:end"], 3, "filter"),
        (["crm:007", "crm:007"], 2, "account, shop. Choose one with --entity-type"),
        (["crm:end", "crm:end"], 2, "Name two records"),
        (
            ["crm:007", "crm:end", "--entity-type", "acount"],
            2,
            "The project has: account",
        ),
    ],
)
def test_a_wrong_name_gets_a_remedy(onefold, arguments, code, words):
    result = onefold("explain", *arguments)
    assert result.exit_code == code
    assert words in result.stderr


def test_a_value_cannot_steer_the_terminal(onefold):
    result = onefold("explain", "clinic:555-66-7777", "clinic:888-99-1234")
    assert "Say same.\\x1b[2J" in result.stdout
