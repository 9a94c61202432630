"""Comparing a table of pairs, in partitions that each get the values that they need."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from onefold.engines import Table
from onefold.matchers.learned.comparisons.outcomes import Vectors
from onefold.matchers.learned.comparisons.population import Population
from onefold.matchers.learned.values.frequencies import Statistics, frequencies_for
from onefold.matchers.learned.values.profiles import Profiles
from onefold.primitives import hashes
from onefold.primitives.arrays import order_by
from onefold.records import Records

ENDS = "left_profile", "right_profile"
POOLS = "left_pool", "right_pool"
# A partition of so many pairs for each record has about as many records as any other.
PAIRS_PER_RECORD = 3


def comparisons_schema(attribute_count: int) -> pa.Schema:
    outcomes = (f"outcome_{number}" for number in range(attribute_count))
    return pa.schema(
        dict.fromkeys(ENDS, pa.int64()) | dict.fromkeys((*POOLS, *outcomes), pa.int16())
    )


def vectors_in(comparisons: pa.Table) -> Vectors:
    names = (name for name in comparisons.column_names if name.startswith("outcome_"))
    return np.stack([comparisons[name].to_numpy() for name in names]).T


@dataclass(frozen=True)
class Comparer:
    profiles: Profiles
    statistics: Mapping[str, Statistics]
    frequencies: Table

    def compare(self, pairs: Table) -> Table:
        """A row of comparisons for each of the pairs that may match."""
        profiles, statistics = self.profiles, self.statistics
        entity_type = profiles.entity_type
        matcher = profiles.matcher
        pool_sizes = profiles.pool_sizes
        schema = comparisons_schema(len(statistics))

        def compare(
            pairs: pa.Table, values: pa.Table, frequencies: pa.Table
        ) -> Iterator[pa.Table]:
            records, ids = Records.of(entity_type, values), values["profile"].to_numpy()
            del values
            population = Population.of(
                records, matcher, statistics, frequencies, pool_sizes
            )
            order = hashes.order(ids)
            index = hashes.Index(ids[order])
            left, right = (
                order[index.positions(pairs[end].to_numpy())] for end in ENDS
            )
            chosen = order_by(left)
            chosen = chosen[population.scope.may_match(left, right)[chosen]]
            left, right, pools = left[chosen], right[chosen], population.scope.pools
            vectors = population.compare(left, right)
            yield pa.table(
                [ids[left], ids[right], pools[left], pools[right], *vectors.T],
                schema=schema,
            )

        pairs = _with_neighbours_together(pairs.cached())
        values = profiles.values_for(pairs, *ENDS).cached()
        frequencies = frequencies_for(self.frequencies, values, entity_type, matcher)
        return pairs.engine.map_partitions(
            compare, schema, pairs=pairs, values=values, frequencies=frequencies
        ).cached()


def _with_neighbours_together(pairs: Table) -> Table:
    """A pair goes where its lowest neighbour does, so few profiles are needed twice."""
    count = pairs.partition_count(PAIRS_PER_RECORD)
    if count == 1:
        return pairs
    with_lowest = pairs.query(
        """
        select this.*, coalesce(lowest, this.left_profile) as lowest
        from this left join (
            select right_profile, min(left_profile) as lowest from this group by right_profile
        ) as neighbours on this.left_profile = neighbours.right_profile
        """
    )
    return with_lowest.partitioned(count, "lowest").cached()
