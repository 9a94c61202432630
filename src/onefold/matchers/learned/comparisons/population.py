"""Some of a matcher's profiles, in memory and ready to be compared."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import pyarrow as pa

from onefold.attributes.name_parts import name_parts
from onefold.comparing.comparison import Meaning
from onefold.matchers.learned.comparisons.features import Feature
from onefold.matchers.learned.comparisons.outcomes import STEPS, Vectors
from onefold.matchers.learned.values.frequencies import Statistics, counts_of
from onefold.matchers.learned.values.pools import MIXED_POOL, PooledScope, pool_pairs
from onefold.primitives.arrays import NONE, Ints, slices
from onefold.primitives.parallel import in_parallel
from onefold.progress import tracked
from onefold.records import Records
from onefold.settings import LearnedMatcher

# A batch prepares the values that it meets, so a larger one repeats less work.
PAIRS_PER_BATCH = 400_000


@dataclass(frozen=True)
class Population:
    title: str
    features: list[Feature]
    """In the order of their names."""
    scope: PooledScope
    pool_sizes: Ints
    """Of all the matcher's profiles, of which these may be a part."""
    sources: Ints
    """For each profile, the source of its example."""

    @classmethod
    def of(
        cls,
        records: Records,
        matcher: LearnedMatcher,
        statistics: Mapping[str, Statistics],
        frequencies: pa.Table,
        pool_sizes: Ints,
    ) -> "Population":
        entity_type, names = records.entity_type, sorted(matcher.attributes)

        def feature(name: str) -> Feature:
            attribute = entity_type.attributes[name]
            counts = counts_of(frequencies, names.index(name))
            return Feature.of(
                attribute, records.cleaned[name], statistics[name], counts
            )

        features = list(in_parallel(feature, names))
        scope = PooledScope.of(records, matcher)
        return cls(
            entity_type.title_of(matcher),
            features,
            scope,
            pool_sizes,
            records.sources.first,
        )

    def __len__(self) -> int:
        return len(self.scope.pools)

    @property
    def total(self) -> int:
        """The number of all the matcher's profiles."""
        return int(self.pool_sizes.sum())

    @property
    def pool_count(self) -> int:
        return len(self.pool_sizes)

    @property
    def has_rivals(self) -> bool:
        """Whether most pairs have a record of a duplicate-free source."""
        mixed = int(self.pool_sizes[MIXED_POOL])
        within_free = int((self.pool_sizes.astype(object) ** 2).sum()) - mixed**2
        return 2 * mixed**2 < self.total**2 - within_free

    def pool_pairs(self, left: Ints, right: Ints) -> Ints:
        return pool_pairs(
            self.scope.pools[left], self.scope.pools[right], self.pool_count
        )

    def compare(self, left: Ints, right: Ints) -> Vectors:
        vectors = np.empty((len(self.features), len(left)), np.int16)

        def compare(task: tuple[slice, int]) -> None:
            part, number = task
            vectors[number, part] = self.features[number].compare(
                left[part], right[part]
            )

        parts = list(slices(len(left), PAIRS_PER_BATCH))
        numbers = np.argsort(
            [len(each.column.values) for each in self.features]
        ).tolist()
        # An attribute's first batch prepares its values, and its others wait for that.
        tasks = [*product(parts[:1], numbers[::-1])]
        tasks += [(part, number) for number in numbers for part in parts[1:]]
        list(tracked(in_parallel(compare, tasks), len(tasks), self.title))
        found = dict(zip((each.name for each in self.features), vectors, strict=True))
        self._find_swapped_names(found, left, right)
        return vectors.T

    @cached_property
    def _name_parts(self) -> dict[str, Ints]:
        comparisons = {each.name: each.comparison for each in self.features}
        return name_parts(
            comparisons, {each.name: each.column for each in self.features}
        )

    def _find_swapped_names(
        self, found: dict[str, Vectors], left: Ints, right: Ints
    ) -> None:
        """Names found in each other's field are swapped.

        Where only one is found, it counts once, and the other field says nothing.
        """
        if not self._name_parts:
            return
        by_name = {each.name: each for each in self.features}
        parts = [by_name[name] for name in self._name_parts]
        given, family = self._name_parts.values()
        is_settled = np.zeros(len(left), np.bool_)
        for part in parts:
            settles = part.outcomes.agrees | part.outcomes.means(
                Meaning.CONTRADICTS, Meaning.SEPARATES
            )
            is_settled |= settles[found[part.name]]
        pairs = np.flatnonzero(~is_settled)
        left, right = left[pairs], right[pairs]
        crossings = np.zeros(len(pairs), np.int64)
        for ours, theirs in (
            (given[left], family[right]),
            (given[right], family[left]),
        ):
            crossings += (ours == theirs) & (ours != NONE)
        for needed, part in zip((2, 1), parts, strict=True):
            swapped = part.comparison.number_of("swapped") * STEPS
            found[part.name][pairs[crossings > 0]] = NONE
            chosen = crossings >= needed
            bands = part.column.mapped(part.bands).first
            found[part.name][pairs[chosen]] = swapped + np.maximum(
                bands[left[chosen]], bands[right[chosen]]
            ).clip(min=0)
