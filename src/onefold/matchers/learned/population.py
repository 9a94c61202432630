"""The profiles that a learned matcher compares, and the pairs that they can form."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from onefold.matchers.learned.comparer import Comparer
from onefold.matchers.learned.features import Feature
from onefold.matchers.learned.frequencies import Frequencies
from onefold.matchers.learned.roster import MIXED_POOL, Roster, hash_pairs
from onefold.matchers.profiles import Profiles
from onefold.matchers.scope import Scope
from onefold.primitives import hashes
from onefold.primitives.arrays import NONE, Ints, packed
from onefold.primitives.parallel import in_parallel
from onefold.records import Records
from onefold.settings import LearnedMatcher


@dataclass(frozen=True)
class Population:
    """A matcher's profiles, or a shard's part of them."""

    records: Records
    matcher: LearnedMatcher
    profiles: Profiles
    roster: Roster
    pool_sizes: Ints
    """Of all the matcher's profiles, also where these are a part."""
    comparer: Comparer

    @classmethod
    def of(
        cls,
        records: Records,
        matcher: LearnedMatcher,
        fitted: Mapping[str, Frequencies] | None = None,
    ) -> "Population":
        """With the frequencies of a fit, or else with those of the records."""
        records = in_scope(records, matcher)
        varieties = {
            name: fitted[name].variety if fitted else len(records.cleaned[name].values)
            for name in matcher.attributes
        }
        profiles = profiles_of(records, matcher, varieties)
        examples = profiles.examples

        def feature(name: str) -> Feature:
            attribute, column = (
                records.entity_type.attributes[name],
                records.cleaned[name],
            )
            return Feature.of(
                attribute, column.take(examples), fitted[name] if fitted else None
            )

        features = in_parallel(feature, _by_variety(varieties))
        pools = pools_of(records)[examples]
        return cls(
            records,
            matcher,
            profiles,
            Roster(profiles.scope.take(examples), pools),
            count_pools(records, pools),
            Comparer(sorted(features, key=lambda each: each.name)),
        )

    def __len__(self) -> int:
        return len(self.roster)

    @property
    def total(self) -> int:
        """The number of all the matcher's profiles."""
        return int(self.pool_sizes.sum())

    @property
    def pools(self) -> Ints:
        return self.roster.pools

    @property
    def pool_count(self) -> int:
        return len(self.pool_sizes)

    @property
    def has_rivals(self) -> bool:
        """Whether most pairs have a record of a duplicate-free source."""
        mixed = int(self.pool_sizes[MIXED_POOL])
        within_free = int((self.pool_sizes.astype(object) ** 2).sum()) - mixed**2
        return 2 * mixed**2 < self.total**2 - within_free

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

    @cached_property
    def hashes(self) -> Ints:
        """A hash of each profile that lasts from build to build."""
        by_feature = in_parallel(Feature.hash_profiles, self.features)
        return reduce(hashes.combined, by_feature, self.pools)

    def hash_pairs(self, left: Ints, right: Ints) -> Ints:
        return hash_pairs(self.hashes, left, right)

    @property
    def loops(self) -> Ints:
        """Packed pairs of a profile with itself, where its own records may match."""
        repeated = self.profiles.repeated
        mixed: Ints = repeated[self.pools[repeated] == MIXED_POOL]
        return packed(mixed, mixed)

    def ids_of(self, profiles: Ints) -> list[str]:
        """A record of each."""
        return list(self.records.ids.take(self.profiles.examples[profiles]).to_pylist())

    def pool_pairs(self, left: Ints, right: Ints) -> Ints:
        """A number for each pair's two pools."""
        if self.pool_count == 1:
            return np.full(len(left), MIXED_POOL)
        ours, theirs = self.pools[left], self.pools[right]
        return np.minimum(ours, theirs) * self.pool_count + np.maximum(ours, theirs)


def in_scope(records: Records, matcher: LearnedMatcher) -> Records:
    """Only the records that the matcher may pair count towards its frequencies."""
    rows = np.flatnonzero(Scope.of(records, matcher).groups != NONE)
    if len(rows) == len(records):
        return records
    return records.with_only(matcher.attributes).take(rows)


def profiles_of(
    records: Records, matcher: LearnedMatcher, varieties: Mapping[str, int]
) -> Profiles:
    """Numbered in the order of their values, the most varied first.

    That makes neighbours alike, and keeps a batch of pairs to few distinct values.
    """
    signatures = [records.cleaned[name].signature for name in _by_variety(varieties)]
    return Profiles.of(Scope.of(records, matcher), [*signatures, pools_of(records)])


def pools_of(records: Records) -> Ints:
    pools = np.full(len(records), MIXED_POOL)
    for pool, name in enumerate(records.entity_type.duplicate_free_sources, start=1):
        pools[records.is_from([name])] = pool
    return pools


def count_pools(records: Records, pools: Ints) -> Ints:
    return np.bincount(
        pools, minlength=len(records.entity_type.duplicate_free_sources) + 1
    )


def _by_variety(varieties: Mapping[str, int]) -> list[str]:
    return sorted(varieties, key=lambda name: (-varieties[name], name))
