"""What a composite matcher refuses, and in which words."""

from collections.abc import Collection
from typing import NoReturn

import numpy as np

from onefold.errors import OnefoldError
from onefold.matchers.links import TOLERANCE
from onefold.matchers.scope import BOTH, LEFT, RIGHT
from onefold.primitives.arrays import Floats, Ints, pair_count
from onefold.settings import CompositeMatcher, EntityType, TargetField

SIDES = LEFT, RIGHT, BOTH
SHORT_TEXT, LONG_TEXT = 16, 1_000
WORD_BY_WORD_COST = 100


def pairs_by_block(on_left: Ints, on_right: Ints, on_both: Ints) -> Ints:
    """From each block's number of profiles on each of the SIDES."""
    return on_left * on_right + (on_left + on_right) * on_both + pair_count(on_both)


def cost_of_long_texts(lengths: Floats, target: TargetField) -> Floats:
    """In pairs of short texts. The work on two texts grows with the product of their lengths."""
    by_word = WORD_BY_WORD_COST if target.consider_term_frequency else 1
    return np.where(lengths > LONG_TEXT, by_word * (lengths / SHORT_TEXT) ** 2, 0)


def refuse_block(
    entity_type: EntityType,
    matcher: CompositeMatcher,
    setting: str,
    block: str,
    record_count: int,
    count: str,
) -> NoReturn:
    noun = "pairs to compare" if setting == "max_block_pairs" else "matching pairs"
    raise OnefoldError(
        f"{entity_type.title_of(matcher)}: the block [{block}] has {record_count:,} "
        f"records and {count} {noun}, over the limit of {getattr(matcher, setting):,}. "
        "Add a field with match_type: exact to split the block, exclude the value if "
        f"it is a placeholder, or raise the matcher's {setting}."
    )


def require_reachable_threshold(
    entity_type: EntityType, matcher: CompositeMatcher, filled: Collection[str]
) -> None:
    """`filled` are the fields in which any of the matcher's records has a value."""
    targets = matcher.weighted_fields
    empty = [target for target in targets if target.field_name not in filled]
    kept = sum(target.weight for target in targets if target not in empty)
    lost = sum(target.weight for target in empty if target.on_missing == "zero")
    best = kept / (kept + lost) if kept else 0
    if empty and best < matcher.least_score - TOLERANCE:
        raise OnefoldError(
            f"{entity_type.title_of(matcher)}: no record has a value for "
            f"{', '.join(target.field_name for target in empty)}, so no pair can score "
            f"above {best:.3g} and the threshold {matcher.least_score} "
            "is unreachable. Check the source's columns and onefold__rejected_values, "
            "remove the field, or give it on_missing: skip."
        )
