import pytest

from integration_tests.package.scenarios import assert_refused

PERSON = {
    "attributes": {
        "name": "person_name",
        "street": {"type": "address", "match": False},
        "age": "number",
    },
    "sources": {"crm": {"relation": "ref('contacts')", "key": "id"}},
}
MISTAKES = [
    (
        {"objective": "household"},
        "household needs an attribute of type family_name, and an attribute of type address",
    ),
    (
        {"survivorship": {"fields": {"name": "longets"}}},
        "unknown value 'longets'. Did you mean 'longest'?",
    ),
    (
        {"survivorship": {"fields": {"nmae": "first"}}},
        "unknown attribute 'nmae'. Did you mean 'name'?",
    ),
    (
        {"survivorship": {"default": "average"}},
        "default: average needs a number, but 'name' is of type person_name",
    ),
    (
        {"survivorship": {"default": {"source_priority": ["cmr"]}}},
        "unknown source 'cmr'",
    ),
    ({"survivorship": {"default": "source_priority"}}, "{source_priority: [crm]}"),
    ({"survivorship": {"row": "most_recent"}}, "most_recent needs updated_at"),
    (
        {"survivorship": {"row": "most_data", "default": "first"}},
        "row takes one record whole",
    ),
    (
        {"survivorship": {"groups": {"a": {"fields": "age"}, "b": {"fields": "age"}}}},
        "groups.b.fields: 'age' is also in the group 'a'",
    ),
]


@pytest.mark.parametrize(("mistake", "message"), MISTAKES)
def test_a_mistake_is_named(project, mistake, message):
    project.write("models/contacts.sql", "select 1 as id")
    project.configure({"entity_types": {"person": PERSON | mistake}})
    assert_refused(project.dbt("parse"), message)


def test_a_key_that_yaml_may_have_changed_is_not_looked_up(project):
    run = project.dbt("show", "-s", "onefold__key_lookup", "--vars", "onefold_key: 010")
    assert_refused(run, "give the key in quotes")
