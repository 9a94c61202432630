import pytest

from integration_tests.package.scenarios import composite, exact, field
from integration_tests.package.stored import compared
from testbed.project import REPOSITORY

ATTRIBUTES = {"name": "person_name", "email": "email", "postcode": "postcode"}
FEW = """
    from (values
        (1, 'Smith', 'a@x.org', '1000', 't'), (2, 'Smyth', null, '2000', 't'),
        (3, 'Jones', 'a@x.org', '1000', 't'), (4, 'Smith', 'a@x.org', '1000', 'u')
    ) as rows(id, name, email, postcode, tenant)
"""


@pytest.fixture(scope="module")
def built(shared_project):
    def seed(name, key, **source):
        path = REPOSITORY / "seeds" / f"onefold_demo_{name}.csv"
        rows = f"from read_csv('{path}', all_varchar = true)"
        return {"relation": shared_project.load(name, rows), "key": key, **source}

    matchers = {
        "auto": "learned",
        "ids": "identifiers",
        "alike": composite(
            exact("postcode"), "name", field("email", weight=3, on_missing="skip")
        ),
    }
    people = {
        "crm": seed(
            "crm",
            "contact_id",
            columns={"name": "concat_ws(' ', first_name, last_name)"},
        ),
        "shop": seed(
            "shop",
            "customer_id",
            columns={"name": "concat_ws(' ', given_name, surname)", "postcode": "zip"},
            duplicate_free=True,
        ),
    }
    few = {"relation": shared_project.load("few", FEW), "key": "id"}
    entity_types = {
        "person": {"attributes": ATTRIBUTES, "sources": people, "matchers": matchers},
        "few": {
            "attributes": ATTRIBUTES | {"tenant": "category"},
            "group_key": "tenant",
            "sources": {"a": few, "b": few},
            "matchers": matchers | {"auto": {"kind": "learned", "sources": ["a"]}},
        },
    }
    shared_project.configure({"entity_types": entity_types})
    run = shared_project.dbt(
        "run",
        "-s",
        "+onefold__clusters",
        "+onefold__evidence",
        "+stg_onefold__external_scores",
    )
    assert run.succeeded, run.output
    return shared_project


def compare_few(project, matcher, *names):
    ids = dict(
        project.rows(
            """
            select source_name || record_key, record_id from onefold__observations
            where entity_type = 'few'
            """
        )
    )
    ends = (ids.get(name, "0" * 32) for name in names)
    return compared(project, [("few", matcher, *ends)])[0]


def test_emitted_pairs_score_as_they_were_stored_either_way_round(built):
    stored = built.rows(
        """
        select entity_type, matcher, right_id, left_id, score, weight_bits, decision
        from main_onefold.int_onefold__scores order by left_id
        """
    )
    assert {row[1] for row in stored} == {"auto", "ids", "alike"}
    found = compared(built, [row[:4] for row in stored])
    for row, pair in zip(stored, found, strict=True):
        assert (pair["score"], pair["weight_bits"]) == pytest.approx(row[4:6])
        assert (pair["decision"], pair["obstacle"]) == (row[6], None)
        assert pair["is_match"] == (row[6] in (None, "MATCH"))


def test_learned_evidence_equals_the_public_model(built):
    stored = built.rows(
        """
        select entity_type, matcher, left_id, right_id,
            list(struct_pack(attribute, level, bits) order by attribute, level)
        from onefold__evidence group by all
        """
    )
    found = compared(built, [row[:4] for row in stored])
    for row, pair in zip(stored, found, strict=True):
        terms = [(t["attribute"], t["level"], t["bits"]) for t in pair["evidence"]]
        assert terms == [tuple(term.values()) for term in row[4]]


def test_a_pair_in_different_blocks_has_a_score_for_each_field(built):
    pair = compare_few(built, "alike", "a1", "a2")
    assert (pair["score"], pair["obstacle"]) == (0.8, "exact_field")
    assert {
        term["attribute"]: (term["level"], term["score"], term["weight"])
        for term in pair["evidence"]
    } == {
        "postcode": ("different", None, None),
        "name": ("fuzzy", 0.8, 1),
        "email": ("missing", 0, 0),
    }


@pytest.mark.parametrize(
    ("matcher", "other", "score", "obstacle"),
    [
        ("alike", "a3", 0.75, None),
        ("ids", "a2", 0, None),
        ("ids", "a4", 1, "group_key"),
        ("auto", "b1", None, "sources"),
        ("auto", "gone", None, "no_record"),
    ],
)
def test_obstacles_are_named(built, matcher, other, score, obstacle):
    pair = compare_few(built, matcher, "a1", other)
    assert (pair["score"], pair["obstacle"]) == (score, obstacle)


def test_a_pair_that_was_never_kept_is_weighed(built):
    pair = compare_few(built, "auto", "a2", "a3")
    assert (pair["decision"], pair["is_match"]) == ("NO_MATCH", False)
    assert sum(term["bits"] for term in pair["evidence"]) == pytest.approx(
        pair["weight_bits"]
    )
