import math
from itertools import permutations

import pytest

from integration_tests.package.scenarios import BY_IDENTIFIERS, entity_type, groups

PERSON = {
    "name": "person_name",
    "born": "birth_date",
    "address": "address",
    "city": "locality",
}
MEMBER = {
    "name": "person_name",
    "born": "birth_date",
    "address": "address",
    "phone": "phone",
    "number": {"type": "identifier", "unique": True},
}
VISIT = {"user_id": {"type": "identifier", "unique": True}, "device": "identifier"}
ANN = ("Ann Verne", "1980-05-17", "4 Mill Lane", "Oslo")
STRANGERS = [
    (
        name,
        f"19{50 + 5 * number}-0{number + 1}-1{number}",
        f"{7 * number + 2} {street}",
        "Oslo",
    )
    for number, (name, street) in enumerate(
        [
            *(
                ("Ivo Brandt", "Elm St"),
                ("Mira Kovac", "Dock Road"),
                ("Li Wen", "Birch Ave"),
            ),
            *(
                ("Omar Said", "High St"),
                ("Tess Lund", "Quay Row"),
                ("Raj Patel", "Park Way"),
            ),
            *(("Una Doyle", "Fort Lane"), ("Gus Weber", "Kiln Close")),
        ]
    )
]
ODELS = [
    ("Bram Odel Sr", "1958-02-21", "9 Kiln Close", "Oslo"),
    ("Bram Odel Jr", "1987-10-30", "9 Kiln Close", "Oslo"),
    ("Bram Odel", None, "9 Kiln Close", "Oslo"),
]
VISITS = [("u1", "d1"), ("u2", "d1"), (None, "d1"), ("u1", "d2")]
EVENTS = {"source": {"events": True}}
BY_CONSENSUS = {"matchers": BY_IDENTIFIERS["matchers"]}

# Each scenario has attributes, rows, the groups to expect, and any other settings.
SCENARIOS = {
    "no_rows": (PERSON, [ANN], "", {"source": {"filter": "false"}}),
    "one_row": (PERSON, [ANN], "1", {}),
    "strangers": (PERSON, STRANGERS, "1 2 3 4 5 6 7 8", {}),
    "colleagues": (
        {"name": "person_name", "employer": "organization_name", "site": "domain"},
        [(name, "Halvard Packaging", "halvard.example") for name, *_ in STRANGERS[:3]],
        "1 2 3",
        {},
    ),
    "identical": (PERSON, [ANN] * 3, "1,2,3", {}),
    "empty_rows": (
        PERSON,
        [(None,) * 4] * 2 + [(None, None, None, "Oslo")] * 2,
        "1 2 3 4",
        {},
    ),
    "household": (
        PERSON,
        [
            ANN,
            ("Piet Verne", "1977-11-02", *ANN[2:]),
            ("Annie Verne", None, "4 Mill Ln", "Oslo"),
        ],
        "1,3 2",
        {},
    ),
    "norvik": (
        {"company": "organization_name"},
        [("Norvik",), ("Norvik Marine",), ("Norvik Dental",), ("NORVIK MARINE Ltd.",)],
        "1 2,4 3",
        {},
    ),
    "twins": (
        MEMBER,
        [
            (f"{name} Renn", "1990-03-14", "2 Elm St", "415 555 0142", name)
            for name in ("Marlo", "Marla")
        ],
        "1 2",
        {},
    ),
    "one_key": (
        MEMBER,
        [
            ("Marlo Renn", "1990-03-14", "2 Elm St", "415 555 0142", "7"),
            ("Ivo Brandt", "1961-08-30", "8 Dock Road", "212 555 0199", "7"),
        ],
        "1,2",
        {},
    ),
    "generations": (PERSON, ODELS[:2], "1 2", {}),
    **{
        f"odels_{number}": (PERSON, order, "1 2 3", {})
        for number, order in enumerate(permutations(ODELS))
    },
    "visits": (VISIT, VISITS, "1,4 2 3", EVENTS),
    "visits_by_identifiers": (VISIT, VISITS, "1,4 2 3", EVENTS | BY_CONSENSUS),
    "family_email": (
        {**PERSON, "email": "email"},
        [
            (*ANN, "home@x.example"),
            ("Piet Verne", "1977-11-02", *ANN[2:], "home@x.example"),
        ],
        "1 2",
        {"matchers": {"shared": "identifiers", "auto": "learned"}},
    ),
    "devices": (
        VISIT,
        [("u1", "d1"), ("u1", "d2"), ("u1", "d3"), (None, "d1")],
        "1,2,3,4",
        EVENTS,
    ),
    "duplicate_free": (PERSON, [ANN] * 2, "1 2", {"source": {"duplicate_free": True}}),
    "tenants": (
        {**PERSON, "tenant": "category"},
        [(*ANN, tenant) for tenant in ("a", "a", "b", None, None)],
        "1,2 3 4 5",
        {"group_key": "tenant"},
    ),
    "scripts": (
        {"name": "person_name", "born": "birth_date"},
        [
            (name, "1975-06-20")
            for name in ("Иван Петров", "Ivan Petrov", "李明", "李明", "黎明")
        ],
        "1,2 3,4 5",
        {},
    ),
    "arrays": (
        {"name": "person_name", "emails": "email"},
        [
            ("Ann Verne", ["a@x.example", "b@x.example"]),
            ("A Verne", ["c@x.example", "B@x.example"]),
            ("Al Verne", ["d@y.example"]),
        ],
        "1,2 3",
        {},
    ),
    "certain": (
        {f"code_{number}": "identifier" for number in range(8)},
        [list("abcdefgh"), list("abcdefgh"), [*"abcdefg", None]],
        "1,2,3",
        {},
    ),
}


