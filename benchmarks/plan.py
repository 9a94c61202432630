"""`onefold plan` beside the `dbt build` that it foretells, first and after a 1% change."""

import argparse

from benchmarks.command import ONEFOLD
from benchmarks.harness import build_after_parse, dbt, people_project
from benchmarks.speed import CHANGED
from testbed.cold_start import python
from testbed.project import Project


def compare(project: Project, title: str) -> None:
    dbt(project, "parse")
    exit_code, output, plan = python(project.folder, ONEFOLD, "plan")
    if exit_code:
        raise SystemExit(output)
    build = build_after_parse(project).cost
    assert build is not None
    print(
        f"{title}: plan {plan}, {plan.cpu_seconds:.1f} CPU s; "
        f"build {build}, {build.cpu_seconds:.1f} CPU s",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    with people_project(parser.parse_args().records) as project:
        compare(project, "A first build")
        project.load("people", CHANGED.format(records="from raw.people"))
        compare(project, "After a 1% change")


if __name__ == "__main__":
    main()
