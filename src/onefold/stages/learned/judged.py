"""The pairs that people have judged, as labels for a fit."""

from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.engines.parcels import Parcels
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.teaching import Labels
from onefold.matchers.scope import Scope
from onefold.primitives.arrays import NONE, as_ints, as_mask, distinct
from onefold.primitives.strings import Strings
from onefold.records import Records
from onefold.settings import LearnedMatcher
from onefold.stages import tables

JUDGED = pa.schema([*tables.PAIRS, ("verdict", pa.string())])


class Judged:
    """The judgements, and those of a matcher's records that they name."""

    def __init__(
        self, pairs: pa.Table, records: Parcels[Records], matcher: LearnedMatcher
    ) -> None:
        self._pairs = pairs.sort_by([(name, "ascending") for name in JUDGED.names])
        ids = pa.chunked_array(self._ends).unique()

        def named_in(part: Records) -> Iterator[tuple[Records, Strings, Strings]]:
            """With the id of each record that holds a named one, as a cluster does."""
            rows = part.rows_of(ids)
            in_scope = np.append(Scope.of(part, matcher).groups, NONE)[rows] != NONE
            if in_scope.any():
                rows = rows[in_scope]
                yield (
                    part.take(distinct(rows)),
                    ids.filter(in_scope),
                    part.ids.take(rows),
                )

        self._found = records.flat_map(named_in).collect() if len(pairs) else []

    @property
    def _ends(self) -> list[Strings]:
        return [self._pairs[side].combine_chunks() for side in tables.PAIRS.names]

    def labels(self, population_of: Callable[[Records], Population]) -> Labels | None:
        if not self._found:
            return None
        parts, named, holders = zip(*self._found, strict=True)
        records = Records.merge(parts)
        population = population_of(records)
        profiles = population.profiles.numbers[
            records.rows_of(pa.concat_arrays(holders))
        ]
        left, right = (
            np.append(profiles, NONE)[
                as_ints(pc.index_in(ids, pa.concat_arrays(named)))
            ]
            for ids in self._ends
        )
        has_both = (left != NONE) & (right != NONE)
        is_same = as_mask(pc.equal(self._pairs["verdict"], "same"))
        return Labels.of(population, left[has_both], right[has_both], is_same[has_both])
