"""The `entity_resolution` test beside the model that scores the same composite matcher."""

import argparse
import statistics

import duckdb
import pyarrow as pa

from benchmarks.harness import dbt, scratch_project
from testbed.people import generate_people
from testbed.project import RAW, configure, use_plugin

BLOCK_SIZE = 100
MOST_RATIO = 1.5
MATCHER = {
    "composite_match_threshold": 0.8,
    "target_fields": [
        {"field_name": "block", "match_type": "exact"},
        {"field_name": "name"},
        {"field_name": "address", "weight": 0.8},
    ],
}


def blocked_records(count: int) -> pa.Table:
    """Each person's records share a block and a customer id, but for one in a hundred."""
    people = duckdb.from_arrow(generate_people(count, seed=2))
    return people.query(
        "people",
        f"""
        select
            record_id,
            'b' || hash(true_entity) % {max(count // BLOCK_SIZE, 1)} as block,
            concat_ws(' ', first_name, surname) as name,
            address,
            case
                when hash(record_id) % 100 = 0 then 'r' || record_id else 'c' || true_entity
            end as customer_id
        from people
        """,
    ).to_arrow_table()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with scratch_project() as project:
        relation = project.load("customers", blocked_records(options.records))
        customer = {
            "attributes": {"block": "category", "name": "text", "address": "text"}
            | {"customer_id": "identifier"},
            "matchers": {"alike": {"kind": "composite", **MATCHER}},
            "resolvers": {"final": "components"},
            "distinction_field": "customer_id",
        }
        configure(project, relation, customer)
        dbt(project, "run", "--select", "+onefold__distinction_anomalies")
        ((message,),) = project.rows(
            "select message from onefold__distinction_anomalies"
        )

        use_plugin(project)
        test = {
            "name": "gate",
            "arguments": MATCHER | {"distinction_field": "customer_id"},
        }
        table = {
            "name": "customers",
            "data_tests": [{"onefold.entity_resolution": test}],
        }
        project.write(
            "models/sources.yml", {"sources": [{"name": RAW, "tables": [table]}]}
        )

        model_seconds, test_seconds = [], []
        for _ in range(options.runs):
            scored = dbt(
                project, "run", "--full-refresh", "-s", "int_onefold__matching"
            )
            tested = project.dbt("test", "--select", "gate")
            if message not in tested.output:
                raise SystemExit(f"Expected: {message}\n{tested.output}")
            model_seconds.append(scored.seconds["int_onefold__matching"])
            test_seconds.append(tested.seconds["gate"])

    model, alone = map(statistics.median, (model_seconds, test_seconds))
    print(f"Both report: {message}")
    print(f"int_onefold__matching: {model:.1f} s, the median of {options.runs} runs")
    print(f"entity_resolution: {alone:.1f} s, {alone / model:.2f} times as long")
    if alone > MOST_RATIO * model:
        raise SystemExit(f"That is over {MOST_RATIO} times.")


if __name__ == "__main__":
    main()
