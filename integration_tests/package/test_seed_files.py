"""Sources and judgements in CSV files, as people and spreadsheets save them."""

import duckdb
import pytest

from integration_tests.package.scenarios import BY_IDENTIFIERS, assert_refused, groups

HEADER = "contact_id,note,work_email"
ROWS = '007,"Lee, Ann",a@x.example\n7,"two\r\nlines",A@x.example\n8 ,,b@x.example\n'
CONTACTS = f"{HEADER}\n{ROWS}"
JUDGED = "entity_type,left_source,left_key,right_source,right_key,verdict,relation,reason,author"
READABLE = {
    "plain": CONTACTS,
    "spreadsheet": "\ufeff" + CONTACTS.replace("example\n", "example\n,,\n"),
    "words": f"contact_id, Note,Work Email \n{ROWS}",
    "quoted": f'"contact_id","note","work_email"\n{ROWS}',
}
UNLOADABLE = {
    "is empty": "",
    "line ends of two kinds": f"{HEADER}\r\n{ROWS}",
    "another separator than ','": CONTACTS.replace(",", ";").replace("e; A", "e, A"),
    "a title above its header": f"sep=,\n{CONTACTS}",
    "number 5, that has only spaces": f"{CONTACTS}  \n9,,\n",
    "number 2, that has a space before": CONTACTS.replace(',"Lee', ', "Lee'),
    "number 2, that begins a merge conflict": f"{HEADER}\n<<<<<<< HEAD\n{ROWS}",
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
    assert (
        project.groups("plain")
        == project.groups("quoted")
        == {
            frozenset({"007", "7"}),
            frozenset({"8 "}),
        }
    )
    assert project.groups("spreadsheet") == {*groups("007 7"), frozenset({"8 "})}
    assert project.groups("words") == {frozenset({"007", "7", "8 "})}
    assert 'entity_type "plain.", which the settings do not have' in run.output


def test_a_file_that_dbt_cannot_load_is_named_with_the_cause(shared_project):
    write_seeds(shared_project, dict(zip("abcdefg", UNLOADABLE.values(), strict=True)))
    run = shared_project.dbt("build", "--select", "contacts_*", "test_seed_files_load")
    assert run.statuses.pop("test_seed_files_load") == "error"
    assert list(run.statuses.values()) == ["error"] * len(UNLOADABLE)
    lines = run.output.splitlines()
    for name, cause in zip("abcdefg", UNLOADABLE, strict=True):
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
