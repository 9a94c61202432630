"""What the learned matcher learns from the data."""

from dataclasses import dataclass

import numpy as np

from onefold.matchers.learned.frequencies import Frequencies
from onefold.primitives.arrays import Floats, Ints, distinct, is_in_sorted

WITNESSES = 2048


@dataclass(frozen=True)
class Key:
    """A blocking key, named by its parts, and what it gives."""

    parts: tuple[str, ...]
    is_used: bool = False
    pair_count: int = 0
    new_pair_count: int = 0
    capped_block_count: int = 0
    largest_block_size: int = 0
    largest_block_record_id: str | None = None
    largest_block_profile: int | None = None
    """What stands for that record until its id is looked up."""


@dataclass(frozen=True)
class Weights:
    """One attribute's parameters."""

    m: Floats
    """Each level's share of matches, with a row for each context."""
    u: Floats
    """The same for strangers."""
    stranger_shares: Floats
    """By a value's number of holders, in bands: how many of their pairs are strangers."""
    kinship: Floats
    """The chances that relatives share the value, have a like one, or have their own."""
    alike: Floats
    """Each level's share of the relatives who have a like value."""


@dataclass(frozen=True)
class Model:
    match_odds: Floats
    """The odds of a match before any evidence, for each pair of pools."""
    related_odds: float
    """The same for relatives. It is 0 where the attributes cannot tell them apart."""
    weights: list[Weights]
    decision_bits: float
    is_fitted: bool


@dataclass(frozen=True)
class Fit:
    """All that a pair's score depends on, beside the two records and their rivals."""

    keys: list[Key]
    largest_block: int
    frequencies: dict[str, Frequencies]
    model: Model
    witnesses: Ints
    """The lowest hashes of the profiles that it was made on."""

    def comparable(self, profile_hashes: Ints) -> Ints:
        """The hashes that would be among the witnesses, had the fit seen their profiles."""
        if len(self.witnesses) < WITNESSES:
            return profile_hashes
        return np.asarray(profile_hashes[profile_hashes <= self.witnesses[-1]])

    def unseen_share(self, comparable: Ints) -> float:
        """An estimate of the share of some profiles that are new to it."""
        is_unseen = ~is_in_sorted(comparable, self.witnesses)
        return float(is_unseen.sum() / max(len(is_unseen), 1))


def lowest_hashes(profile_hashes: Ints) -> Ints:
    return distinct(profile_hashes)[:WITNESSES].copy()
