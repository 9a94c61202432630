"""Limits, regions, added vocabulary and golden groups, in one build."""

import pytest
from click.testing import CliRunner

from integration_tests.package.scenarios import (
    BY_IDENTIFIERS,
    assert_refused,
    entity_type,
    groups,
)
from onefold.cli import main as onefold

ONE = {"type": "identifier", "limit": 1}
USERS = 30
ADDRESS = {
    "owner": "identifier",
    "street": "address",
    "town": "locality",
    "zip": "postcode",
}
ADDRESSES = [
    ("a", "1 Elm Street", None, None),
    ("a", "2 Oak Road", "Leeds", "LS1 4AB"),
    ("a", "300 Quarry Lane", "York", None),
    ("a", None, "York", None),
    ("b", None, "Hull", None),
]
SURVIVORSHIPS = {
    "by_default": ({}, ("2 Oak Road", "Leeds", "LS1 4AB")),
    "led_by_default": ({"default": "last"}, ("300 Quarry Lane", "York", None)),
    "led_by_field": (
        {"fields": {"street": "most_frequent"}},
        ("1 Elm Street", None, None),
    ),
    "town_apart": (
        {"fields": {"town": "most_frequent"}},
        ("2 Oak Road", "York", "LS1 4AB"),
    ),
}


def shared_devices(project, name, kind, limited):
    """Each three users share a device, which also has two anonymous events.

    Each user has a device of their own too, and one device is nobody's.
    """
    accounts = [
        {"id": f"u{n}", "login": f"u{n}", "mail": f"u{n}@x.example"}
        for n in range(USERS)
    ]
    events = [
        {"id": f"{key}{n}", "login": login, "cookie": cookie}
        for n in range(USERS)
        for key, login, cookie in (
            ("shared", f"u{n}", f"d{n // 3}"),
            ("own", f"u{n}", f"own{n}"),
            ("early", None, f"own{n}"),
            ("anonymous", None, f"d{n // 3}"),
        )
    ] + [{"id": "visitor", "cookie": "new"}, {"id": "unlisted", "login": "u99"}]
    attributes = {"cookie": "identifier", "login": "identifier", "mail": "email"}
    attributes[limited] = {"type": attributes[limited], "limit": 1}
    sources = {
        "shop": {
            "relation": project.load("accounts", accounts),
            "attributes": ["login", "mail"],
        },
        "web": {
            "relation": project.load("events", events),
            "attributes": ["login", "cookie"],
            "events": True,
        },
    }
    return {
        name: {
            "attributes": attributes,
            "sources": {key: source | {"key": "id"} for key, source in sources.items()},
            "matchers": {
                "ids": {"kind": "identifiers", "attributes": ["login", "cookie"]}
            },
            "resolvers": {"final": kind},
        }
    }


DEVICES = {
    f"{kind}_by_{limited}": (kind, limited)
    for kind in ("consensus", "components")
    for limited in ("login", "mail")
}


