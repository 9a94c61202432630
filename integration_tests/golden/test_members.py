"""Small tables whose golden records, links and drivers can be worked out on paper."""

import json

import pytest

from integration_tests.package.scenarios import (
    BY_IDENTIFIERS,
    composite,
    entity_type,
    matched_by,
)

# At 0.8, each name matches its neighbours in this list and no other.
CHAIN = [("aaaaaaaaaa",), ("aaaaaaaabb",), ("aaaaaaabbb",), ("aaaaabbbbb",), ("zzz",)]
CROWD = 30_000


def chains(project):
    attributes = {"name": "text"}
    alike = composite("name", threshold=0.8)
    return entity_type(project, "chain", attributes, CHAIN, **matched_by(alike)) | (
        entity_type(project, "judged", attributes, CHAIN[-2:], **matched_by(alike))
    )


def two_matchers(project):
    rows = [
        ("aaaaaaaaaa", "ann@x.example"),
        ("aaaaaaaaab", "bo@x.example"),
        ("zzzzzzzzzz", "bo@x.example"),
        ("aaaaaaaabb", None),
    ]
    return entity_type(
        project,
        "two_matchers",
        {"name": "text", "email": "email"},
        rows,
        matchers={"alike": composite("name"), "shared": "identifiers"},
        resolvers={
            "final": {"kind": "components", "matchers": {"alike": 0.85, "shared": 1}}
        },
    )


def learned(project):
    rows = [
        ("Robert Verne", "1980-05-17", "bob@x.example"),
        *[("Bob Verne", "1980-05-17", "bob@x.example")] * 3,
    ]
    attributes = {"full_name": "person_name", "born": "birth_date", "email": "email"}
    return entity_type(project, "learned", attributes, rows)


def placeholders(project):
    codes = "undefined", "null", "N/A", "0", "00000000-0000-0000-0000-000000000000"
    rows = [("a@x.example", code, "0000000000", "1900-01-01", "N/A") for code in codes]
    rows.append(("a@x.example", "k7", None, None, "Null"))
    attributes = {
        "email": "email",
        "code": "identifier",
        "phone": "phone",
        "born": "birth_date",
        "surname": "family_name",
    }
    return entity_type(project, "placeholders", attributes, rows, **BY_IDENTIFIERS)


def long_table(project):
    columns = "edge_id", "identifier_type", "identifier_value"
    rows = [
        ("e1", "handle", "unknown"),
        ("e1", "handle", "ann_1"),
        ("e1", "cookie", "c1"),
        *[(edge, *pair) for edge in ("e2", "e3") for pair in (("handle", "annie"), ("cookie", "c1"))],
        ("e4", "cookie", "null"),
    ]  # fmt: skip
    common = {"entity_type": "visitor", "source": "web"}
    relation = project.load(
        "long", [common | dict(zip(columns, row, strict=True)) for row in rows]
    )
    return {
        "visitor": {
            "attributes": {"handle": "identifier", "cookie": "identifier"},
            "sources": {"web": {"relation": relation, "layout": "identifiers"}},
            **BY_IDENTIFIERS,
        }
    }


def crowd(project):
    relation = project.load(
        "crowd", f"select range as id, 'u1' as login from range({CROWD})"
    )
    return {
        "crowd": {
            "attributes": {"login": {"type": "identifier", "local_only": True}},
            "sources": {"web": {"relation": relation, "key": "id", "events": True}},
            **BY_IDENTIFIERS,
        }
    }


@pytest.fixture(scope="module")
def built(shared_project):
    entity_types = {}
    for scenario in chains, two_matchers, learned, placeholders, long_table, crowd:
        entity_types |= scenario(shared_project)
    judgement = {
        "entity_type": "judged",
        **{
            "left_source": "main",
            "left_key": "1",
            "right_source": "main",
            "right_key": "2",
        },
        **{"verdict": "same", "relation": "", "reason": "", "author": ""},
    }
    judgements = shared_project.load("judgements", [judgement])
    shared_project.configure(
        {"entity_types": entity_types, "judgements": judgements},
        onefold_key="3",
        onefold_source="main",
        onefold_entity_type="chain",
    )
    shared_project.build("--select", "+tag:onefold_golden", "onefold__rejected_values")
    return shared_project


