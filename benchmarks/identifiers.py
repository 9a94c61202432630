"""Resolving by identifiers beside the same graph's components in networkx."""

import argparse
from itertools import combinations

import duckdb
import networkx as nx
import pyarrow as pa

from benchmarks.harness import dbt, scratch_project, timed
from testbed.project import configure

IDENTIFIERS = {"email": "email", "phone": "phone", "device": "identifier"}
BY_IDENTIFIERS = {
    "attributes": IDENTIFIERS,
    "sources": {"main": {"key": "id"}},
    "matchers": {"shared": "identifiers"},
    "resolvers": {"final": "components"},
}
EDGES = "edge_distributions onefold__identifier_edges"
FROM_SOURCES = f"+onefold__crosswalk {EDGES}"
FROM_EDGES = f"stg_onefold__identifiers+,+onefold__crosswalk {EDGES}"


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


def count_with_onefold(
    records: pa.Table, **edge_quality: int
) -> tuple[int, list[float]]:
    """The entities, and the models' seconds in a first build and in a second one."""
    with scratch_project() as project:
        relation = project.load("customers", records)
        configure(project, relation, BY_IDENTIFIERS, edge_quality=edge_quality)
        # One thread, so that no model's time includes a neighbour's work.
        first = dbt(project, "run", "--threads", "1", "--select", FROM_SOURCES)
        second = dbt(project, "run", "--threads", "1", "--select", FROM_EDGES)
        ((count,),) = project.rows(
            "select count(distinct entity_id) from onefold__crosswalk"
        )
    seconds = [
        sum(run.seconds[name] for name in second.seconds) for run in (first, second)
    ]
    print(
        f"  {count:,} entities. First build {seconds[0]:.1f} s, of which the ledger "
        f"{first.seconds['onefold__ledger']:.1f} s. Second build {seconds[1]:.1f} s.",
        flush=True,
    )
    return count, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    count = parser.parse_args().records
    records, with_hub = customers(count), customers(count, hub_size=count // 10)
    print("Onefold, from edges to crosswalk")
    ours, our_seconds = count_with_onefold(records)
    print("With one email on a tenth of the records, filtered")
    count_with_onefold(with_hub, critical_autofilter=True)
    print("With that email joined on")
    count_with_onefold(with_hub, error_threshold=count)
    theirs, their_seconds = timed(lambda: count_with_networkx(records))
    first, second = (their_seconds / seconds for seconds in our_seconds)
    print(
        f"networkx: {their_seconds:.1f} s, {first:.1f} and {second:.1f} times as long"
    )
    if ours != theirs:
        raise SystemExit(f"networkx found {theirs:,} entities.")


if __name__ == "__main__":
    main()
