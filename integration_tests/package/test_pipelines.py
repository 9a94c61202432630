from copy import deepcopy

import pytest

from integration_tests.package.scenarios import assert_refused, composite, exact, groups
from integration_tests.package.stored import compared
from testbed.project import REPOSITORY

ATTRIBUTES = {
    "name": "person_name",
    "email": "email",
    "phone": "phone",
    "city": "locality",
    "number": {"type": "identifier", "unique": True},
}
# No record of a has all that b1 has, but the cluster of a1 and a2 does.
ROWS = {
    "a1": {"name": "Ann Verne", "email": "ann@x.org", "city": "Oslo"},
    "a2": {"email": "ann@x.org", "phone": "+4722334455", "city": "Bergen"},
    "a3": {"name": "Ivo Brandt", "email": "ivo@x.org", "city": "Oslo", "number": "7"},
    "a4": {"email": "ivo@x.org", "phone": "+4722998877"},
    "b1": {"name": "Ann Vernes", "phone": "+4722334455", "city": "Bergen"},
    "b2": {"name": "Ivo Brandt", "phone": "+4722998877", "city": "Oslo", "number": "8"},
    "b3": {"name": "Mira Kovac", "email": "mira@x.org", "city": "Oslo"},
    "b4": {"name": "Mira Kovac", "email": "mira@x.org"},
    "c1": {"name": "Ann Vernes", "email": "ann@x.org", "city": "Oslo"},
}
PAIR_COLUMNS = "left_source", "left_key", "right_source", "right_key"
LINK = {"left": "a", "right": "b", "through": "a_clean"}
DEDUPED = {
    "matchers": {
        "a_dupes": {"kind": "identifiers", "attributes": "email", "sources": "a"},
        "link": composite(exact("city"), "name", "phone", threshold=0.9, **LINK),
    },
    "resolvers": {"a_clean": {"matchers": ["a_dupes"]}, "final": {"matchers": "link"}},
}
NOBODY = {"relation": "source('raw', 'people')", "key": "id", "filter": "false"}
GIVEN = [
    ("b1", "a2", 0.6),
    ("a2", "b1", 0.9),
    ("a2", "b1", 0.9),
    ("a1", "a2", 0.8),
    ("a3", "b3", 0.2),
    ("b3", "b4", 0.5),
    ("b3", "b3", 1.0),
    ("a4", "b9", 1.0),
]


def deduped(**matchers):
    return DEDUPED | {"matchers": DEDUPED["matchers"] | matchers}


def external(**options):
    return {"kind": "external", "relation": "source('raw', 'given')", **options}


def by_external(**options):
    return {"matchers": {"theirs": external(**options)}}


# Each has its settings, and its entities of several records.
SCENARIOS = {
    "staged": (DEDUPED, "a1,a2,b1 a3,a4"),
    "unstaged": (
        {
            "matchers": deduped(link=DEDUPED["matchers"]["link"] | {"through": None})[
                "matchers"
            ]
        },
        "a1,a2 a3,a4",
    ),
    "judged_apart": (DEDUPED, "a1,a2 a3,a4"),
    "judged_upstream": (DEDUPED, "a3,a4"),
    "judged_same": (DEDUPED, "a1,a2,b1 a3,a4,b2"),
    "by_identifier": (deduped(link={"kind": "identifiers", **LINK}), "a1,a2,b1 a3,a4"),
    "by_learning": (deduped(link={"kind": "learned", **LINK}), "a1,a2,b1 a3,a4"),
    "by_theirs": (deduped(link=external(**LINK)), "a1,a2,b1 a3,a4"),
    "deep": (
        {
            "matchers": DEDUPED["matchers"]
            | {"last": composite("name", "email", threshold=1, through="linked")},
            "resolvers": {
                "final": {"matchers": {"last": None}},
                "linked": {"kind": "components", "matchers": {"link": 0.95}},
                "a_clean": DEDUPED["resolvers"]["a_clean"],
            },
        },
        "a1,a2,b1,c1 a3,a4 b3,b4",
    ),
    "no_rows": (
        deduped(link={"kind": "learned", **LINK}, other=DEDUPED["matchers"]["link"])
        | {"sources": dict.fromkeys("ab", NOBODY)}
        | {"resolvers": DEDUPED["resolvers"] | {"trial": {"matchers": "other"}}},
        "",
    ),
    "theirs": (by_external(), "a1,a2,b1 b3,b4"),
    "theirs_strict": (by_external(threshold=0.85), "a2,b1"),
    "theirs_in_b": (
        by_external(sources="b") | {"distinction_field": "number"},
        "b3,b4",
    ),
    "theirs_by_city": (by_external() | {"group_key": "city"}, "a2,b1"),
}
JUDGEMENTS = [
    ("judged_apart", "a1", "b1", "different"),
    ("judged_upstream", "a1", "a2", "different"),
    ("judged_same", "a3", "b2", "same"),
]
TRUTH = {"a1": 1, "a2": 1, "b1": 1, "a3": 2, "a4": 2}


