"""The examples in the README and on the reference pages.

Most are fragments, so settings are completed and parsed, and commands are checked
against the options and names that exist. Queries and transcripts run on the demo.
The pages that give whole files of their own are built together, in one project.
"""

import json
import re
import shlex

import pytest
import yaml
from click.testing import CliRunner
from dbt.cli.main import cli as dbt

from integration_tests.recipes.pages import (
    blocks_of,
    check_query,
    extend,
    merged,
    write,
)
from onefold.cli import main as onefold
from testbed.project import REPOSITORY, Project

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
PAGES.remove(REPOSITORY / "docs/tutorial.md")  # test_recipes.py follows it.
BLOCKS = [block for page in PAGES for block in blocks_of(page)]
WORKED_EXAMPLES = [
    block
    for blocks in map(blocks_of, PAGES)
    if any(each.path == "dbt_project.yml" for each in blocks)
    for block in blocks
    if block.path or (block.language == "sql" and block.table)
]
# What the fragments take for granted.
ENTITY_TYPE = yaml.safe_load("""
    attributes:
      name: person_name
      first_name: given_name
      surname: family_name
      born: birth_date
      dob: birth_date
      email: email
      phone: phone
      street: address
      postcode: postcode
      country: category
    sources:
      crm: {relation: "ref('contacts')", key: id, updated_at: changed_at}
      shop: {relation: "source('shop', 'customers')", key: id}
    matchers:
      auto: learned
      same_name: {kind: composite, target_fields: [name]}
""")
TOP_LEVEL_SETTINGS = {"edge_quality", "judgements", "labels", "overrides", "shard_size"}
ROW = "select 1 as customer_id, 'Ann' as full_name, 'Elm St' as address, 'active' as status"


def in_language(language):
    fragments = (block for block in BLOCKS if block not in WORKED_EXAMPLES)
    return [block for block in fragments if block.language == language]


def each_block(language):
    blocks = in_language(language)
    return pytest.mark.parametrize("block", blocks, ids=[each.name for each in blocks])


def place(project, name, example):
    """Put a fragment where its reader would."""
    match example:
        case {"packages": _}:
            return  # test_install.py installs from a git URL.
        case {"sources": [*_]} | {"crm": _}:
            return  # test_seed_files.py builds this source.
        case {"models": {"onefold": {"matching": _}}}:
            return  # It names a model, and this project has a stand-in for them all.
        case {"models": {"onefold": _}}:
            extend(project, "dbt_project.yml", example)
        case {"plugins": _}:
            extend(project, "profiles.yml", {"shop": {"outputs": {"dev": example}}})
        case {"data_tests": _}:
            project.write(
                f"models/{name}.yml", {"models": [{"name": "accounts"} | example]}
            )
        case {"seeds": [*_]}:
            project.write(f"seeds/{name}.yml", example)
        case {"vars": {"onefold": settings}}:
            extend(project, "dbt_project.yml", example | {"vars": {}})
            place(project, name, settings)
        case {"entity_types": types}:
            renamed = {f"{name}_{key}": each for key, each in types.items()}
            configure(project, example | {"entity_types": renamed})
        case _ if example.keys() & TOP_LEVEL_SETTINGS:
            configure(project, example)
        case _ if any("outputs" in each for each in example.values()):
            return  # The profile of another warehouse.
        case _:
            whole = merged(ENTITY_TYPE, example)
            if "matchers" in example:
                whole["matchers"] = example["matchers"]
            configure(project, {"entity_types": {name: whole}})


def configure(project, settings):
    extend(project, "dbt_project.yml", {"vars": {"onefold": settings}})


