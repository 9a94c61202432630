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
    ({"objective": "individual"}, "of type birth_date or datetime or identifier"),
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
]


@pytest.mark.parametrize(("mistake", "message"), MISTAKES)
def test_a_mistake_is_named(project, mistake, message):
    project.write("models/contacts.sql", "select 1 as id")
    project.configure({"entity_types": {"person": PERSON | mistake}})
    assert_refused(project.dbt("parse"), message)
