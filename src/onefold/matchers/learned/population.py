"""The profiles that a learned matcher compares, and the pairs that they can form."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from onefold.arrays import Floats, Ints, Mask, Pairs, encode, offsets_of, order_by
from onefold.matchers.learned.features import Feature
from onefold.matchers.learned.observations import Comparer
from onefold.matchers.profiles import Profiles
from onefold.matchers.scope import Scope
from onefold.parallel import in_parallel
from onefold.records import Records
from onefold.settings import LearnedMatcher

# Pool 0 has the sources that may hold duplicates. Each other source is a pool.
MIXED_POOL = 0
TELLING_CHANCE = 1e-3


@dataclass(frozen=True)
class Population:
    records: Records
    matcher: LearnedMatcher
    profiles: Profiles
    scope: Scope
    pools: Ints
    pool_count: int
    comparer: Comparer

    @classmethod
    def of(cls, records: Records, matcher: LearnedMatcher) -> "Population":
        sources = records.entity_type.sources
        duplicate_free = sorted(
            name for name in sources if sources[name].duplicate_free
        )
        pools = np.full(len(records), MIXED_POOL)
        for pool, name in enumerate(duplicate_free, start=1):
            pools[records.is_from([name])] = pool
        columns = {name: records.cleaned[name] for name in sorted(matcher.attributes)}
        scope = Scope.of(records, matcher)
        profiles = Profiles.of(
            scope, [pools, *(each.signature for each in columns.values())]
        )
        features = in_parallel(
            lambda name: Feature.of(
                records.entity_type.attributes[name],
                columns[name].take(profiles.examples),
            ),
            columns,
        )
        return cls(
            records,
            matcher,
            profiles,
            scope.take(profiles.examples),
            pools[profiles.examples],
            len(duplicate_free) + 1,
            Comparer(list(features)),
        )

    def __len__(self) -> int:
        return len(self.pools)

    @property
    def features(self) -> list[Feature]:
        return self.comparer.features

    @property
    def by_variety(self) -> list[Feature]:
        """The features, those with the most distinct values first."""
        return sorted(self.features, key=lambda feature: -len(feature.holders))

    @property
    def title(self) -> str:
        return self.records.entity_type.title_of(self.matcher)

    @property
    def has_one_telling_feature(self) -> bool:
        """Whether only one attribute can single out a record, the rest being coarse."""
        return sum(each.levels[0].u <= TELLING_CHANCE for each in self.features) == 1

    @cached_property
    def groups(self) -> Ints:
        return encode(self.scope.groups)

    @property
    def loops(self) -> Ints:
        """Packed pairs of a profile with itself, where its own records may match."""
        repeated = self.profiles.repeated
        mixed: Ints = repeated[self.pools[repeated] == MIXED_POOL]
        return mixed * (len(self) + 1)

    def record_id(self, profile: int) -> str:
        return str(self.records.ids[self.profiles.examples[profile]].as_py())

    def may_match(self, left: Ints, right: Ints) -> Mask:
        """For two different profiles of one group."""
        ours, theirs = self.pools[left], self.pools[right]
        is_open = (ours != theirs) | (ours == MIXED_POOL)
        return np.asarray(
            self.scope.spans_sides(left, right) & is_open & (left != right)
        )

    def pool_pairs(self, left: Ints, right: Ints) -> Ints:
        """A number for each pair's two pools."""
        ours, theirs = self.pools[left], self.pools[right]
        return np.minimum(ours, theirs) * self.pool_count + np.maximum(ours, theirs)

    def pack(self, left: Ints, right: Ints) -> Ints:
        """One number for each pair that may match, whichever way round it is."""
        packed = np.minimum(left, right) * len(self) + np.maximum(left, right)
        return np.asarray(packed[self.may_match(left, right)])

    def unpack(self, packed: Ints) -> Pairs:
        return np.divmod(packed, max(len(self), 1))

    def random_pairs(self, draws: int) -> tuple[Ints, Floats]:
        """Packed pairs, each with the number of possible pairs that it stands for."""
        generator = np.random.default_rng(0)
        sizes = np.bincount(self.groups)
        left = generator.integers(len(self), size=draws)
        groups = self.groups[left]
        places = offsets_of(sizes)[groups] + generator.integers(sizes[groups])
        packed = self.pack(left, order_by(self.groups)[places])
        group_sizes = sizes[self.groups[self.unpack(packed)[0]]]
        return packed, group_sizes * len(self) / (2 * draws)
