"""Resolving by identifiers beside the same graph's components in networkx."""

import argparse
from itertools import combinations

import duckdb
import networkx as nx
import pyarrow as pa

from benchmarks.harness import scratch_project, timed

IDENTIFIERS = {"email": "email", "phone": "phone", "device": "identifier"}
BEFORE_EDGES = {
    "stg_onefold__source_shapes",
    "stg_onefold__records",
    "onefold__observations",
    "int_onefold__cleaned_records",
    "onefold__rejected_values",
}


def customers(count: int, hub_size: int = 0) -> pa.Table:
    """About two records a person, who has two emails, a phone and three devices."""
    return duckdb.sql(
        f"""
        select
            id::varchar as id,
            if(id < {hub_size}, 'desk', 'user' || person || '.' || hash(id, 1) % 2)
                || '@example.com' as email,
            '+1415' || (2000000 + person) as phone,
            'device-' || person || '-' || hash(id, 2) % 3 as device
        from (
            select range as id, hash(range) % {count * 2 // 3} as person
            from range({count})
        )
        """
    ).to_arrow_table()


def count_with_networkx(records: pa.Table) -> int:
    """The graph has an edge between any two identifiers of a record, its key included."""
    graph: nx.Graph[str] = nx.Graph()
    for row in zip(*(column.to_pylist() for column in records.columns), strict=True):
        graph.add_edges_from(combinations(row, 2))
    return len(list(nx.connected_components(graph)))


def count_with_onefold(records: pa.Table, **edge_quality: int) -> tuple[int, float]:
    with scratch_project() as project:
        person = {
            "attributes": IDENTIFIERS,
            "sources": {
                "main": {"relation": project.load("customers", records), "key": "id"}
            },
            "matchers": {"shared": "identifiers"},
            "resolvers": {"final": "components"},
        }
        project.configure(
            {"entity_types": {"person": person}, "edge_quality": edge_quality}
        )
        _, whole_seconds = timed(project.build)
        # One thread, so that no model's time includes a neighbour's work.
        run = project.build("--threads", "1")
        _, view_seconds = timed(lambda: project.table("from edge_distributions"))
        ((count,),) = project.rows(
            "select count(distinct entity_id) from onefold__crosswalk"
        )
    models = {name for name, status in run.statuses.items() if status == "success"}
    seconds = sum(run.seconds[name] for name in models - BEFORE_EDGES)
    print(
        f"  {count:,} entities. Edges to crosswalk {seconds:.1f} s, "
        f"edge test {run.seconds['test_edge_quality_thresholds']:.1f} s, "
        f"whole build {whole_seconds:.1f} s, "
        f"reading all of edge_distributions {view_seconds:.1f} s",
        flush=True,
    )
    return count, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    count = parser.parse_args().records
    records, with_hub = customers(count), customers(count, hub_size=count // 10)
    print("Onefold")
    ours, our_seconds = count_with_onefold(records)
    print("Onefold, with one email on a tenth of the records, filtered")
    count_with_onefold(with_hub, critical_autofilter=True)
    print("Onefold, with that email joined on")
    count_with_onefold(with_hub, error_threshold=count)
    theirs, their_seconds = timed(lambda: count_with_networkx(records))
    print(
        f"networkx: {their_seconds:.1f} s, {their_seconds / our_seconds:.1f} times as long"
    )
    if ours != theirs:
        raise SystemExit(f"networkx found {theirs:,} entities.")


if __name__ == "__main__":
    main()
