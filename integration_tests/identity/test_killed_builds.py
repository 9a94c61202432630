"""SIGKILL at moments spread over a build's SQL statements, and then the next build."""

import shutil
import signal

import pytest

from integration_tests.identity import histories
from integration_tests.identity.histories import IDENTITY, State, records
from testbed import warm_dbt

WHOLE, LEDGER_ON = IDENTITY, "tag:onefold_entities"
MOMENTS = [(WHOLE, n / 6) for n in range(1, 6)] + [
    (LEDGER_ON, n / 16) for n in range(1, 16)
]


def run(project, selection, kill_at=None):
    """Returns dbt's exit code, and how many SQL statements it was seen to start."""
    command = ["run", "--select", selection, "--debug", "--log-format", "json"]
    with warm_dbt.started(project.folder, *command) as (process, log):
        statements = 0
        for line in log:
            statements += '"name": "SQLQuery"' in line
            if statements == kill_at:
                process.kill()
                break
    return process.exitcode, statements


def history(project):
    """The ledger without what differs between two commands."""
    return project.rows(
        """
        select * exclude (commit_id, recorded_at, checksum)
        replace (if(event_type = 'COMMIT_CLOSED', null, decision) as decision)
        from onefold__ledger order by seq
        """
    )


@pytest.fixture(scope="module")
def undisturbed(shared_project):
    """A warehouse with a commit pending, and what a build that is left alone makes of it."""
    project = shared_project
    histories.configure(project)
    histories.load(project, {"all": records("1:a 2:a 3:b 4:c 5:cd 6:d 7:e")})
    assert run(project, WHOLE)[0] == 0
    histories.load(project, {"all": records("1:a 2:a 3:a 4:c 6:d 8:f")})
    gated = "+onefold__distinction_anomalies +onefold__fit_checks +onefold__scores"
    assert run(project, gated)[0] == 0
    pending = shutil.copy(project.database, project.folder / "pending")
    before = history(project)
    lengths = {}
    for selection in (LEDGER_ON, WHOLE):
        shutil.copy(pending, project.database)
        exit_code, lengths[selection] = run(project, selection)
        assert exit_code == 0
    return pending, lengths, before, history(project), State.of(project)


@pytest.mark.parametrize(("selection", "share"), MOMENTS)
def test_no_commit_is_partial_doubled_or_lost(
    shared_project, undisturbed, selection, share
):
    pending, lengths, before, after, state = undisturbed
    shutil.copy(pending, shared_project.database)

    exit_code, _ = run(shared_project, selection, int(share * lengths[selection]))
    assert exit_code == -signal.SIGKILL
    assert history(shared_project) in (before, after)

    assert run(shared_project, selection)[0] == 0
    assert history(shared_project) == after != before
    assert State.of(shared_project) == state
