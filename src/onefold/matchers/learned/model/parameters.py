"""What the learned matcher learns from the data."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum

import numpy as np

from onefold.matchers.learned.candidates.keys import Key, Parts
from onefold.matchers.learned.values.frequencies import Statistics
from onefold.primitives.arrays import Floats, Ints

# The classes of pairs, beside the strangers. All after the first are look-alikes.
MATCHES, RELATIVES = 0, 1
# Among a class's shares of the levels, the last is that of unrelated values.
UNRELATED = -1


class Context(IntEnum):
    """How the attributes that this one depends on compare: a postcode's town, say.

    Weighing a level within its context keeps one fact from counting twice, be it a
    shared home or a move.
    """

    ALONE = 0
    AFTER_AGREEMENT = 1
    AFTER_DISAGREEMENT = 2


@dataclass(frozen=True)
class Role:
    """How one attribute stands to the others, which are given by their places."""

    parents: tuple[int, ...] = ()
    """The coarser attributes that it depends on."""
    repeats: tuple[int, ...] = ()
    """The attributes that hold all of it, so that it counts for nothing itself."""
    is_identifying: bool = False
    """Whether it tells look-alikes apart, as a given name or a title does."""
    is_distinguishing: bool = False
    """Whether it tells records of one name apart, as a size does."""
    completes_key: bool = False
    """Whether it is the last such attribute. Where it agrees in its context, no look-alikes do."""


@dataclass(frozen=True)
class Chance:
    """How one attribute compares where the two values are unrelated."""

    u: Floats
    """Each level's share, by context."""
    by_band: Floats
    """The same given the values' frequency band: by context, level and band."""


@dataclass(frozen=True)
class Weights:
    """One attribute's parameters."""

    role: Role
    chance: Chance
    shares: Floats
    """By class, context and level: the pairs whose two values are linked, not unrelated."""
    taught_bits: Floats
    """What judgements add to each level."""

    def ratios(self, chance: Floats) -> tuple[Floats, Floats]:
        """How much likelier a class makes a level than strangers do, in two parts.

        One is from its linked values, and one from its unrelated values. `chance` is by
        context, level and band, and the parts by class and then those.
        """
        shares = self.shares[..., np.newaxis]
        linked, unrelated = shares / chance, shares[:, :, [UNRELATED]]
        linked[:, :, UNRELATED] = 0
        if self.role.repeats:
            linked[:], unrelated[:] = 0, 1
        return linked, unrelated

    @property
    def m(self) -> Floats:
        """Each level's share of the matches, by context."""
        chance = self.chance.u[..., np.newaxis]
        return np.asarray((np.add(*self.ratios(chance))[MATCHES] * chance)[..., 0])


@dataclass(frozen=True)
class Model:
    match_odds: Floats
    """Matches for each pair of strangers, by pair of pools."""
    lookalike_odds: Floats
    """The same for each class of look-alikes, of which the relatives are the first."""
    weights: list[Weights]
    decision_bits: float
    is_fitted: bool


@dataclass(frozen=True)
class Fit:
    """With the frequencies, all that a score depends on beside two records and their rivals."""

    keys: list[Key]
    largest_block: int
    statistics: dict[str, Statistics]
    model: Model
    lowest_profiles: Ints
    """A sample of the profiles that it was made on."""
    judgement_count: int
    settings_digest: str
    fitted_at: datetime

    @property
    def used_keys(self) -> list[Parts]:
        return [key.parts for key in self.keys if key.is_used]

    @property
    def by_variety(self) -> list[str]:
        """The attributes, those with the most distinct values first."""
        return sorted(
            self.statistics, key=lambda name: (-self.statistics[name].variety, name)
        )
