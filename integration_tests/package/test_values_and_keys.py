import pytest

from integration_tests.package.scenarios import (
    BY_IDENTIFIERS,
    assert_refused,
    composite,
    entity_type,
    exact,
    field,
    groups,
    matched_by,
)

AWKWARD_VALUES = ['O\'Hara "Q"', "back\\slash", "{{ 1 / 0 }}", "{% raw %}", "';--"]
AWKWARD_NAME = 'it\'s "odd" {{ x }}'
JUNK_IDS = ["undefined", "null", "N/A", "0", "00000000-0000-0000-0000-000000000000"]


def two_sources(project, name, attributes, first, second):
    sources = {
        source: {"relation": project.load(f"{name}_{source}", rows), "key": "id"}
        for source, rows in (("a", first), ("b", second))
    }
    return {name: {"attributes": attributes, "sources": sources, **BY_IDENTIFIERS}}


@pytest.fixture(scope="module")
def built(shared_project):
    project = shared_project
    project.write(
        "models/fleeting.sql",
        """
        {{ config(materialized='ephemeral') }}
        select 1 as id, ['a@x.example', 'b@x.example'] as emails
        union all select 2, ['B@x.example']
        union all select 3, []
        """,
    )
    awkward_rows = [
        {"order": key, "Given Name": value, "source": value, "entity_id": "x"}
        for key, value in enumerate(AWKWARD_VALUES * 2 + ["drop's"] * 2)
    ]
    entity_types = {
        **entity_type(
            project,
            "blank",
            {"email": "email"},
            [(None,), (None,), ("",), ("",), ("\t",), ("\t",)],
            **BY_IDENTIFIERS,
        ),
        **entity_type(
            project,
            "blank_text",
            {"name": "text"},
            [("",), ("",), (None,), (None,), ("Ann",)],
            **matched_by(composite(field("name", on_missing="skip"), threshold=0.1)),
        ),
        **entity_type(
            project,
            "junk",
            {"user_id": "identifier", "phone": "phone", "born": "birth_date"},
            [(junk, "0000000000", "1900-01-01") for junk in JUNK_IDS * 2],
            matchers={"ids": "identifiers", "birthday": composite(exact("born"))},
        ),
        **entity_type(
            project,
            "surname",
            {"surname": "family_name"},
            [("Null",), ("NULL",), ("Na",), ("na",)],
            **matched_by(composite(exact("surname"))),
        ),
        **entity_type(
            project,
            "token",
            {"user_id": "identifier", "device_id": "identifier"},
            [("42", None), (None, "42"), ("aB3", None), ("Ab3", None), (" aB3 ", None)],
            **BY_IDENTIFIERS,
        ),
        **two_sources(
            project,
            "same_key",
            {"email": "email"},
            [{"id": 7, "email": "a@x.example"}],
            [{"id": 7, "email": "b@x.example"}],
        ),
        **two_sources(
            project,
            "mixed_types",
            {"code": "identifier"},
            [{"id": "1", "code": 42.0}],
            [{"id": 2, "code": "42"}],
        ),
        "compound": {
            "attributes": {"email": "email"},
            "sources": {
                "main": {
                    "relation": project.load(
                        "compound",
                        [
                            {"x": x, "y": y, "email": None}
                            for x, y in [
                                ("a-b", "c"),
                                ("a", "b-c"),
                                ("a|b", "c"),
                                ("a", "b|c"),
                                ("a\\", "|c"),
                            ]
                        ],
                    ),
                    "key": ["x", "y"],
                }
            },
        },
        **two_sources(
            project,
            "exact_keys",
            {"email": "email"},
            [{"id": key, "email": None} for key in ("0071", "71")],
            [{"id": key, "email": None} for key in (2**53, 2**53 + 1)],
        ),
        AWKWARD_NAME: {
            "attributes": {
                "Given Name": "given_name",
                AWKWARD_NAME: {"type": "identifier", "exclude": ["drop's"]},
                "other": {"type": "text", "match": False},
            },
            "sources": {
                AWKWARD_NAME: {
                    "relation": project.load("awkward", awkward_rows),
                    "key": "order",
                    "columns": {AWKWARD_NAME: "source", "other": "entity_id"},
                }
            },
            "matchers": {AWKWARD_NAME: "identifiers"},
            "distinction_field": "Given Name",
        },
        "ephemeral": {
            "attributes": {"emails": "email"},
            "sources": {"main": {"relation": "{{ ref('fleeting') }}", "key": "id"}},
            **BY_IDENTIFIERS,
        },
        **entity_type(
            project,
            "late_name",
            {"name": "text"},
            [(None,)] * 5000 + [("Ann",)],
            **matched_by(composite("name")),
        ),
        **entity_type(
            project,
            "no_rows",
            {"name": "text"},
            [("Ann",)],
            source={"filter": "false"},
            **matched_by(composite("name")),
        ),
        **entity_type(
            project,
            "filtered",
            {"email": "email"},
            [("a@x.example",)] * 3,
            source={"filter": "id != 2 -- not this one"},
            **BY_IDENTIFIERS,
        ),
        **entity_type(
            project,
            "excluded",
            {"email": {"type": "email", "exclude": ["INFO@*", "Boss@X.example"]}},
            [("info@x.example",), ("boss@x.example",), ("myinfo@x.example",)] * 2,
            **BY_IDENTIFIERS,
        ),
        **entity_type(
            project,
            "dates",
            {"born": "birth_date"},
            [("03/04/1981",), ("1981-04-03",), ("1981-03-04",)],
            **matched_by(composite(exact("born"))),
        ),
    }
    project.configure({"entity_types": entity_types})
    project.first_run = project.build()
    return project


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("blank", "1 2 3 4 5 6"),
        ("blank_text", "1 2 3 4 5"),
        ("junk", "1 2 3 4 5 6 7 8 9 10"),
        ("surname", "1,2 3,4"),
        ("token", "1 2 3,5 4"),
        ("mixed_types", "1,2"),
        ("exact_keys", "0071 71 9007199254740992 9007199254740993"),
        ("compound", r"a-b|c a|b-c a\|b|c a|b\|c a\\|\|c"),
        (AWKWARD_NAME, "0,5 1,6 2,7 3,8 4,9 10 11"),
        ("ephemeral", "1,2 3"),
        ("no_rows", ""),
        ("filtered", "1,3"),
        ("excluded", "1 2 4 5 3,6"),
        ("dates", "1 2 3"),
    ],
)
def test_groups(built, name, expected):
    assert built.groups(name) == groups(expected)


