"""What dbt makes of the file: as the workbench writes it, and as a spreadsheet saves it."""

from dataclasses import replace

import pytest

from integration_tests.package.scenarios import (
    BY_IDENTIFIERS,
    assert_refused,
    entity_type,
)
from onefold.inspection.project import find_project
from onefold.inspection.reading.records import RecordName
from onefold.workbench.judgements.file import Change
from onefold.workbench.judgements.judgement import COLUMNS, SCHEMA, Answer, Judgement
from onefold.workbench.seeds.seed import ProjectSeed
from onefold.workbench.state import Workbench

HEADER = ",".join(COLUMNS)
ROW = "person,main,'007,main,2,same,,checked,steward"
SEED = f"{HEADER}\n{ROW}\n"
TEXTS = [
    *(
        "007",
        "7",
        "9007199254740993",
        "1.50",
        "1e5",
        "2020-01-02",
        "true",
        "Null",
        "null",
    ),
    *("=1+1", "+1", "-1", "@a", "'", "'t Hart", " a ", "\ta", "#a", "a\\", "李明"),
    *('a, "b"', "a\n=b\n", "a\r\nb", "a\r=b", "a;=b;'c", "{{ 7 }}"),
]
SELECTED = "--select", "answers", "onefold__judgements", "test_seed_files_load"


@pytest.fixture(scope="module")
def found(shared_project):
    """A seed that was first built with only its header, and with no settings."""
    project = shared_project
    people = entity_type(
        project, "person", {"email": "email"}, [("a@x.example",)], **BY_IDENTIFIERS
    )
    project.write("data/answers.csv", HEADER + "\n")
    project.configure({"entity_types": people, "judgements": "ref('answers')"})
    with (project.folder / "dbt_project.yml").open("a") as file:
        file.write("seed-paths: [\"{{ env_var('SEEDS', 'data') }}\"]\n")
    project.build("--select", "+onefold__judgements")
    return find_project(project.folder, project.folder)


def seed_of(project):
    return ProjectSeed.of(project, "judgements", SCHEMA)


@pytest.fixture
def seed(found):
    seed = seed_of(found)
    seed.describe()
    return seed


def test_every_text_reaches_the_warehouse_exactly(shared_project, found, seed):
    def name(key):
        return RecordName("person", "main", key)

    seed.file.path.write_text(HEADER)
    rows = [Judgement(name(t), name(t), "same", "kin", t, t) for t in TEXTS]
    Workbench(found).judgements.apply(Change([Answer.of(rows)]))
    shared_project.build(*SELECTED)
    rows = shared_project.rows(
        "select left_key, right_key, reason, author from onefold__judgements"
    )
    assert sorted(rows) == sorted((text,) * 4 for text in TEXTS)


@pytest.mark.parametrize(
    "content",
    [
        f"\ufeff{HEADER.title().replace('_', ' ')}\r\n,,,,,,,,\r\n{ROW}\r\n\r\n",
        f"Our answers,,,,,,,,\r\nMay,,,,,,,,\r\n,,,,,,,,\r\n{HEADER}\r\n{ROW}\r\n",
    ],
    ids=["spelling", "title"],
)
def test_a_seed_that_a_spreadsheet_saved_builds(shared_project, seed, content):
    seed.file.path.write_bytes(content.encode())
    shared_project.build(*SELECTED)
    assert shared_project.rows("select description from onefold__judgements") == [
        ("main 007 and main 2: same",)
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SEED.replace(",", ";").replace("ed;", "ed, twice;"), "another separator"),
        (SEED.replace("verdict", "answer"), "has no column verdict"),
        (f"Our answers\n{SEED}", "has a title above its header"),
    ],
    ids=["semicolons", "header", "title"],
)
def test_a_seed_that_dbt_misreads_is_named(shared_project, seed, content, cause):
    seed.file.path.write_text(content)
    assert_refused(shared_project.dbt("build", *SELECTED), "data/answers.csv", cause)


def test_a_seed_that_the_user_describes_gets_advice_and_no_second_description(
    found, tmp_path
):
    (tmp_path / "all.yaml").write_text("seeds: [{name: onefold_judgements, config: }]")
    unset = replace(found, resource_folders=[tmp_path], seeds={})
    assert seed_of(unset) is None

    seed = seed_of(replace(unset, completed=found.completed | {"judgements": None}))
    assert seed.file.path == found.folder / "data" / "onefold_judgements.csv"
    assert seed.describe() is None
    assert "full_refresh: true" in seed.missing_config


@pytest.mark.parametrize(
    "unfinished",
    ["seeds: [answers", "- answers", "seeds: [answers]", "seeds: [{nam: answers}]"],
)
def test_a_properties_file_that_is_being_edited_is_passed_over(
    found, tmp_path, unfinished
):
    (tmp_path / "all.yml").write_text(unfinished)
    seed = seed_of(replace(found, resource_folders=[tmp_path]))
    assert seed.missing_config is None