def pair(left, right):
    return dict(zip(PAIR_COLUMNS, (left[0], left, right[0], right), strict=True))


def load_given(project, rows):
    project.load("given", [pair(*ends) | {"score": score} for *ends, score in rows])


def demo_people(project):
    """A learned deduper, and a learned linker after it, on enough records to fit."""

    def source(name, key, /, **columns):
        path = REPOSITORY / "seeds" / f"onefold_demo_{name}.csv"
        relation = project.load(name, f"from read_csv('{path}', all_varchar = true)")
        return {"relation": relation, "key": key, "columns": columns}

    return {
        "attributes": {"name": "person_name", "email": "email", "born": "birth_date"},
        "sources": {
            "crm": source(
                "crm",
                "contact_id",
                name="concat_ws(' ', first_name, last_name)",
                born="birth_date",
            ),
            "shop": source(
                "shop",
                "customer_id",
                name="concat_ws(' ', given_name, surname)",
                born="born_on",
            ),
        },
        "matchers": {
            "link": {"kind": "learned", "through": "crm_clean"},
            "dupes": {"kind": "learned", "sources": "crm"},
        },
        "resolvers": {
            "crm_clean": {"matchers": {"dupes": 0.9}},
            "final": {"matchers": "link"},
        },
    }


@pytest.fixture(scope="module")
def settings(shared_project):
    project = shared_project
    people = project.load("people", [{"id": key, **row} for key, row in ROWS.items()])
    sources = {
        name: {"relation": people, "key": "id", "filter": f"id like '{name}%'"}
        for name in "abc"
    }
    load_given(project, GIVEN)
    judgements = [
        {"entity_type": name, **pair(left, right), "verdict": verdict}
        | dict.fromkeys(["relation", "reason", "author"], "")
        for name, left, right, verdict in JUDGEMENTS
    ]
    labels = [
        {"entity_type": "staged", "source_name": key[0], "record_key": key}
        | {"true_entity": entity}
        for key, entity in TRUTH.items()
    ]
    return {
        "judgements": project.load("judgements", judgements),
        "labels": project.load("labels", labels),
        "edge_quality": {"critical_autofilter": True},
        "entity_types": {
            name: {"attributes": ATTRIBUTES, "sources": sources, **deepcopy(options)}
            for name, (options, _) in SCENARIOS.items()
        }
        | {"person": demo_people(project)},
    }


@pytest.fixture(scope="module")
def first_build(shared_project, settings):
    shared_project.configure(settings)
    return shared_project.build()


@pytest.fixture(scope="module")
def built(shared_project, first_build):
    return shared_project


def merged(project, entity_type):
    return {group for group in project.groups(entity_type) if len(group) > 1}


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(built, name):
    assert merged(built, name) == groups(SCENARIOS[name][1])


