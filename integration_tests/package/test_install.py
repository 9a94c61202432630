import re
import shutil
import subprocess
import sys

import duckdb

from integration_tests.package.scenarios import entity_type, groups
from onefold import __version__
from testbed.project import REPOSITORY

KEYS = {
    "onefold__crosswalk": "record_id",
    "onefold__members": "record_id",
    "onefold__golden_records": "entity_id",
    "onefold__reviews": "review_id",
}
SHARES = {
    "onefold__scores": "score",
    "onefold__weights": "m",
    "onefold__evaluation": "pairwise_f1",
}


def run(*command, cwd):
    return subprocess.run(
        command, cwd=cwd, check=True, capture_output=True, text=True
    ).stdout


def committed_copy(folder):
    """The working tree as a git repository, whatever has been committed so far."""
    listed = run(
        "git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=REPOSITORY
    )
    for path in listed.splitlines():
        if (REPOSITORY / path).exists():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / path, folder / path)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    run("git", "init", "--initial-branch=main", cwd=folder)
    run("git", "add", "--all", cwd=folder)
    run("git", *identity, "commit", "--message=Copy", cwd=folder)
    return folder


def test_one_version_stands_everywhere():
    patterns = {
        "dbt_project.yml": r"\nversion: (.*)",
        "CHANGELOG.md": r"\n## (\d.*)",
        "README.md": r"revision: v([\d.]+)",
        "docs/tutorial.md": r"revision: v([\d.]+)",
    }
    for path, pattern in patterns.items():
        text = (REPOSITORY / path).read_text(encoding="utf-8")
        assert re.search(pattern, text)[1] == __version__, path


def test_an_old_duckdb_is_refused_before_any_model_is_built(project):
    with duckdb.connect(project.database) as connection:
        connection.execute("create macro version() as 'v1.5.3'")
    refused = project.dbt("run")
    assert "needs DuckDB 1.5.4 or later, but this is v1.5.3" in refused.output
    assert set(refused.statuses.values()) == {"error", "skipped"}


def test_a_project_installs_from_a_git_tag_and_a_wheel(project, tmp_path_factory):
    copy, tag = committed_copy(tmp_path_factory.mktemp("onefold")), f"v{__version__}"
    run("git", "tag", tag, cwd=copy)
    url = copy.as_uri()
    (project.folder / "dbt_packages" / "onefold").unlink()
    project.write("packages.yml", {"packages": [{"git": url, "revision": tag}]})
    assert project.dbt("deps").succeeded
    rows = [
        ("Ann Lee", "ann@x.example"),
        ("Ann Lee", "ANN@x.example"),
        ("Bob Roy", None),
    ]
    project.configure(
        {
            "entity_types": entity_type(
                project, "person", {"name": "person_name", "email": "email"}, rows
            )
        }
    )

    project.write(
        "hidden/sitecustomize.py", "import sys; sys.modules['onefold'] = None"
    )
    without_library = project.dbt("build", PYTHONPATH=str(project.folder / "hidden"))
    assert "pip install ./dbt_packages/onefold" in without_library.output

    site = project.folder / "site"
    pip = [sys.executable, "-m", "pip"]
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    run(*pip, "wheel", *offline, f"git+{url}@{tag}", cwd=project.folder)
    wheel = f"onefold-{__version__}-py3-none-any.whl"
    run(*pip, "install", *offline, "--target", site, wheel, cwd=project.folder)
    assert (site / "bin" / "onefold").exists()
    assert (site / "onefold" / "py.typed").exists()
    project.build(PYTHONPATH=str(site))
    assert project.groups("person") == groups("1,2 3")


def test_the_demo_builds_and_catches_its_promiscuous_email(tmp_path):
    folder = committed_copy(tmp_path)
    dbt = [sys.executable, "-c", "from dbt.cli.main import cli; cli()"]
    run(*dbt, "build", "--warn-error", cwd=folder)
    summary = run(*dbt, "--quiet", "run-operation", "onefold.summary", cwd=folder)
    assert "person: 360 records" in summary
    assert "frontdesk@shop.example" in summary

    with duckdb.connect(folder / "demo.duckdb", read_only=True) as connection:
        for model, key in KEYS.items():
            repeated = f"select 1 from {model} group by {key} having count(*) > 1"
            assert connection.sql(repeated).fetchall() == [], model
        for model, share in SHARES.items():
            query = f"select min({share}), max({share}) from {model}"
            ((least, most),) = connection.sql(query).fetchall()
            assert 0 <= least <= most <= 1, model
