"""Connected components of a graph of any size.

While the graph is too large for one partition, each node takes the lowest random name
among its own and its neighbours'. Even a long chain then shrinks by a constant factor.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from onefold.engines.table import PARTITION, Table
from onefold.primitives import hashes
from onefold.primitives.arrays import distinct
from onefold.primitives.graph import closure
from onefold.progress import log

COMPONENTS = pa.schema({"node": pa.int64(), "component": pa.int64()})
# An edge is two integers, so a partition takes many more of them than of records.
EDGES_PER_RECORD = 10


def components(edges: Table, round_number: int = 1) -> Table:
    """COMPONENTS of the nodes in `left_node` and `right_node`, which are hashes."""
    engine = edges.engine
    if edges.partition_count(EDGES_PER_RECORD) == 1:
        return engine.map_partitions(_in_memory, COMPONENTS, edges=edges).cached()

    log.info("Finding components: round %d.", round_number)
    ours, theirs = (engine.digest(end, str(round_number)) for end in ("node", "other"))
    names = edges.query(
        f"""
        select node, min(least({ours}, {theirs})) as name from (
            select left_node as node, right_node as other from this
            union all
            select right_node as node, left_node as other from this
        )
        group by node
        """
    ).cached()
    contracted = edges.query(
        """
        select distinct
            least(lefts.name, rights.name) as left_node,
            greatest(lefts.name, rights.name) as right_node
        from this
        join names as lefts on this.left_node = lefts.node
        join names as rights on this.right_node = rights.node
        where lefts.name != rights.name
        """,
        names=names,
    ).cached()
    return names.query(
        """
        select this.node, coalesce(onward.component, this.name) as component
        from this left join onward on this.name = onward.node
        """,
        onward=components(contracted, round_number + 1),
    ).cached()


def components_of(edges: Table) -> Table:
    """The same for edges between any values in the first two columns, by their digests."""
    digest, (left, right, *_) = edges.engine.digest, edges.columns
    hashed = edges.query(
        f"select {digest(left)} as left_node, {digest(right)} as right_node from this"
    )
    return components(hashed.cached())


def in_components(table: Table, found: Table, node: str) -> Table:
    """With each row's `component`. `node` is SQL, and one with no edge is its own."""
    return table.query(
        f"""
        select this.*, coalesce(component, {node}) as component
        from this left join found on {node} = found_node
        """,
        found=found.select("component", found_node="node"),
    )


def by_component(count: int, edges: Table, **tables: Table) -> dict[str, Table]:
    """The tables in partitions that keep connected rows together."""
    return tables if count == 1 else partitioned(count, components_of(edges), **tables)


def partitioned(count: int, found: Table, **tables: Table) -> dict[str, Table]:
    """The same with the components at hand. A table's first column is its node."""

    def of(table: Table) -> Table:
        own = ", ".join(map(table.engine.quoted, table.columns))
        return in_components(table, found, table.engine.digest(table.columns[0])).query(
            f"select {own}, component % {count} as {PARTITION} from this"
        )

    return {name: of(table) for name, table in tables.items()}


def _in_memory(edges: pa.Table) -> Iterator[pa.Table]:
    ends = [edges[name].to_numpy() for name in ("left_node", "right_node")]
    nodes = distinct(np.concatenate(ends))
    firsts = closure(len(nodes), *map(hashes.Index(nodes).positions, ends))
    yield pa.table([nodes, nodes[firsts]], schema=COMPONENTS)
