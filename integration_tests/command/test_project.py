import json
import re
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import duckdb
import pytest
from click.testing import CliRunner

from integration_tests.command.conftest import ONEFOLD, held_by_another_process
from integration_tests.recipes.pages import extend
from onefold.cli import main
from onefold.errors import OnefoldError
from onefold.inspection.errors import NotBuiltError
from onefold.inspection.invocation import Invocation
from onefold.inspection.project import find_project
from onefold.workbench.queries.overview import PromiscuousIdentifiers
from testbed.project import REPOSITORY, configure


def test_finds_everything_under_the_projects_own_names(found, built):
    assert found.database == built.database
    assert found.relations["onefold__entities"] == '"warehouse"."mdm_out"."who"'
    assert found.seeds["judgements"].path == built.folder / "seeds" / "answers.csv"
    assert found.local_only("patient") == {"ssn"}
    assert found.locally_keyed("patient") == {"clinic"}


def test_the_installed_command_works_from_another_folder(built, tmp_path):
    folders = ["--project-dir", built.folder, "--profiles-dir", built.folder]
    process = subprocess.run(
        [ONEFOLD, "check", "--json", *folders], cwd=tmp_path, capture_output=True
    )
    assert process.returncode == 0, process.stderr
    assert json.loads(process.stdout)["commit_count"] == 2
    assert not list(tmp_path.iterdir())


def test_dbt_is_asked_again_only_when_its_answer_could_differ(project, monkeypatch):
    parses, run = [], Invocation.run
    monkeypatch.setattr(
        Invocation, "run", lambda *given: parses.append(1) or run(*given)
    )
    relation = project.load("people", [{"record_id": "1", "name": "Ann", "town": "Ry"}])
    configure(project, relation, {"attributes": {"name": "person_name"}})

    def found(**options):
        parses.clear()
        return find_project(project.folder, project.folder, **options), len(parses)

    first, _ = found()
    assert found() == (first, 0)
    configure(project, relation, {"attributes": {"town": "locality"}})
    changed, count = found()
    assert (list(changed.settings.entity_types["person"].attributes), count) == (
        ["town"],
        1,
    )
    monkeypatch.setenv("SHOP_SCHEMA", "other")
    assert found()[1] == 1
    assert (
        found(variables="{max_changed_share: 1}")[0].completed["max_changed_share"] == 1
    )


def test_help_imports_nothing_heavy():
    code = (
        "import sys, onefold.cli; print({'dbt', 'numpy', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("name", sorted(main.commands.keys() - {"build"}))
def test_every_command_documents_its_exit_codes(onefold, name):
    text = onefold(name, "--help").stdout
    assert "5  the warehouse is busy" in text
    assert all(option in text for option in ("--json", "--target", "--project-dir"))


def test_a_busy_warehouse_does_not_hide_the_project(onefold, built):
    with held_by_another_process(built.database):
        project = find_project(built.folder, built.folder)
        results = [
            onefold(*each, "--json") for each in (["check"], ["dossier", "crm:end"])
        ]
    assert project.settings.entity_types
    assert [(each.exit_code, each.json["error"]) for each in results] == [
        (5, "busy")
    ] * 2


def test_a_target_that_was_never_built_stays_so(found, tmp_path):
    project = replace(found, database=tmp_path / "new.duckdb")
    with pytest.raises(NotBuiltError, match="Run: dbt build"), project.connect():
        pass
    assert not project.database.exists()


def test_a_database_in_memory_is_refused_and_so_is_a_project_without_onefold(project):
    (project.folder / "packages.yml").unlink()
    (project.folder / "dbt_packages" / "onefold").unlink()
    memory = {"shop": {"outputs": {"memory": {"type": "duckdb"}}}}
    extend(project, "profiles.yml", memory)
    with pytest.raises(OnefoldError, match=r"uses ':memory:'.*--target"):
        find_project(project.folder, project.folder, "memory")
    with pytest.raises(OnefoldError, match=r"does not use Onefold.*dbt deps"):
        find_project(project.folder, project.folder)


def test_the_workbench_counts_again_when_an_attached_file_changes(found, tmp_path):
    attached = tmp_path / "mdm.duckdb"
    relations = {"edge_distributions": "mdm.edges"}
    project = replace(found, attached={"mdm": attached}, relations=relations)
    identifiers = PromiscuousIdentifiers(project, project.connect)
    for value in ("first", "second"):
        with duckdb.connect(attached) as connection:
            connection.execute(
                f"""
                create or replace table edges as select
                    'person' as entity_type_a, '{value}' as identifier_value_a,
                    30 as unique_connections, 'ERROR' as severity
                """
            )
        while (rows := identifiers.of("person")) is None:
            pass
        assert [row["identifier_value_a"] for row in rows] == [value]


@pytest.mark.parametrize(
    "arguments",
    [
        ["explain", "a:1", "a:2"],
        ["dossier", "a:1"],
        ["check"],
        ["workbench"],
        ["assist"],
    ],
)
def test_spark_is_refused_with_the_alternative(arguments, monkeypatch):
    """dbt's parse is stood in for, since only its own adapter can read a Spark profile."""
    manifest = SimpleNamespace(metadata=SimpleNamespace(adapter_type="spark"), nodes={})
    monkeypatch.setattr(Invocation, "run", lambda *_: manifest)
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 2
    assert "uses 'spark'" in result.stderr
    assert "dbt test --select test_ledger_rebuilds_state" in result.stderr
    for name in re.findall(r"onefold__\w+", result.stderr):
        assert (
            list(REPOSITORY.glob(f"models/*/{name}.sql"))
            or (REPOSITORY / f"analyses/{name}.sql").exists()
        )


def test_a_folder_with_no_project_gets_dbts_reason(tmp_path):
    with pytest.raises(OnefoldError, match=r"dbt_project\.yml"):
        find_project(tmp_path, tmp_path)


def test_a_missing_extra_names_the_install_command(onefold, built, monkeypatch):
    monkeypatch.chdir(built.folder)
    monkeypatch.setitem(sys.modules, "openai", None)
    monkeypatch.delitem(
        sys.modules, "onefold.inspection.assist.endpoint", raising=False
    )
    result = onefold("assist", "--endpoint", "http://127.0.0.1/v1", "--model", "m")
    assert 'pip install "./dbt_packages/onefold[assist]"' in result.stderr


def test_check_lists_what_the_ledger_test_found(onefold, found, restored):
    with duckdb.connect(restored.database) as connection:
        connection.execute(
            f"update {found.relations['onefold__crosswalk']} set entity_id = 'x' where record_key = 'end'"
        )
    result = onefold("check", "--json")
    (problem,) = result.json["problems"]
    assert result.exit_code == 1
    assert "crosswalk" in problem["problem"]
    assert problem["count"] == len(problem["examples"]) > 0


def test_check_does_not_pass_a_target_with_no_ledger(onefold, found, restored):
    with duckdb.connect(restored.database) as connection:
        connection.execute(f"drop table {found.relations['onefold__ledger']}")
    assert onefold("check").exit_code == 4