@pytest.fixture(scope="module")
def assembled(shared_project):
    """A project with every YAML example in it, and its build.

    One model stands in for the package's, which would each check all the settings again.
    """
    project = shared_project
    package = project.folder / "dbt_packages" / "onefold"
    package.unlink()
    project.write(package / "dbt_project.yml", {"name": "onefold"})
    project.write(
        package / "models/checked.sql", "{% do onefold.settings() %} select 1 as one"
    )
    (package / "tests").mkdir()
    for folder in ("macros", "tests/generic"):
        (package / folder).symlink_to(REPOSITORY / folder)
    extend(project, "dbt_project.yml", {"name": "my_project"})
    project.write("models/accounts.sql", ROW)
    judgements = next(each for each in in_language("csv") if "verdict" in each.code)
    for name in ("judgements", "onefold_judgements"):
        project.write(f"seeds/{name}.csv", judgements.code)
    overrides = next(each for each in in_language("csv") if "attribute" in each.code)
    project.write("seeds/overrides.csv", overrides.code)
    project.write("seeds/contacts.csv", "contact_id,phone\n007,\n")
    for block in in_language("yaml"):
        place(project, block.name, yaml.safe_load(block.code))
    return project, project.build()


def test_the_settings_are_accepted_and_the_seeds_and_the_test_run(assembled):
    project, run = assembled
    tests = [
        status for name, status in run.statuses.items() if "entity_resolution" in name
    ]
    assert tests == ["pass"]
    for seed in ("judgements", "onefold_judgements"):
        assert ("007",) in project.rows(f"select left_key from {seed}")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The profile's name enables the package's seeds."""
    project = Project(tmp_path_factory.mktemp("demo"))
    text = (REPOSITORY / "dbt_project.yml").read_text()
    own = yaml.safe_load(text.replace("ref('", "ref('onefold','"))
    project.configure(own["vars"]["onefold_demo"])
    profiles = yaml.safe_load((project.folder / "profiles.yml").read_text())
    project.write("profiles.yml", {own["profile"]: profiles["shop"]})
    extend(project, "dbt_project.yml", {"profile": own["profile"]})
    project.build("--exclude", "resource_type:test", "--write-json")
    return project


@each_block("sh")
def test_commands_have_only_options_and_names_that_exist(demo, block):
    manifest = json.loads((demo.folder / "target/manifest.json").read_text())
    nodes = {node["name"] for node in manifest["nodes"].values()}
    for line in block.code.replace("\\\n", "").splitlines():
        match shlex.split(line, comments=True):
            case ["onefold", name, *arguments]:
                onefold.commands[name].make_context(name, arguments)
            case ["dbt", "run-operation" as name, macro, *arguments]:
                given = (
                    dbt.commands[name].make_context(name, [macro, *arguments]).params
                )
                source = manifest["macros"][f"macro.{macro}"]["macro_sql"]
                assert set(given["args"] or ()) <= set(
                    re.findall(r"\w+", source.partition(")")[0])
                )
            case ["dbt", name, *arguments]:
                dbt.commands[name].make_context(name, list(arguments))
                assert set(re.findall(r"\w*onefold__\w+", line)) <= nodes
            case ["make", target]:
                assert f"\n{target}:" in (REPOSITORY / "Makefile").read_text()
            case ["python", "-m", module, *_] if module.startswith("benchmarks."):
                assert (REPOSITORY / f"{module.replace('.', '/')}.py").exists()


@each_block("sql")
def test_queries_run_on_the_demo(demo, block):
    assert demo.table(block.code).column_names
    if block.table:
        check_query(demo, block.code, block.table)


def test_worked_examples_give_the_results_that_they_show(project):
    for block in WORKED_EXAMPLES:
        if block.path:
            write(project, block.path, block.code)
    project.build("--select", "+onefold__crosswalk", "+onefold__scores")
    queries = [block for block in WORKED_EXAMPLES if not block.path]
    assert queries
    for block in queries:
        check_query(project, block.code, block.table)


@each_block("console")
def test_transcripts_are_what_the_demo_prints(demo, block, monkeypatch):
    command, _, expected = block.code.partition("\n")
    monkeypatch.chdir(demo.folder)
    printed = CliRunner().invoke(onefold, command.removeprefix("$ onefold ")).output
    today = re.compile(r"^  \d{4}-\d\d-\d\d ", re.MULTILINE)
    assert today.sub("", printed) == today.sub("", expected)
