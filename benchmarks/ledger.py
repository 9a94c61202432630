"""What the ledger adds to a build, with a short history and with a long one."""

import argparse

import duckdb
import pyarrow as pa

from benchmarks.harness import dbt, scratch_project
from benchmarks.identifiers import BY_IDENTIFIERS, IDENTIFIERS, customers
from testbed.project import Project, configure

MODELS = ("ledger", "entities", "memberships", "crosswalk", "reviews", "relationships")
SELECTION = "+tag:onefold_entities +tag:onefold_reviews"

# A hundred real builds take most of an hour. In each of these commits, another
# hundredth of the records leave their entities and return.
LENGTHEN_HISTORY = """
{% macro lengthen_history(commits) %}
    {% set ledger = ref('onefold__ledger') %}
    {% for number in range(commits) %}
        {% set events %}
            create or replace temp table events as
            with chosen as (
                from {{ ledger }} where seq in (
                    select valid_from_seq from {{ ref('onefold__memberships') }}
                    where valid_to_seq is null and hash(record_id) % 100 = {{ number % 100 }}
                )
            )
            select * replace (
                (select max(seq) from {{ ledger }}) + row_number() over () as seq,
                'synthetic-{{ number }}' as commit_id
            )
            from (
                select * replace ('MEMBERSHIP_ENDED' as event_type, seq as supersedes_seq) from chosen
                union all from chosen
            )
        {% endset %}
        {% do run_query(events) %}
        {% set last = onefold.last_commit(ledger) %}
        {% do run_query('insert into ' ~ ledger ~ ' from events') %}
        {% do onefold.close_commit(ledger, 'events', last, last) %}
        {% do adapter.commit() %}
    {% endfor %}
{% endmacro %}
"""


def with_edits(records: pa.Table, seed: int) -> pa.Table:
    """A hundredth of the records become other people."""
    edits = ", ".join(
        f"if(hash(id, {seed}) % 100 = 0, null, {name}) as {name}"
        for name in IDENTIFIERS
    )
    return duckdb.from_arrow(records).project(f"id, {edits}").to_arrow_table()


def report(project: Project, label: str) -> None:
    # One thread, so that no model's time includes a neighbour's work.
    run = project.build("--threads", "1", "--select", SELECTION)
    seconds = {name: run.seconds[f"onefold__{name}"] for name in MODELS}
    ((commits, rows),) = project.rows(
        "select count(distinct commit_id), count(*) from onefold__ledger"
    )
    each = ", ".join(f"{name} {value:.1f}" for name, value in seconds.items())
    print(
        f"{label}: {sum(seconds.values()):.1f} s ({each}), "
        f"ledger test {run.seconds['test_ledger_rebuilds_state']:.1f} s, "
        f"all nodes {sum(run.seconds.values()):.1f} s, "
        f"{commits} commit(s), {rows:,} rows",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    records = customers(parser.parse_args().records)
    with scratch_project() as project:
        configure(project, project.load("customers", records), BY_IDENTIFIERS)
        project.write("macros/lengthen_history.sql", LENGTHEN_HISTORY)
        report(project, "First build")
        report(project, "Nothing changed")
        project.load("customers", with_edits(records, seed=1))
        report(project, "1% edited")

        dbt(project, "run-operation", "lengthen_history", "--args", "commits: 98")
        project.load("customers", with_edits(records, seed=2))
        report(project, "Another 1% edited, after 100 commits")
        report(project, "Nothing changed")


if __name__ == "__main__":
    main()