@pytest.fixture(scope="module")
def built(shared_project):
    entity_types = {}
    for name, (attributes, rows, _, settings) in SCENARIOS.items():
        entity_types |= entity_type(shared_project, name, attributes, rows, **settings)
    shared_project.configure({"entity_types": entity_types})
    shared_project.first_run = shared_project.build()
    return shared_project


@pytest.mark.parametrize("name", SCENARIOS)
def test_groups(built, name):
    assert built.groups(name) == groups(SCENARIOS[name][2])


def test_small_data_has_finite_prior_weights_and_says_so(built):
    weights = built.rows("select bits, basis from onefold__weights")
    assert all(math.isfinite(bits) for bits, _ in weights)
    assert {basis for _, basis in weights} == {"prior"}
    assert "'strangers' has fewer than 100 distinct records" in built.first_run.output


@pytest.mark.parametrize(
    ("name", "pairs"), [("norvik", 3), ("household", 1), ("generations", 1)]
)
def test_related_entities_are_listed(built, name, pairs):
    query = "select status from onefold__relationships where entity_type = ?"
    assert built.rows(query, name) == [("possible",)] * pairs


def test_a_level_that_signals_a_relationship_gives_no_bits(built):
    query = "select max(bits) from onefold__evidence where level = 'qualifier_differs'"
    assert built.rows(query) == [(0,)]


def test_a_record_that_fits_two_conflicting_entities_opens_reviews(built):
    query = """
        select count(*)
        from onefold__reviews where entity_type = 'odels_0' and '3' in (left_key, right_key)
    """
    assert built.rows(query) == [(2,)]
    query = "select bool_and(is_provisional) from onefold__clusters where entity_type = 'odels_0'"
    assert built.rows(query) == [(True,)]


def test_strong_evidence_both_ways_requires_review(built):
    query = "select decision from onefold__scores where entity_type = 'twins'"
    assert built.rows(query) == [("REQUIRES_REVIEW",)]


def test_pairs_whose_scores_round_to_one_still_order(built):
    query = "select score, weight_bits from onefold__scores where entity_type = 'certain' order by 2"
    (score, weaker), (other_score, stronger) = built.rows(query)
    assert score == other_score == 1
    assert 55 < weaker < stronger - 10


def test_evidence_adds_up_to_each_weight(built):
    sums = built.rows(
        """
        select any_value(weight_bits), sum(bits)
        from onefold__scores join onefold__evidence using (matcher, left_id, right_id)
        group by left_id, right_id
        """
    )
    assert (
        len(sums) == built.rows("select count(weight_bits) from onefold__scores")[0][0]
    )
    assert [total for _, total in sums] == pytest.approx([weight for weight, _ in sums])


def test_evidence_names_levels_and_directions(built):
    query = """
        select attribute, level, direction from onefold__evidence
        where entity_type in ('household', 'generations') and attribute in ('name', 'born')
    """
    assert {
        ("name", "nickname", "supports"),
        ("born", "missing", "neutral"),
        ("born", "age_differs", "contradicts"),
    } <= set(built.rows(query))


def test_numbered_names_stay_apart(project):
    guests = [(f"Guest {number}", f"guest{number}@x.example") for number in range(300)]
    stores = [(f"Store {number}",) for number in range(300)]
    project.configure(
        {
            "entity_types": entity_type(
                project, "guest", {"name": "person_name", "email": "email"}, guests
            )
            | entity_type(project, "store", {"store": "organization_name"}, stores)
        }
    )
    project.build()
    assert len(project.groups("guest")) == len(project.groups("store")) == 300


def test_a_pair_is_found_inside_a_huge_block_which_is_reported(project):
    relation = project.load(
        "people",
        """
        select
            range as id,
            'AB1 2CD' as postcode,
            md5(greatest(range, 1)::varchar)[:12] || '@x.example' as email,
            translate(md5('n' || greatest(range, 1))[:14], '0123456789', 'ghijklmnop')
                .regexp_replace('^.{7}', '\\0 ') as name,
            if(range = 0, 'Oslo', null) as city
        from range(50000)
        """,
    )
    attributes = {
        "name": "person_name",
        "email": "email",
        "postcode": "postcode",
        "city": "locality",
    }
    person = {
        "attributes": attributes,
        "sources": {"main": {"relation": relation, "key": "id"}},
    }
    project.configure({"entity_types": {"person": person}})
    project.build()

    assert {group for group in project.groups("person") if len(group) > 1} == groups(
        "0,1"
    )
    ((capped, size),) = project.rows(
        "select capped_block_count, largest_block_size from onefold__blocking where blocking_key = 'postcode'"
    )
    assert (capped, size) == (1, 50_000)
    assert (
        project.rows("select sum(new_pair_count) from onefold__blocking")[0][0]
        < 25 * 50_000
    )
