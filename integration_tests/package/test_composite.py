from datetime import UTC, datetime
from itertools import permutations

import pytest

from integration_tests.package.scenarios import (
    assert_refused,
    composite,
    entity_type,
    exact,
    field,
    groups,
    matched_by,
)

NAME = {"name": "text"}
THREE = {"a": "text", "b": "text", "c": "text"}
WEIGHTS = [field("a", weight=0.1), field("b", weight=0.7), field("c", weight=0.2)]


def names(*values):
    return [(value,) for value in values]


# Each scenario has attributes, rows, a matcher and the groups to expect.
SCENARIOS = {
    **{
        f"on_threshold_{number}": (
            THREE,
            [("x", "y", "z"), ("x", "y", "q")],
            composite(*order, threshold=0.8),
            "1,2",
        )
        for number, order in enumerate(permutations(WEIGHTS))
    },
    "three_times_seven_tenths": (
        THREE,
        [("abcdefghij",) * 3, ("abcdefgxyz",) * 3],
        composite("a", "b", "c", threshold=0.7),
        "1,2",
    ),
    "homophones": (
        NAME,
        names(
            "4471",
            "9902",
            "李明",
            "王芳",
            "Depot 12",
            "Depot 97",
            "Catherine",
            "Katherine",
        ),
        composite(field("name", pair_homophones=True), threshold=1),
        "1 2 3 4 5 6 7,8",
    ),
    "smiths": (
        NAME,
        names("SMITH", "SMYTH", "SMYTHE", "SMITT", "SMITS", "SMITH"),
        composite("name", threshold=0.825),
        "1,6 2,3 4 5",
    ),
    "default_threshold": (
        NAME,
        names("ACME Boxing", "Frank's Flowers", "ACME Boxes"),
        composite("name"),
        "1,3 2",
    ),
    "unicode": (
        NAME,
        names("Straße  Nº1", "STRASSE No1", "Zoe\u0308", "zoë", "zoe"),
        composite("name", threshold=1),
        "1,2 3,4 5",
    ),
    "substrings": (
        NAME,
        names("Norvik", "The Norvik Group", "Norwik"),
        composite(field("name", pair_substrings=True), threshold=1),
        "1,2 3",
    ),
    "term_frequency": (
        NAME,
        names(
            "Oak Holdings",
            "Oak",
            "Elm Holdings",
            "Fir Holdings",
            "Yew Holdings",
            "Ash Holdings",
        ),
        composite(field("name", consider_term_frequency=True), threshold=0.75),
        "1,2 3 4 5 6",
    ),
    "blocks": (
        {"country": "category", **NAME},
        [("DE", "Ann"), ("de ", "Ann"), ("FR", "Ann"), (None, "Ann"), (None, "Ann")],
        composite(exact("country"), "name"),
        "1,2 3 4 5",
    ),
    "missing_counts": (
        THREE,
        [("x", "y", None), ("x", "y", "z")],
        composite("a", "b", "c"),
        "1 2",
    ),
    "missing_skipped": (
        THREE,
        [("x", "y", None), ("x", "y", "z")],
        composite("a", "b", field("c", on_missing="skip")),
        "1,2",
    ),
    "zero_weight": (
        THREE,
        [("x", "y", "p"), ("x", "y", "q")],
        composite("a", "b", field("c", weight=0), threshold=1),
        "1,2",
    ),
    "arrays": (
        {"aliases": "text"},
        names(["Bob", "Robert"], ["Roberto", None], [], ["Ann"]),
        composite("aliases"),
        "1,2 3 4",
    ),
    "absolute": (
        {"price": "number"},
        names(1.0, 1.1, 1.21),
        composite(field("price", offset=0.1)),
        "1,2 3",
    ),
    "relative": (
        {"amount": "number"},
        names("90", "$100.00", "112"),
        composite(field("amount", match_type="relative", offset=0.1)),
        "1,2 3",
    ),
    "seconds": (
        {"seen": "datetime"},
        names(
            "2024-03-01T12:00:00+01:00", "2024-03-01 11:01:00", "2024-03-01 11:02:01"
        ),
        composite(field("seen", offset_seconds=60)),
        "1,2 3",
    ),
    "weeks": (
        {"sent": "datetime"},
        names(
            *(
                datetime(2024, 3, day, hour, tzinfo=UTC)
                for day, hour in [(3, 23), (4, 0), (10, 23), (11, 0)]
            )
        ),
        composite(field("sent", match_type="granularity", granularity="Week")),
        "1 2,3 4",
    ),
}


@pytest.fixture(scope="module")
def built(shared_project):
    entity_types = {}
    for name, (attributes, rows, matcher, _) in SCENARIOS.items():
        entity_types |= entity_type(
            shared_project, name, attributes, rows, **matched_by(matcher)
        )
    shared_project.configure({"entity_types": entity_types})
    shared_project.build(TZ="Pacific/Auckland")
    return shared_project


@pytest.mark.parametrize("name", SCENARIOS)
def test_groups(built, name):
    assert built.groups(name) == groups(SCENARIOS[name][-1])


def test_scores_are_published(built):
    scores = built.rows(
        "select round(score, 4) from onefold__scores where entity_type = 'smiths' order by 1"
    )
    assert scores == [(0.8333,), (1.0,)]


def test_a_field_missing_everywhere_is_named(project):
    people = entity_type(
        project,
        "person",
        {**NAME, "street": "address"},
        [("Ann", None)] * 2,
        **matched_by(composite("name", "street")),
    )
    project.configure({"entity_types": people})
    assert_refused(
        project.dbt("build"),
        "no record has a value for street",
        "unreachable",
        "on_missing: skip",
    )


def test_a_block_past_the_limit_is_refused_with_its_key(project):
    rows = [("Oslo", f"name {number}") for number in range(30)]
    matcher = composite(exact("city"), "name", max_block_pairs=100)
    people = entity_type(
        project, "person", {"city": "locality", **NAME}, rows, **matched_by(matcher)
    )
    project.configure({"entity_types": people})
    assert_refused(
        project.dbt("build"), "[city = 'oslo'] has 30 records", "max_block_pairs"
    )


def test_raising_the_resolvers_threshold_needs_no_rescoring(project):
    people = entity_type(
        project,
        "person",
        NAME,
        names("Smith", "Smyth", "Smythe"),
        **matched_by(composite("name")),
    )
    project.configure({"entity_types": people})
    project.build()
    assert project.groups("person") == groups("1,2,3")

    people["person"]["resolvers"] = {
        "final": {"kind": "components", "matchers": {"only": 0.82}}
    }
    project.configure({"entity_types": people})
    run = project.build("--select", "tag:onefold_clustering+")
    assert "int_onefold__matching" not in run.statuses
    assert project.groups("person") == groups("1 2,3")
