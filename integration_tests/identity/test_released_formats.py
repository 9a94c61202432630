"""What each release stored, in today's code. A new format adds its first release here."""

import io
import shutil
import subprocess
import tarfile

import pytest

from integration_tests.identity.histories import JUDGEMENT_SCHEMA, ledger
from integration_tests.identity.people import IDS, by_email, people, source
from integration_tests.identity.test_safety import extend, operation
from integration_tests.package.scenarios import assert_refused
from testbed.people import PEOPLE_ATTRIBUTES, generate_people
from testbed.project import REPOSITORY, Project

RELEASES = {"ledger 1, fit 1, judgements 1": "b9a0608"}
JUDGEMENTS = f"""{",".join(JUDGEMENT_SCHEMA.names)}
buyer,crm,1,crm,3,same,,They said so,ann
buyer,crm,5,crm,6,related,parent_of,,ann
"""


def configure(project, name="crm"):
    person = {
        "attributes": PEOPLE_ATTRIBUTES,
        "sources": {"all": source("source('raw', 'people')", "record_id")},
    }
    buyer = by_email({name: source("source('raw', 'crm')")})
    types = {"buyer": buyer, "person": person}
    project.configure({"entity_types": types, "judgements": "ref('judged')"})


def buyers(project):
    """The learned matcher's groups may move when its fit changes format."""
    return [
        project.rows(f"from onefold__{name} where entity_type = 'buyer' order by all")
        for name in ("entities", "memberships")
    ]


@pytest.fixture(scope="module", params=RELEASES.values(), ids=RELEASES)
def released(request, tmp_path_factory):
    """A project that the release has built twice, and a copy of its database."""
    release = tmp_path_factory.mktemp("release")
    archive = subprocess.check_output(["git", "archive", request.param], cwd=REPOSITORY)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(release, filter="data")
    project = Project(tmp_path_factory.mktemp("project"))
    package = project.folder / "dbt_packages" / "onefold"
    package.unlink()
    package.symlink_to(release)

    project.write("seeds/judged.csv", JUDGEMENTS)
    project.load("people", generate_people(300, seed=3).drop_columns("true_entity"))
    configure(project)
    for size in (12, 10):
        project.load("crm", people(size))
        arguments = *IDS[1:], "onefold__memberships", "--exclude", "resource_type:test"
        project.build(*arguments, PYTHONPATH=str(release / "src"))
    package.unlink()
    package.symlink_to(REPOSITORY)
    return project, shutil.copy(project.database, project.folder / "copy")


@pytest.fixture
def project(released):
    project, copy = released
    shutil.copy(copy, project.database)
    configure(project)
    return project


def test_every_id_event_and_judgement_is_found(project):
    judgements = "from onefold__judgements order by all"
    people_ids = "select entity_id from onefold__entities"
    events, judged, entities = (
        ledger(project),
        project.rows(judgements),
        buyers(project),
    )
    given = set(project.rows(people_ids))
    assert {event[-2] for event in events} == {1}

    run = project.build("--select", "+tag:onefold_entities")
    assert run.statuses["test_ledger_rebuilds_state"] == "pass"
    assert ledger(project)[: len(events)] == events
    assert project.rows(judgements) == judged
    assert buyers(project) == entities
    assert given <= set(project.rows(people_ids))


def test_the_first_build_after_an_upgrade_is_guarded(project):
    configure(project, "sales")
    assert_refused(project.dbt(*IDS), "formerly: crm")


def test_a_ledger_that_noted_no_location_is_found_and_moved(project):
    events = ledger(project)
    extend(project, "dbt_project.yml", models={"onefold": {"+schema": "ids"}})
    assert_refused(project.dbt(*IDS), "onefold.move_ledger")
    assert operation(project, "move_ledger").succeeded
    assert project.rows("from main_ids.onefold__ledger order by seq") == events
    assert project.rows("from main_ids.int_onefold__stored_fit limit 1")
