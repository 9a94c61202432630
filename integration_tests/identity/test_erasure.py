"""One person, whose key is their email, is deleted from two sources and then erased."""

import hashlib
import re
from types import SimpleNamespace

import pyarrow as pa
import pytest

from integration_tests.identity.histories import ledger
from integration_tests.identity.people import ids, source
from integration_tests.identity.test_renames import judge
from onefold.primitives import hashes
from testbed import warm_dbt
from testbed.people import PEOPLE_ATTRIBUTES, generate_people

EMAIL, SURNAME = "zofia.quibblewick@forgotten.example", "Quibblewick"
COLUMNS = ", ".join(PEOPLE_ATTRIBUTES)
EVERYTHING = "--select", "package:onefold", "--exclude", "resource_type:test"


def load(project, with_her):
    """Her three spellings make her email common enough for the fit to count it."""
    her = f"""
        union all by name
        select key, name as first_name, '{SURNAME}' as surname, '{EMAIL}' as email
        from (values ('{EMAIL}', 'Zofia'), ('z2', 'Zosia'), ('z3', 'Sofia')) as _ (key, name)
    """
    rows = f"select record_id as key, {COLUMNS} from raw.others {her * with_her}"
    project.load("people", f"select *, 'new-' || key as new_key from ({rows})")


def configure(project, **settings):
    crm = source("source('raw', 'people')", "key") | settings
    person = {"attributes": PEOPLE_ATTRIBUTES, "sources": {"crm": crm}}
    project.configure(
        {"entity_types": {"person": person}, "judgements": "source('raw', 'judged')"}
    )


def erase(project):
    command = warm_dbt.started(
        project.folder, "erase", "--yes", program=warm_dbt.onefold
    )
    with command as (process, stream):
        output = stream.read()
    return SimpleNamespace(code=process.exitcode, output=output)


def stored_text(project):
    tables = project.rows("select schema_name, table_name from duckdb_tables()")
    return "\n".join(str(project.rows("from {}.{}".format(*each))) for each in tables)


def hashes_in(text):
    return set(re.findall(r"\b(?:[0-9a-f]{32}|\d{16,19})\b", text))


@pytest.fixture(scope="module")
def story(shared_project):
    project, seen = shared_project, SimpleNamespace()
    others = generate_people(300, seed=3)
    friend, stranger = others["record_id"].to_pylist()[:2]
    project.load("others", others)
    load(project, with_her=True)
    related = "person", "crm", friend, "crm", EMAIL, "related"
    judge(project, [related])
    configure(project)
    project.build("--select", "+onefold__ledger", *EVERYTHING[2:])
    configure(project, key="new_key", former_key="key")
    project.build(*EVERYTHING)
    hers = f"from onefold__observations where email = '{EMAIL}'"
    seen.her_hashes = hashes_in(str(project.rows(hers)))
    seen.her_records = [each for (each,) in project.rows(f"select record_id {hers}")]

    load(project, with_her=False)
    seen.too_early = erase(project)
    project.build(*EVERYTHING)
    seen.still_judged = erase(project)
    judge(project, [("person", "crm", friend, "crm", stranger, "different")])
    project.build(*EVERYTHING)

    seen.ids, seen.ledger = ids(project), ledger(project)
    seen.entities = project.rows("from onefold__entities order by all")
    seen.scores = project.rows("from onefold__scores order by all")
    seen.text_before = stored_text(project)
    seen.bytes_before = project.database.read_bytes()
    seen.erased = erase(project)
    seen.bytes, seen.text = project.database.read_bytes(), stored_text(project)
    seen.next_build = project.build("--full-refresh")
    return seen


def test_it_is_refused_until_nothing_else_names_the_record(story):
    assert (story.too_early.code, story.still_judged.code) == (2, 2)
    assert "source rows were deleted after the last build" in story.too_early.output
    assert "onefold__judgements" in story.still_judged.output


def test_no_byte_of_the_file_holds_her_values_or_hashes(story, shared_project):
    assert story.erased.code == 0, story.erased.output
    assert "Erased 3 deleted records" in story.erased.output
    assert story.her_records[0].encode() in story.bytes_before
    for text in (EMAIL, SURNAME, SURNAME.lower(), *story.her_hashes):
        assert text.encode() not in story.bytes
        assert text not in story.text
    assert [each.name for each in shared_project.folder.glob("*warehouse*")] == [
        "warehouse.duckdb"
    ]


def test_no_stored_hash_can_be_made_from_her_key(story):
    new_keys = {each[10] for each in story.ledger if each[2] == "RECORD_REKEYED"}
    judged = {each[7] for each in story.ledger if each[2] == "JUDGEMENT_KEPT"}
    assert len(new_keys - hashes_in(story.text)) == 3
    assert len(judged - hashes_in(story.text)) == 1
    for record_id in story.her_records:
        assert hashlib.md5(f"{record_id}@0".encode()).hexdigest() not in story.text


def test_the_fit_loses_the_hashes_of_her_values(story):
    (of_email,) = map(str, hashes.of_strings(pa.array([EMAIL])))
    assert of_email in story.text_before
    assert of_email not in story.text


def test_every_id_and_score_stays_and_the_ledger_replays(story, shared_project):
    assert story.next_build.statuses["test_ledger_rebuilds_state"] == "pass"
    assert "keeps its fit" in story.next_build.output
    assert ids(shared_project) == story.ids
    assert shared_project.rows("from onefold__entities order by all") == story.entities
    assert shared_project.rows("from onefold__scores order by all") == story.scores
    assert [each[:6] for each in ledger(shared_project)] == [
        each[:6] for each in story.ledger
    ]