def test_one_key_in_two_sources_is_two_records(built):
    query = """
        select count(distinct record_id), count(distinct entity_id)
        from onefold__crosswalk where entity_type = 'same_key'
    """
    assert built.rows(query) == [(2, 2)]


def test_entity_types_never_mix(built):
    query = "from onefold__crosswalk select 1 group by entity_id having count(distinct entity_type) > 1"
    assert built.rows(query) == []


def test_a_value_after_many_nulls_is_read(built):
    assert len(built.groups("late_name")) == 5001


def test_placeholders_are_listed_as_rejected(built):
    query = "select value, reason, record_count from onefold__rejected_values where entity_type = 'junk'"
    assert set(built.rows(query)) == {
        *((junk, "placeholder", 2) for junk in JUNK_IDS),
        ("0000000000", "placeholder", 10),
        ("1900-01-01", "placeholder", 10),
    }


def test_an_ambiguous_date_is_reported_with_the_format_option(built):
    assert "ambiguous_date. Set the attribute's format option" in built.first_run.output


def test_observations_show_values_as_the_source_had_them(built):
    query = (
        'select distinct "Given Name" from onefold__observations where entity_type = ?'
    )
    assert {value for (value,) in built.rows(query, AWKWARD_NAME)} == {
        *AWKWARD_VALUES,
        "drop's",
    }


def test_records_with_equal_values_share_a_fingerprint(built):
    query = """
        select count(distinct fingerprint), count(distinct observation_id)
        from onefold__observations where entity_type = 'excluded'
    """
    assert built.rows(query) == [(3, 6)]


def test_bad_input_is_refused_and_leaves_the_outputs(project):
    def state():
        return project.rows(
            "from onefold__observations join onefold__crosswalk using (record_id) order by all"
        )

    people = entity_type(
        project, "person", {"email": "email"}, [("a@x.example",)] * 2, **BY_IDENTIFIERS
    )
    project.configure({"entity_types": people})
    project.build()
    before = state()

    project.load(
        "person",
        [{"id": key, "email": "b@x.example"} for key in ("007", "007", None, "8")],
    )
    assert_refused(
        project.dbt("run"),
        "Source 'main' of 'person'",
        "a null key (1 row), '007' (2 rows)",
        "filter",
    )
    assert state() == before

    project.load("person", [{"id": 1, "e_mail": "b@x.example"}])
    assert_refused(
        project.dbt("build"),
        "person.sources.main.columns.email",
        "Did you mean 'e_mail'?",
    )
    assert state() == before


def test_an_edit_keeps_the_record_and_an_empty_source_keeps_the_columns(project):
    def ids():
        return project.rows(
            "select record_id, observation_id from onefold__observations"
        )[0]

    def columns():
        return project.rows(
            """
            select table_name, column_name, data_type from information_schema.columns
            where table_schema = 'main' order by all
            """
        )

    people = entity_type(
        project,
        "person",
        {"name": "person_name"},
        [("Ann",)],
        **matched_by(composite("name")),
    )
    project.configure({"entity_types": people})
    project.build()
    (record_id, observation_id), columns_before = ids(), columns()

    project.load("person", [{"id": "1", "name": "Anne"}])
    project.build()
    assert ids()[0] == record_id
    assert ids()[1] != observation_id

    project.load("person", "select 1 as id, null as name where false")
    project.build()
    assert columns() == columns_before
