"""Sources and judgements in CSV files, as people and spreadsheets save them."""

import duckdb
import pytest
import yaml

from integration_tests.package.scenarios import BY_IDENTIFIERS, assert_refused, groups
from testbed.project import REPOSITORY

HEADER = "contact_id,note,work_email"
ROWS = '007,"Lee, Ann",a@x.example\n7,"two\r\nlines",A@x.example\n8 ,,b@x.example\n'
CONTACTS = f"{HEADER}\n{ROWS}"
JUDGED = "entity_type,left_source,left_key,right_source,right_key,verdict,relation,reason,author"
READABLE = {
    "plain": CONTACTS,
    "spreadsheet": "\ufeff" + CONTACTS.replace("example\n", "example\n,,\n"),
    "words": f"contact_id, Note,Work Email \n{ROWS}",
    "quoted": f'"contact_id","note","work_email"\n{ROWS}',
    "old_mac": CONTACTS.replace("\r\n", " ").replace("\n", "\r"),
    "spaced": f"{HEADER}\n007, x, a@x.example\n7, y, A@x.example\n8 , z, b@x.example\n",
}
UNLOADABLE = {
    "is empty": "",
    "another separator than ','": CONTACTS.replace(",", ";").replace("e; A", "e, A"),
    "a title above its header": f"sep=,\n{CONTACTS}",
    "number 5, that has only spaces": f"{CONTACTS}  \n9,,\n",
    "number 2, that begins a merge conflict": f"{HEADER}\n<<<<<<< HEAD\n{ROWS}",
}
ENTITIES = {frozenset({"007", "7"}), frozenset({"8 "})}
# Each file, and the options of read_csv in which it differs from the one in the docs.
AS_SOURCES = {
    "semicolons": (UNLOADABLE["another separator than ','"], "delim = ';', skip = 0"),
    "title": (f"Our contacts\n{CONTACTS}", "delim = ',', skip = 1"),
    "line_ends": (f"{HEADER}\r\n{ROWS}", "delim = ',', skip = 0"),
    "spaces": (
        CONTACTS.replace(',"Lee', ', "Lee') + "  \n,,\n",
        "delim = ',', skip = 0",
    ),
    "latin": (
        CONTACTS.replace("Ann", "Zoë"),
        "delim = ',', skip = 0, encoding = 'latin-1'",
    ),
}
STAGING = "build", "--select", "+onefold__observations"


def write_seeds(project, contents, **settings):
    """An entity type for each seed."""
    for path in project.folder.glob("seeds/contacts_*"):
        path.unlink()
    entity_types, described = {}, []
    for name, content in contents.items():
        project.write(f"seeds/contacts_{name}.csv", content)
        config = {"column_types": {"contact_id": "string"}}
        described.append({"name": f"contacts_{name}", "config": config})
        source = {"relation": f"ref('contacts_{name}')", "key": "contact_id"}
        entity_types[name] = {
            "attributes": {"work_email": "email"},
            "sources": {"crm": source},
            **BY_IDENTIFIERS,
        }
    project.write("seeds/contacts_all.yml", {"seeds": described})
    project.configure({"entity_types": entity_types, **settings})


def test_every_readable_spelling_gives_the_same_entities(shared_project):
    project = shared_project
    judgements = [
        JUDGED,
        " SPREADSHEET , Crm, '007 , crm ,7 , Different ,,,",
        "words,crm,'007,crm,8 ,same,,,",
        "plain.,crm,'007,crm,7,different,,,",
    ]
    project.write("seeds/judgements.csv", "\n".join(judgements))
    config = {"column_types": {"right_key": "string"}}
    project.write(
        "seeds/judgements.yml", {"seeds": [{"name": "judgements", "config": config}]}
    )
    write_seeds(project, READABLE, judgements="ref('judgements')")
    run = project.build("--select", "+onefold__crosswalk", "test_seed_files_load")
    for name in ("plain", "quoted", "old_mac", "spaced"):
        assert project.groups(name) == ENTITIES
    assert project.groups("spreadsheet") == {*groups("007 7"), frozenset({"8 "})}
    assert project.groups("words") == {frozenset({"007", "7", "8 "})}
    assert 'entity_type "plain.", which the settings do not have' in run.output


def test_a_file_that_dbt_cannot_load_is_named_with_the_cause(shared_project):
    write_seeds(shared_project, dict(zip("abcde", UNLOADABLE.values(), strict=True)))
    run = shared_project.dbt("build", "--select", "contacts_*", "test_seed_files_load")
    assert run.statuses.pop("test_seed_files_load") == "error"
    assert list(run.statuses.values()) == ["error"] * len(UNLOADABLE)
    lines = run.output.splitlines()
    for name, cause in zip("abcde", UNLOADABLE, strict=True):
        assert any(
            f"seeds/contacts_{name}.csv" in each and cause in each for each in lines
        )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"Our contacts,,\n{CONTACTS}", "lines above the header"),
        ("work_email,note,contact_id\na@x.example,,1\n", "changed their order"),
    ],
    ids=["title", "order"],
)
def test_a_file_that_dbt_loads_into_the_wrong_places_is_refused(
    shared_project, content, cause
):
    with duckdb.connect(shared_project.database) as connection:
        loaded = "select '' as contact_id, '' as note, '' as work_email"
        connection.execute(f"create or replace table contacts_plain as {loaded}")
    write_seeds(shared_project, {"plain": content})
    assert_refused(shared_project.dbt(*STAGING), "seeds/contacts_plain.csv", cause)


def test_a_key_that_dbt_turns_into_a_number_is_refused(shared_project):
    write_seeds(shared_project, {"capitals": f"{HEADER.upper()}\n1,,\n008,,\n"})
    assert_refused(
        shared_project.dbt(*STAGING),
        "dbt read 008 as a number",
        '{"CONTACT_ID": "string"}',
    )


def test_the_documented_source_reads_what_a_seed_cannot(project):
    page = (REPOSITORY / "docs" / "seeds.md").read_text()
    described, settings = (
        yaml.safe_load(block.split("```")[0]) for block in page.split("```yaml")[-2:]
    )
    (files,) = described["sources"]
    reader = files["tables"].pop()["config"]["meta"]["external_location"]
    entity_types = {}
    for name, (content, options) in AS_SOURCES.items():
        (project.folder / f"{name}.csv").write_bytes(content.encode("latin-1"))
        location = reader.replace("data/contacts", name)
        location = location.replace("delim = ';', skip = 1", options)
        meta = {"external_location": location}
        files["tables"].append({"name": name, "config": {"meta": meta}})
        source = settings["crm"] | {"relation": f"source('files', '{name}')"}
        entity_types[name] = {
            "attributes": {"work_email": "email"},
            "sources": {"crm": source},
            **BY_IDENTIFIERS,
        }
    project.write("models/files.yml", described)
    project.configure({"entity_types": entity_types})
    project.build("--select", "+onefold__crosswalk")
    for name in AS_SOURCES:
        assert project.groups(name) == ENTITIES, name