@pytest.fixture(scope="module")
def built(shared_project):
    project, entity_types = shared_project, {}
    for name, (kind, limited) in DEVICES.items():
        entity_types |= shared_devices(project, name, kind, limited)
    for name, (survivorship, _) in SURVIVORSHIPS.items():
        entity_types |= entity_type(
            project,
            name,
            ADDRESS,
            ADDRESSES,
            survivorship=survivorship,
            **BY_IDENTIFIERS,
        )
    entity_types |= entity_type(
        project,
        "arrays",
        {"owner": "identifier", "cards": ONE | {"limit": 2}},
        [
            ("a", ["1", "2"]),
            ("a", ["2"]),
            ("a", ["3", "7"]),
            ("b", ["4", "5", "6"]),
            ("b", ["5"]),
        ],
        matchers={"ids": {"kind": "identifiers", "attributes": "owner"}},
    )
    entity_types |= entity_type(
        project,
        "phones",
        {
            "tel": {"type": "phone", "region": "country", "default_region": "US"},
            "country": "category",
        },
        [
            *(
                ("030 901820", country)
                for country in ("DE", "deu", "Germany", "Deutschland")
            ),
            ("+49 30 901820", "FR"),
            ("030 901820", "Italia"),
            ("020 7946 0123", "UK"),
            ("+442079460123", None),
            ("(415) 555-0123", "Atlantis"),
            ("+1 415 555 0123", "en-GB"),
        ],
        **BY_IDENTIFIERS,
    )
    entity_types |= entity_type(
        project,
        "own_words",
        {
            "firm": {
                "type": "organization_name",
                "abbreviations": {"Kooperativa {{ x }}": "KPV"},
                "legal_forms": ["Sh.p.k."],
            }
        },
        [("KPV Drini Shpk",), ("Kooperativa {{ x }} Drini",)],
    )
    entity_types |= entity_type(
        project,
        "suppliers",
        {"firm": "organization_name", "site": "domain", "street": "address"},
        [
            ("Halvard Packing Co", None, "2 Mill Road"),
            ("Halvard Packing & Crating", None, "2 Mill Rd"),
            ("Ostrel Freight", "ostrel.example", "9a Canal Street"),
            ("Ostrel Freight", "ostrel.example", "9b Canal Street"),
            ("Ostrel Freight", "ostrel.example", None),
        ],
        objective="organization",
    )
    project.configure({"entity_types": entity_types, "shard_size": 100})
    project.build("--exclude", "tag:onefold_evaluation", "resource_type:test")
    return project


@pytest.mark.parametrize("name", DEVICES)
def test_a_limit_keeps_the_users_of_one_device_apart(built, name):
    found = built.groups(name)
    known = {
        frozenset(key for key in group if "anonymous" not in key) for group in found
    }
    users = {
        frozenset(f"{key}{n}" for key in ("u", "shared", "own", "early"))
        for n in range(USERS)
    }
    assert known - {frozenset()} == users | groups("visitor unlisted")
    if name.startswith("consensus"):
        assert users <= found


def test_only_entities_of_anonymous_events_are_marked(built):
    found = built.rows(
        """
        select regexp_replace(min(record_key), '[0-9]+', '') as first_key, is_anonymous
        from onefold__crosswalk inner join onefold__golden_records using (entity_type, entity_id)
        where entity_type = 'consensus_by_login' group by entity_id, is_anonymous
        """
    )
    assert set(found) == {
        ("anonymous", True),
        ("visitor", True),
        ("unlisted", False),
        ("early", False),
    }


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("arrays", "1,2 3 4,5"),
        ("phones", "1,2,3,4,5 6 7,8 9,10"),
        ("own_words", "1,2"),
        ("suppliers", "1,2 3,4,5"),
    ],
)
def test_groups(built, name, expected):
    assert built.groups(name) == groups(expected)


@pytest.mark.parametrize("name", SURVIVORSHIPS)
def test_a_golden_address_is_one_that_a_record_has(built, name):
    found = built.rows(
        "select street, town, zip from onefold__golden_records where entity_type = ? order by owner",
        name,
    )
    assert found == [SURVIVORSHIPS[name][1], (None, "Hull", None)]


def test_explain_names_the_limit(built, monkeypatch):
    monkeypatch.chdir(built.folder)
    arguments = "explain web:shared0 web:shared1 --entity-type consensus_by_login"
    printed = " ".join(CliRunner().invoke(onefold, arguments).output.split())
    assert "have 2 values of login, whose limit is 1" in printed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"region": "contry"}, "unknown attribute 'contry'. Did you mean 'country'?"),
        ({"region": "US", "default_region": "GB"}, "Set region to the attribute"),
    ],
)
def test_a_mistaken_region_is_named(project, options, message):
    attributes = {"tel": {"type": "phone"} | options, "country": "category"}
    settings = entity_type(project, "person", attributes, [("555 0123", "US")])
    project.configure({"entity_types": settings})
    assert_refused(project.dbt("parse"), message)
