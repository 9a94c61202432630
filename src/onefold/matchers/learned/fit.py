"""What the learned matcher learns from the data."""

from dataclasses import dataclass

from onefold.arrays import Floats


@dataclass(frozen=True)
class Key:
    """A blocking key, named by its parts, and what it gives."""

    parts: tuple[str, ...]
    is_used: bool
    pair_count: int
    new_pair_count: int
    capped_block_count: int
    largest_block_size: int
    largest_block_record_id: str | None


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
    keys: list[Key]
    model: Model
