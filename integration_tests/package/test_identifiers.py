import random

import pytest

from integration_tests.package.scenarios import (
    BY_IDENTIFIERS,
    composite,
    entity_type,
    exact,
    groups,
)

EMAIL = {"email": "email"}
COOKIES = {"user_id": "identifier", "cookie": "identifier"}


def sharing(email, count):
    return [(email,)] * count


def long_table(project, name, attributes, events):
    """Events are (source, {identifier type: value})."""
    rows = [
        {
            "edge_id": edge_id,
            "entity_type": kind,
            "identifier_type": identifier,
            "identifier_value": value,
            "source": source,
        }
        for edge_id, (source, identifiers) in enumerate(events, start=1)
        for identifier, value in identifiers.items()
        for kind in (name, "something_else")
    ]
    source = {"relation": project.load(name, rows), "layout": "identifiers"}
    return {
        name: {"attributes": attributes, "sources": {"nexus": source}, **BY_IDENTIFIERS}
    }


def distribution(project, name, value):
    (row,) = project.rows(
        """
        select unique_connections, connected_types, source_distribution, severity
        from edge_distributions where entity_type_a = ? and identifier_value_a = ?
        """,
        name,
        value,
    )
    return row


@pytest.fixture(scope="module")
def built(shared_project):
    project = shared_project
    chain = [(f"link{(n + 1) // 2}", f"link{n // 2}") for n in range(200)]
    random.Random(0).shuffle(chain)
    many_types = {f"id_{number:02}": "identifier" for number in range(30)}
    roomy = {"error_threshold": 40, "critical_threshold": 40}
    linked = {
        side: {
            "relation": project.load(
                f"linked_{side}", [{"id": key, "email": email} for key, email in rows]
            ),
            "key": "id",
        }
        for side, rows in {
            "a": [
                (1, "x@x.example"),
                (2, "x@x.example"),
                (3, "y@x.example"),
                (4, "y@x.example"),
            ],
            "b": [(5, "x@x.example")],
        }.items()
    }
    entity_types = {
        **entity_type(project, "chain", COOKIES, chain, **BY_IDENTIFIERS),
        **long_table(
            project,
            "two_sources",
            COOKIES,
            [
                (source, {"user_id": "u", "cookie": f"c{n}"})
                for source in ("web", "app")
                for n in range(12)
            ]
            + [
                ("zap", {"user_id": "u", "cookie": "c0", "shoe_size": "44"}),
                ("web", {"shoe_size": "38"}),
            ],
        ),
        **entity_type(
            project,
            "many_types",
            {"email": {"type": "email", "edge_quality": roomy}}
            | {
                name: {"type": "identifier", "edge_quality": roomy}
                for name in many_types
            },
            [("a@x.example", *["1"] * 30)],
            source={"events": True},
            **BY_IDENTIFIERS,
        ),
        **entity_type(
            project,
            "page_views",
            COOKIES,
            [("u", "c")] * 1000 + [(None, None)],
            source={"events": True},
            **BY_IDENTIFIERS,
        ),
        **entity_type(
            project,
            "grades",
            EMAIL,
            [
                row
                for count in (10, 11, 20, 21, 50, 51)
                for row in sharing(f"n{count}@x.example", count)
            ],
            matchers={"none": composite(exact("email"))},
        ),
        **entity_type(
            project,
            "allowed",
            {"email": {"type": "email", "allow": ["Boss@X.example"]}},
            sharing("boss@x.example", 60),
            **BY_IDENTIFIERS,
        ),
        **entity_type(
            project,
            "tenants",
            {**EMAIL, "tenant": "identifier"},
            [("a@x.example", tenant) for tenant in ("t1", "t1", "t2", None, None)]
            + [(None, "t3")] * 60,
            group_key="tenant",
            **BY_IDENTIFIERS,
        ),
        **entity_type(
            project,
            "unique",
            {**EMAIL, "ssn": {"type": "identifier", "unique": True}},
            [("a@x.example", ssn) for ssn in "11223"],
            matchers={"email": {"kind": "identifiers", "attributes": "email"}},
            resolvers={"final": "components"},
        ),
        **entity_type(
            project,
            "duplicate_free",
            EMAIL,
            sharing("a@x.example", 2),
            source={"duplicate_free": True},
            **BY_IDENTIFIERS,
        ),
        "linker": {
            "attributes": EMAIL,
            "sources": linked,
            "matchers": {"link": {"kind": "identifiers", "left": "a", "right": "b"}},
        },
        "deduper": {
            "attributes": EMAIL,
            "sources": linked,
            "matchers": {"dedupe": {"kind": "identifiers", "sources": "a"}},
        },
    }
    project.configure(
        {"entity_types": entity_types},
        nexus={"edge_quality": {"critical_autofilter": True}},
    )
    project.build()
    return project