def members(project, name, columns):
    return project.rows(
        f"select {columns} from onefold__members where entity_type = ? order by record_key",
        name,
    )


def golden(project, name, columns):
    return project.rows(
        f"select {columns} from onefold__golden_records where entity_type = ?", name
    )


def test_a_chain_has_driver_scores_below_the_threshold(built):
    columns = "cluster_size, driver_key, round(driver_score, 9), link_key, round(link_score, 9)"
    assert members(built, "chain", columns) == [
        (4, "1", 1.0, "2", 0.8),
        (4, "1", 0.8, "3", 0.9),
        (4, "1", 0.7, "2", 0.9),
        (4, "1", 0.5, "3", 0.8),
        (1, "5", 1.0, None, None),
    ]


def test_the_driver_score_is_by_the_matcher_of_the_link(built):
    assert members(
        built, "two_matchers", "link_matcher, link_key, round(driver_score, 9)"
    ) == [
        ("alike", "2", 1.0),
        ("shared", "3", 0.0),
        ("shared", "2", 0.0),
        ("alike", "2", 0.8),
    ]


def test_equal_records_have_one_driver_score_though_only_one_pair_was_kept(built):
    kept = built.rows(
        """
        select score from onefold__scores
        inner join onefold__crosswalk as driver on driver.record_id in (left_id, right_id)
        where driver.entity_type = 'learned' and driver.record_key = '1'
        """
    )
    assert len(kept) == 1
    found = [score for (score,) in members(built, "learned", "driver_score")]
    assert found == pytest.approx([1, *kept[0] * 3], abs=1e-12)


def test_a_record_that_only_a_judgement_holds_has_no_link(built):
    assert members(built, "judged", "cluster_size, link_key, driver_score") == [
        (2, None, 1),
        (2, None, None),
    ]


def test_placeholders_are_never_golden_and_null_is_a_surname(built):
    assert golden(built, "placeholders", "code, phone, born, surname") == [
        ("k7", None, None, "Null")
    ]


def test_a_long_table_gives_arrays_without_their_rejected_elements(built):
    assert golden(built, "visitor", "handle, cookie") == [(["ann_1"], ["c1"])]
    assert built.rows(
        "select value, record_key from onefold__golden_values where attribute = 'handle'"
    ) == [('["ann_1"]', "e1")]


def test_an_event_with_no_identifier_is_a_member_of_nothing(built):
    columns = "entity_id, cluster_size, driver_key, driver_score, link_key, is_survivor"
    assert members(built, "visitor", columns)[-1] == (*[None] * 5, False)


def test_every_record_of_a_very_large_entity_has_a_link_and_a_driver_score(built):
    assert built.rows(
        """
        select count(link_key), sum(driver_score), count(*) filter (is_survivor)
        from onefold__members where entity_type = 'crowd'
        """
    ) == [(CROWD, CROWD, 1)]


def test_members_are_the_crosswalk_and_golden_records_the_live_entities(built):
    def same(ours, theirs):
        return built.rows(f"{ours} order by all") == built.rows(
            f"{theirs} order by all"
        )

    columns = "entity_type, source_name, record_key, record_id, entity_id"
    assert same(f"select {columns} from onefold__members", "from onefold__crosswalk")
    assert same(
        "select entity_id from onefold__golden_records",
        "select distinct entity_id from onefold__crosswalk where entity_id is not null",
    )


def show(project, analysis):
    run = project.dbt("--quiet", "show", "--select", analysis, "--output", "json")
    return json.loads(run.output)["show"]


def test_the_largest_entities_come_first(built):
    rows = show(built, "onefold__largest_entities")
    assert [(row["driver"], row["record_count"]) for row in rows[:2]] == [
        ("web 0", CROWD),
        ("main 1", 6),
    ]


def test_a_key_leads_to_the_other_records_of_its_entity(built):
    rows = show(built, "onefold__key_lookup")
    assert [row["record_key"] for row in rows] == ["1", "2", "3", "4"]


def test_the_summary_shows_a_golden_record_without_local_values(built):
    printed = built.dbt("run-operation", "onefold.summary").output
    assert 'One chain, from 4 records: name "aaaaaaaaaa" (main).' in printed
    assert '"u1"' not in printed
