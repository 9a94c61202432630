import json
from copy import deepcopy

import pytest
import yaml

from integration_tests.package.scenarios import assert_refused, composite, field
from onefold import __version__
from onefold.type_macro import type_macro
from testbed.project import REPOSITORY

SOURCES = {"crm": {"relation": "ref('contacts')", "key": "id"}}
GOOD = {
    "entity_types": {
        "person": {
            "attributes": {"name": "person_name", "email": "email", "age": "number"},
            "sources": SOURCES,
            "matchers": {"alike": composite("name")},
        }
    }
}
PERSON = "entity_types.person"

# Each mistake is a path, the value put there, and what the error must say.
MISTAKES = [
    (
        "entity_type",
        {},
        "onefold.entity_type: unknown key 'entity_type'. Did you mean 'entity_types'?",
    ),
    (
        "edge_quality",
        {"error_threshold": "20"},
        "edge_quality.error_threshold: expected a whole number",
    ),
    (
        f"{PERSON}.attributes.email",
        "emial",
        "email.type: unknown value 'emial'. Did you mean 'email'?",
    ),
    (
        f"{PERSON}.attributes.email",
        {"type": "email", "region": "US"},
        "email.region: unknown key",
    ),
    (
        f"{PERSON}.attributes.born",
        {"type": "birth_date", "format": "DD/MM/YYYY"},
        "born.format: expected a strptime format",
    ),
    (f"{PERSON}.attributes.Name", "text", "only in letter case"),
    (f"{PERSON}.attributes.Record_ID", "text", "Rename the attribute"),
    (
        f"{PERSON}.group_key",
        "emails",
        "group_key: unknown attribute 'emails'. Did you mean 'email'?",
    ),
    (f"{PERSON}.sources.crm.key", None, "sources.crm.key: this setting is required"),
    (
        f"{PERSON}.sources.crm.relation",
        "contacts",
        "crm.relation: expected \"ref('model')\"",
    ),
    (f"{PERSON}.sources.crm.columns", {"nmae": "x"}, "Did you mean 'name'?"),
    (
        f"{PERSON}.matchers.alike",
        composite("name", threshold=70),
        "expected a number from 0 to 1",
    ),
    (
        f"{PERSON}.matchers.alike",
        composite(field("age", match_type="fuzzy")),
        "does not suit a number field",
    ),
    (
        f"{PERSON}.matchers.alike",
        composite(field("name", offset=2)),
        "target_fields[0].offset: this is an option of",
    ),
    (
        f"{PERSON}.matchers.alike",
        {"kind": "identifiers", "left": "crm"},
        "both left and right",
    ),
    (
        f"{PERSON}.resolvers",
        {"final": {"matchers": {"alike": 0.5}}},
        "below the matcher's own threshold",
    ),
    (
        f"{PERSON}.matchers.alike",
        composite("name", through="final"),
        "a cycle: resolver 'final' needs matcher 'alike' needs resolver 'final'",
    ),
    (
        f"{PERSON}.matchers.alike",
        composite("name", through="fnial"),
        "alike.through: unknown resolver 'fnial'. Did you mean 'final'?",
    ),
    (f"{PERSON}.resolvers", {"one": {}, "two": {}}, "'final'"),
    (
        "entity_types.firm",
        {"attributes": {"name": "text"}, "sources": SOURCES},
        "Give both one type",
    ),
]


def with_mistake(path, value):
    settings = holder = deepcopy(GOOD)
    *parents, key = path.split(".")
    for parent in parents:
        holder = holder[parent]
    holder[key] = value
    return settings


@pytest.mark.parametrize(("path", "value", "message"), MISTAKES)
def test_a_mistake_is_named_before_any_data_is_touched(project, path, value, message):
    project.write("models/contacts.sql", "select 1 as id")
    project.configure(with_mistake(path, value))
    assert_refused(project.dbt("build"), message)
    assert not project.database.exists()


def test_without_settings_the_models_are_empty_and_the_demo_is_absent(project):
    run = project.build()
    assert run.output.count("vars.onefold.entity_types") == 1
    assert project.rows("from onefold__crosswalk") == []
    assert not [name for name in run.statuses if "demo" in name]


def test_docs_describe_the_public_models_and_hide_the_others(project):
    project.write(
        "models/contacts.sql", "select 1 as id, 'Ann' as name, null as email, 3 as age"
    )
    project.configure(GOOD)
    project.build()
    assert project.dbt("docs", "generate").succeeded

    manifest = json.loads((project.folder / "target/manifest.json").read_text())
    catalog = json.loads((project.folder / "target/catalog.json").read_text())
    assert (
        "model.shop.contacts"
        in manifest["parent_map"]["model.onefold.stg_onefold__records"]
    )
    public = [
        name
        for name, node in catalog["nodes"].items()
        if name.startswith("model.onefold.") and node["metadata"]["schema"] == "main"
    ]
    assert "model.onefold.edge_distributions" in public
    for name in public:
        described = {
            column
            for column, entry in manifest["nodes"][name]["columns"].items()
            if entry["description"]
        }
        assert set(catalog["nodes"][name]["columns"]) - described <= {
            "name",
            "email",
            "age",
        }
    for name in catalog["nodes"]:
        if name.startswith("model.onefold."):
            is_working = name.startswith(("model.onefold.int_", "model.onefold.stg_"))
            assert (name in public) != is_working, name
            assert manifest["nodes"][name]["docs"]["show"] != is_working, name


def test_the_package_knows_the_types_as_the_library_has_them():
    written = (REPOSITORY / "macros/settings/attribute_types.sql").read_text()
    assert written == type_macro(), "Run: make attribute-types"


def test_the_package_and_the_library_have_one_version():
    package = yaml.safe_load((REPOSITORY / "dbt_project.yml").read_text())
    assert package["version"] == __version__


def test_another_version_of_the_library_is_refused_with_the_command(project):
    project.write("old/onefold/__init__.py", "__version__ = '0.0.1'")
    run = project.dbt("build", PYTHONPATH=str(project.folder / "old"))
    assert not run.succeeded
    assert "but 0.0.1 is installed" in run.output
    assert "pip install ./dbt_packages/onefold" in run.output
