"""The repository's demo as a user's project, built from nothing on both engines."""

import re
import shutil

import pytest
import yaml

from testbed.project import REPOSITORY

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def built(twins):
    shutil.copytree(REPOSITORY / "seeds", twins.folder / "seeds")
    seeds = yaml.safe_load((REPOSITORY / "seeds" / "_seeds.yml").read_text())
    for seed in seeds["seeds"]:
        seed["config"]["enabled"] = True
    twins.write("seeds/_seeds.yml", seeds)
    demo = yaml.safe_load((REPOSITORY / "dbt_project.yml").read_text())["vars"][
        "onefold_demo"
    ]
    twins.configure(demo)
    twins.build()
    twins.succeed_on_spark("build")
    return twins


def test_every_model_is_as_on_duckdb(built):
    models = built.assert_alike()
    assert [name for name, rows in models.items() if not rows] == [
        "onefold__distinction_records",
        "onefold__distinction_anomalies",
    ]


def test_the_summary_is_as_on_duckdb(built):
    printed = built.dbt("run-operation", "onefold.summary").output
    found = built.succeed_on_spark("run-operation", "onefold.summary").splitlines()
    sentences = [
        line for line in found if line.startswith(("One ", "person:", "Filtered"))
    ]
    assert len(sentences) == 4
    assert all(sentence in printed for sentence in sentences)


def test_the_analyses_run(built):
    ((commit,),) = zip(
        *built.host.query(f"select max(commit_id) from {built.schema}.onefold__ledger")
        .to_pydict()
        .values(),
        strict=True,
    )
    built.succeed_on_spark(
        "compile",
        "--select",
        "resource_type:analysis",
        "--vars",
        f"{{onefold_key: 'C-1004', onefold_commit: '{commit}'}}",
    )
    analyses = list(built.folder.glob("spark_target/compiled/onefold/analyses/*.sql"))
    assert len(analyses) == len(list(REPOSITORY.glob("analyses/*.sql")))
    assert sum(len(built.host.query(each.read_text())) > 0 for each in analyses) >= 6


@pytest.mark.parametrize(
    "arguments",
    [
        ("explain", "crm:C-1630", "support:50461", "--entity-type=person"),
        ("dossier", "crm:C-1630", "--entity-type=person"),
        ("check",),
    ],
)
def test_a_command_answers_as_on_duckdb(built, arguments):
    def answer(*target):
        folders = f"--project-dir={built.folder}", f"--profiles-dir={built.folder}"
        exit_code, output = built.host.onefold(*arguments, *folders, *target)
        assert exit_code in (0, 1), output
        return exit_code, re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d)?", "", output)

    assert answer("--target=spark") == answer()
