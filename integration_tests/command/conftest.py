import json
import shutil
import subprocess
import sys
from contextlib import chdir, contextmanager
from pathlib import Path

import pytest
from click.testing import CliRunner
from filelock import FileLock

import testbed.warm_caches  # noqa: F401  The commands run dbt in this process.
from integration_tests.command import world
from onefold.cli import main
from onefold.inspection.project import find_project
from testbed.project import Project

ONEFOLD = Path(sys.executable).with_name("onefold")


@pytest.fixture(scope="session")
def built(tmp_path_factory, worker_id):
    """Built twice, so that there is a merge in its history. Other workers take a copy."""
    project = Project(tmp_path_factory.mktemp("command"))
    world.set_up(project)
    own = tmp_path_factory.getbasetemp()
    shared = (own if worker_id == "master" else own.parent) / "command.duckdb"
    with FileLock(f"{shared}.lock"):
        if not shared.exists():
            project.build()
            world.judge(project, [*world.JUDGEMENTS, world.MERGE])
            project.build("--select", "answers+")
            shutil.copy(project.database, shared)
    world.judge(project, [*world.JUDGEMENTS, world.MERGE])
    shutil.copy(shared, project.database)
    return project


@pytest.fixture(scope="session")
def found(built):
    with chdir(built.folder):
        return find_project()


@pytest.fixture
def restored(built, tmp_path):
    """The project, for a test that changes the warehouse."""
    backup = shutil.copy(built.database, tmp_path)
    yield built
    shutil.copy(backup, built.database)


@pytest.fixture
def onefold(found, monkeypatch):
    """Runs the command in this process, with the project parsed only once."""
    monkeypatch.setattr("onefold.inspection.project.find_project", lambda *_: found)

    def run(*arguments):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert "Traceback" not in result.output, result.output
        if "--json" in arguments:
            result.json = json.loads(result.stdout)
        return result

    return run


@contextmanager
def held_by_another_process(database):
    code = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"
    with subprocess.Popen(
        [sys.executable, "-c", code, database],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as holder:
        holder.stdout.readline()
        yield
