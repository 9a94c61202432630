"""One seed of overrides, through a first build and then a merge, a split and a rename."""

from datetime import datetime

import pytest

from integration_tests.package.scenarios import BY_IDENTIFIERS

OVERRIDES = """entity_type,source_name,record_key,attribute,value,reason,author
person,crm,b,city,Moss,It's {{ moved }},ann
person,crm,c,city,Hamar,,bo
person,crm,a,visits,7,,ann
person,crm,b,visits,+7,,bo
person,crm,d,city,,Asked us to,ann
person,crm,d,seen,2024-07-01 12:00:00,,ann
person,crm,d,codes,"[4, 5]",,ann
person,crm,e,codes,6,,ann
person,crm,e,seen,2024-07-01 12:00:00+02:00,,ann
person,crm,e,visits,1.5,,ann
person,crm,c,codes,"[4, ""x""]",,ann
person,crm,e,town,Moss,,ann
person,crm,gone,city,Moss,,ann
"""


def build(project, emails, source, **environment):
    """The records a to e, each with one letter of `emails`."""
    relation = project.load(
        "people",
        f"""
        select
            'abcde'[place] as id,
            '{emails}'[place] || '@x.example' as email,
            'Oslo' as city,
            1 as visits,
            timestamptz '2020-01-01 00:00:00+00' as seen,
            [1] as codes
        from range(1, 6) as places (place)
        """,
    )
    attributes = {"city": "locality", "visits": "number", "seen": "datetime"}
    person = {
        "attributes": {"email": "email", "codes": "number", **attributes},
        "sources": {source: {"relation": relation, "key": "id", "formerly": "crm"}},
        **BY_IDENTIFIERS,
    }
    settings = {"entity_types": {"person": person}, "overrides": "ref('overrides')"}
    project.configure(settings)
    return project.build("--select", "+tag:onefold_golden", **environment)


def golden(project, columns):
    return project.rows(f"select {columns} from onefold__golden_records order by email")


def ignored(project):
    return project.rows(
        """
        select record_key, attribute, status from onefold__overrides
        where status != 'applied' order by all
        """
    )


@pytest.fixture(scope="module")
def first_build(shared_project):
    shared_project.write("seeds/overrides.csv", OVERRIDES)
    return build(shared_project, "aacde", "crm", TZ="Asia/Tokyo")


def test_values_take_their_columns_types(shared_project, first_build):
    seen = "make_timestamp(epoch_us(seen))"
    assert golden(shared_project, f"city, visits, codes, {seen}") == [
        ("Moss", 7, [1], datetime(2020, 1, 1)),
        ("Hamar", 1, [1], datetime(2020, 1, 1)),
        (None, 1, [4, 5], datetime(2024, 7, 1, 12)),
        ("Oslo", 1, [6], datetime(2024, 7, 1, 10)),
    ]


def test_the_golden_values_say_who_set_them(shared_project, first_build):
    assert shared_project.rows(
        """
        select record_key, value, is_overridden, override_author, override_reason
        from onefold__golden_values where attribute = 'city' order by all
        """
    ) == [
        ("b", "Moss", True, "ann", "It's {{ moved }}"),
        ("c", "Hamar", True, "bo", None),
        ("d", None, True, "ann", "Asked us to"),
        ("e", "Oslo", False, None, None),
    ]


def test_bad_rows_are_ignored_and_named(shared_project, first_build):
    assert ignored(shared_project) == [
        ("b", "visits", "repeated"),
        ("c", "codes", "unreadable_value"),
        ("e", "town", "unknown_attribute"),
        ("e", "visits", "unreadable_value"),
        ("gone", "city", "unknown_record"),
    ]
    assert first_build.output.count("is ignored, because") == 4
    assert "town on crm e is ignored, because the entity type" in first_build.output


def test_a_value_follows_its_record_through_a_split_a_merge_and_a_rename(
    shared_project, first_build
):
    run = build(shared_project, "accde", "sales")
    assert golden(shared_project, "city, visits")[:2] == [("Oslo", 7), ("Moss", 7)]
    assert ("c", "city", "outranked") in ignored(shared_project)
    assert "city on sales c is ignored, because its entity has" in run.output