def test_learned_stages_keep_upstream_clusters_whole_and_find_the_entities(built):
    cut, joined = built.rows(
        """
        select count(*) filter (where entities > 1), sum(size - 1)
        from (
            select count(distinct entity_id) as entities, count(*) as size
            from onefold__clusters join onefold__crosswalk using (entity_type, record_id)
            where resolver = 'crm_clean' group by cluster_id
        )
        """
    )[0]
    assert cut == 0 < joined
    labels = REPOSITORY / "seeds" / "onefold_demo_labels.csv"
    right, found, true = built.rows(
        f"""
        with records as (
            from onefold__crosswalk join read_csv('{labels}', all_varchar = true)
            using (entity_type, source_name, record_key)
        )
        select
            count_if(a.entity_id = b.entity_id and a.true_entity = b.true_entity),
            count_if(a.entity_id = b.entity_id),
            count_if(a.true_entity = b.true_entity)
        from records as a join records as b on a.record_id < b.record_id
        """
    )[0]
    assert right / found > 0.9
    assert right / true > 0.8


def test_every_pair_compares_as_it_was_scored(built):
    stored = built.rows(
        "select entity_type, matcher, left_id, right_id, score from onefold__scores"
    )
    found = compared(built, [row[:4] for row in stored])
    assert [each["score"] for each in found] == pytest.approx([r[4] for r in stored])
    assert {each["obstacle"] for each in found} == {None}


@pytest.mark.parametrize(
    ("entity_type", "matcher", "left", "right", "score", "obstacle"),
    [
        ("staged", "link", "a1", "b1", 0.95, None),
        ("staged", "link", "a2", "b1", 0.95, None),
        ("staged", "link", "a1", "a2", 1, "same_cluster"),
        ("theirs", "theirs", "b3", "a3", 0.2, None),
        ("theirs", "theirs", "a1", "b3", None, None),
    ],
)
def test_pairs_that_were_not_emitted_compare(
    built, entity_type, matcher, left, right, score, obstacle
):
    query = "select record_key, record_id from onefold__crosswalk where entity_type = ?"
    ids = dict(built.rows(query, entity_type))
    (found,) = compared(built, [(entity_type, matcher, ids[left], ids[right])])
    assert (found["score"], found["obstacle"]) == (score, obstacle)


def test_an_external_pair_counts_once_with_its_highest_score(built):
    query = "select score from onefold__scores where entity_type = 'theirs' order by 1"
    assert built.rows(query) == [(0.5,), (0.8,), (0.9,)]


def test_external_pairs_of_missing_records_are_reported(first_build):
    assert (
        "of 'theirs' has 1 pair(s), such as (a, a4, b, b9, 1.0)" in first_build.output
    )


def test_the_ledger_cites_upstream_matchers(built):
    cited = built.rows(
        """
        select count(*) from onefold__ledger
        where entity_type = 'staged' and link_matcher = 'a_dupes'
        """
    )
    assert cited != [(0,)]


def test_the_evaluation_has_the_resolvers_side_by_side(built):
    assert built.rows(
        """
        select resolver, threshold, pairwise_precision, pairwise_recall
        from onefold__evaluation
        where truth = 'labels' and coalesce(threshold, 0.99) = 0.99
        order by all
        """
    ) == [("a_clean", None, 1, 0.5), ("final", 0.99, 1, 0.5), ("final", None, 1, 1)]


def test_only_the_final_resolver_changes_without_rescoring(built, settings):
    changed = deepcopy(settings)
    resolvers = changed["entity_types"]["staged"]["resolvers"]
    resolvers["final"] = {"matchers": {"link": 0.99}}
    built.configure(changed)
    run = built.build("--select", "tag:onefold_clustering+")
    assert "int_onefold__matching" not in run.statuses
    assert merged(built, "staged") == groups("a1,a2 a3,a4")

    resolvers["a_clean"]["kind"] = "components"
    built.configure(changed)
    run = built.dbt("run", "--select", "tag:onefold_clustering+")
    assert_refused(run, "was built with other settings")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("a1", "a2", 80.0)], "whose score is not a number from 0 to 1"),
        ([("a1", "a2", 0.5), ("a1", "b1", None)], "(a, a1, b, b1, null), whose score"),
        ([("a1", "x1", 1.0)], "must each be one of: a, b, c"),
        ([("a01", "a02", 1.0)], "none names two records that exist"),
    ],
)
def test_unreadable_external_pairs_are_refused(built, rows, message):
    load_given(built, rows)
    run = built.dbt("run", "--select", "stg_onefold__external_scores")
    assert_refused(run, message)