def test_a_long_chain_is_one_entity_after_one_build(built):
    assert len(built.groups("chain")) == 1


def test_links_seen_in_several_sources_count_once_and_name_each(built):
    assert distribution(built, "two_sources", "u") == (
        12,
        "cookie",
        "app (12), web (12), zap (1)",
        "WARNING",
    )


def test_neighbours_with_one_value_count_by_type(built):
    connections, types, _, _ = distribution(built, "many_types", "a@x.example")
    assert connections == 30
    assert types.startswith("id_00, id_01, ")


def test_unknown_identifier_types_are_rejected(built):
    query = """
        select attribute, value, reason
        from onefold__rejected_values where entity_type = 'two_sources' order by all
    """
    assert built.rows(query) == [
        ("shoe_size", size, "unknown_attribute") for size in ("38", "44")
    ]


def test_events_do_not_make_a_user_promiscuous(built):
    assert distribution(built, "page_views", "u") == (1, "cookie", "main (1)", "OK")
    assert (
        built.rows(
            "select count(*) from onefold__scores where entity_type = 'page_views'"
        )[0][0]
        < 2000
    )


def test_an_event_with_no_identifier_has_no_entity(built):
    query = "select entity_type, record_key from onefold__crosswalk where entity_id is null order by all"
    assert built.rows(query) == [("page_views", "1001"), ("two_sources", "26")]


@pytest.mark.parametrize(
    ("count", "severity"),
    [
        (10, "OK"),
        (11, "WARNING"),
        (20, "WARNING"),
        (21, "ERROR"),
        (50, "ERROR"),
        (51, "CRITICAL"),
    ],
)
def test_severity_starts_strictly_above_each_threshold(built, count, severity):
    assert distribution(built, "grades", f"n{count}@x.example") == (
        count,
        "main_key",
        f"main ({count})",
        severity,
    )


def test_a_filtered_identifier_has_no_edges_and_is_no_evidence(built):
    query = "select distinct identifier_value_a from onefold__identifier_edges where entity_type_a = 'grades'"
    assert {value for (value,) in built.rows(query)} == {
        f"n{count}@x.example" for count in (10, 11, 20, 21, 50)
    }
    assert sorted(map(len, built.groups("grades"))) == [1] * 51 + [10, 11, 20, 21, 50]


def test_an_allowed_identifier_is_neither_filtered_nor_failed(built):
    assert len(built.groups("allowed")) == 1


def test_nothing_joins_across_the_group_key(built):
    assert {group for group in built.groups("tenants") if len(group) > 1} == groups(
        "1,2"
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("unique", "1,2 3,4 5"),
        ("duplicate_free", "1 2"),
        ("linker", "1,2,5 3 4"),
        ("deduper", "1,2 3,4 5"),
    ],
)
def test_groups(built, name, expected):
    assert built.groups(name) == groups(expected)


@pytest.mark.parametrize(
    ("analysis", "expected"),
    [
        ("severity_overview", "CRITICAL"),
        ("worst_identifiers", "n51@x.example"),
        ("problem_sources", "boss@x.example"),
    ],
)
def test_analyses_run(built, analysis, expected):
    run = built.dbt("show", "--select", f"onefold__{analysis}", "--output", "json")
    assert run.succeeded
    assert expected in run.output


def test_the_edge_test_stops_resolution_until_a_filter_covers_the_hub(project):
    people = entity_type(
        project, "person", EMAIL, sharing("a@x.example", 2), **BY_IDENTIFIERS
    )
    project.configure(
        {"entity_types": people, "edge_quality": {"critical_autofilter": True}}
    )
    project.build()

    project.load(
        "person",
        "select range as id, if(range < 21, 'a', 'b') || '@x.example' as email from range(80)",
    )
    run = project.dbt("build", "--store-failures")
    assert run.statuses["test_edge_quality_thresholds"] == "fail"
    assert run.statuses["int_onefold__matching"] == "skipped"
    assert project.groups("person") == groups("1,2")
    failures = """
        select identifier_value_a, unique_connections
        from main_dbt_test__audit.test_edge_quality_thresholds
    """
    assert project.rows(failures) == [("a@x.example", 21)]

    project.build("--vars", "{onefold: {edge_quality: {error_autofilter: true}}}")
    assert len(project.groups("person")) == 80
