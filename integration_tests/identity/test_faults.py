"""A full disk, a locked database, a rival build and a killed matcher, and then the next build."""

import resource
import shutil
import signal

import duckdb
import pytest

from integration_tests.identity.test_killed_builds import history
from testbed import warm_dbt
from testbed.people import PEOPLE_ATTRIBUTES, generate_people

PEOPLE = generate_people(1500, seed=5).drop_columns("true_entity")
FIRST, ABANDONED, SECOND = PEOPLE[:1200], PEOPLE[50:1280], PEOPLE[20:1350]
RUN = "run", "--select", "+onefold__crosswalk"
STATEMENT = '"name": "SQLQuery"'


def load(project, people):
    source = {"relation": project.load("people", people), "key": "record_id"}
    person = {"attributes": PEOPLE_ATTRIBUTES, "sources": {"main": source}}
    project.configure({"entity_types": {"person": person}})


def outcome(project):
    return history(project), *(
        project.rows(f"from onefold__{name} order by all")
        for name in ("scores", "crosswalk")
    )


def disturbed(project, command, cues, disturb):
    """Runs dbt, and disturbs it at the first line of its log that has all the cues."""
    logging = "--debug", "--log-format", "json", "--log-level-file", "none"
    with warm_dbt.started(project.folder, *command, *logging) as (process, log):
        assert any(all(cue in line for cue in cues) for line in log)
        disturb(process)
        output = log.read()
    return process.exitcode, output


@pytest.fixture(scope="module")
def undisturbed(shared_project):
    """A warehouse whose source has changed, and what a full refresh makes of it."""
    project = shared_project
    load(project, FIRST)
    project.build(*RUN[1:])
    load(project, SECOND)
    pending = shutil.copy(project.database, project.folder / "pending")
    before = history(project)
    project.build(*RUN[1:], "--full-refresh")
    assert history(project) != before
    return pending, before, outcome(project)


@pytest.fixture
def project(shared_project, undisturbed):
    shared_project.database.with_suffix(".duckdb.wal").unlink(missing_ok=True)
    shutil.copy(undisturbed[0], shared_project.database)
    return shared_project


def test_a_full_disk_during_the_commit_leaves_the_ledger_whole(project, undisturbed):
    def fill_the_disk(process):
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (100_000, 100_000))

    _, before, expected = undisturbed
    cues = STATEMENT, "insert into", "onefold__ledger"
    exit_code, output = disturbed(project, RUN, cues, fill_the_disk)
    assert exit_code != 0
    assert "File too large" in output
    assert history(project) == before

    project.build(*RUN[1:])
    assert outcome(project) == expected


def test_a_locked_database_is_named_and_left_alone(project, undisturbed):
    with duckdb.connect(project.database, read_only=True):
        run = project.dbt(*RUN)
    assert not run.succeeded
    assert "Could not set lock on file" in run.output
    assert project.database.read_bytes() == undisturbed[0].read_bytes()


def test_of_two_builds_at_once_one_commits(project, undisturbed):
    rivals = []
    exit_code, _ = disturbed(
        project, RUN, [STATEMENT], lambda _: rivals.append(project.dbt(*RUN))
    )
    assert exit_code == 0
    assert "Could not set lock on file" in rivals[0].output
    assert outcome(project) == undisturbed[2]


@pytest.mark.parametrize(
    "cues",
    [
        [STATEMENT, "int_onefold__matching", "rename to"],
        [STATEMENT, "int_onefold__clusters"],
    ],
    ids=["swapping", "afterwards"],
)
def test_a_killed_matcher_leaves_nothing_stale(project, undisturbed, cues):
    """The killed build saw other records than the next one does."""
    load(project, ABANDONED)
    exit_code, _ = disturbed(project, RUN, cues, lambda process: process.kill())
    assert exit_code == -signal.SIGKILL

    load(project, SECOND)
    assert "keeps its fit" in project.build(*RUN[1:]).output
    assert outcome(project) == undisturbed[2]
