"""The profiles that a learned matcher compares, and the pairs that they can form."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from onefold.matchers.learned.comparer import Comparer
from onefold.matchers.learned.features import Feature
from onefold.matchers.learned.frequencies import Frequencies
from onefold.matchers.profiles import Profiles
from onefold.matchers.scope import Scope
from onefold.primitives import hashes
from onefold.primitives.arrays import Ints, Mask, packed
from onefold.primitives.column import Column
from onefold.primitives.parallel import in_parallel
from onefold.records import Records
from onefold.settings import LearnedMatcher

# Pool 0 has the sources that may hold duplicates. Each other source is a pool.
MIXED_POOL = 0
TELLING_CHANCE = 1e-3


@dataclass(frozen=True)
class Population:
    """Profiles are numbered in the order of their values, the most varied first.

    That makes neighbours alike, and keeps a batch of pairs to few distinct values.
    """

    records: Records
    matcher: LearnedMatcher
    profiles: Profiles
    scope: Scope
    pools: Ints
    pool_count: int
    comparer: Comparer

    @classmethod
    def of(
        cls,
        records: Records,
        matcher: LearnedMatcher,
        fitted: Mapping[str, Frequencies] | None = None,
    ) -> "Population":
        """With the frequencies of a fit, or else with those of the records."""
        sources = records.entity_type.sources
        duplicate_free = sorted(
            name for name in sources if sources[name].duplicate_free
        )
        pools = np.full(len(records), MIXED_POOL)
        for pool, name in enumerate(duplicate_free, start=1):
            pools[records.is_from([name])] = pool

        names = sorted(matcher.attributes)
        columns = records.cleaned

        def variety(name: str) -> int:
            return fitted[name].variety if fitted else len(columns[name].values)

        by_variety = sorted(names, key=variety, reverse=True)
        scope = Scope.of(records, matcher)
        profiles = Profiles.of(
            scope, [*_sort_keys(map(columns.__getitem__, by_variety)), pools]
        )
        examples = profiles.examples

        def feature(name: str) -> Feature:
            attribute, column = records.entity_type.attributes[name], columns[name]
            return Feature.of(
                attribute, column.take(examples), fitted[name] if fitted else None
            )

        features = sorted(in_parallel(feature, by_variety), key=lambda each: each.name)
        return cls(
            records,
            matcher,
            profiles,
            scope.take(examples),
            pools[examples],
            len(duplicate_free) + 1,
            Comparer(features),
        )

    def __len__(self) -> int:
        return len(self.pools)

    @property
    def features(self) -> list[Feature]:
        return self.comparer.features

    @property
    def by_variety(self) -> list[Feature]:
        """The features, those with the most distinct values first."""
        return sorted(self.features, key=lambda feature: -feature.frequencies.variety)

    @property
    def frequencies(self) -> dict[str, Frequencies]:
        return {feature.name: feature.frequencies for feature in self.features}

    @property
    def title(self) -> str:
        return self.records.entity_type.title_of(self.matcher)

    @property
    def has_one_telling_feature(self) -> bool:
        """Whether only one attribute can single out a record, the rest being coarse."""
        return sum(each.levels[0].u <= TELLING_CHANCE for each in self.features) == 1

    @cached_property
    def hashes(self) -> Ints:
        """A hash of each profile that lasts from build to build."""
        by_feature = in_parallel(Feature.hash_profiles, self.features)
        return reduce(hashes.combined, by_feature, self.pools)

    def hash_pairs(self, left: Ints, right: Ints) -> Ints:
        return hashes.of_numbers(
            self.hashes[left] + self.hashes[right] + (left == right)
        )

    @property
    def loops(self) -> Ints:
        """Packed pairs of a profile with itself, where its own records may match."""
        repeated = self.profiles.repeated
        mixed: Ints = repeated[self.pools[repeated] == MIXED_POOL]
        return packed(mixed, mixed)

    def record_id(self, profile: int) -> str:
        return str(self.records.ids[self.profiles.examples[profile]].as_py())

    def pool_pairs(self, left: Ints, right: Ints) -> Ints:
        """A number for each pair's two pools."""
        if self.pool_count == 1:
            return np.full(len(left), MIXED_POOL)
        ours, theirs = self.pools[left], self.pools[right]
        return np.minimum(ours, theirs) * self.pool_count + np.maximum(ours, theirs)

    def pack(self, left: Ints, right: Ints) -> Ints:
        """One number for each pair of two profiles that may match."""
        return packed(left, right)[self._may_match(left, right)]

    def _may_match(self, left: Ints, right: Ints) -> Mask:
        may_match: Mask = left != right
        if self.records.entity_type.group_key:
            may_match &= self.scope.groups[left] == self.scope.groups[right]
        if self.matcher.left != self.matcher.right:
            may_match &= self.scope.spans_sides(left, right)
        if self.pool_count > 1:
            ours, theirs = self.pools[left], self.pools[right]
            may_match &= (ours != theirs) | (ours == MIXED_POOL)
        return may_match


def _sort_keys(columns: Iterable[Column]) -> Iterator[Ints]:
    for column in columns:
        yield column.first
        if not column.is_scalar:
            yield column.signature
