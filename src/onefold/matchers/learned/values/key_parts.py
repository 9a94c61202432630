"""The hashes from which blocking keys are made: a value's form, its sound, a rare word."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from onefold.attributes import comparison_of
from onefold.attributes.name_parts import name_parts
from onefold.comparing.comparison import Comparison
from onefold.comparing.words import rarest
from onefold.engines import Table
from onefold.primitives import hashes
from onefold.primitives.arrays import NONE
from onefold.primitives.counts import Counts
from onefold.primitives.parallel import in_parallel
from onefold.primitives.sets import Sets
from onefold.records import Records
from onefold.records.tables import CLEANED, distinct_values
from onefold.records.words import count_shared_words
from onefold.settings import EntityType, LearnedMatcher

RARE_WORD = "rare_word"


@dataclass(frozen=True)
class KeyPart:
    """The part that is named as its attribute holds the forms of the values."""

    name: str
    attributes: tuple[str, ...]


def key_parts(
    records: Records,
    matcher: LearnedMatcher,
    word_counts: Mapping[str, Counts],
    wanted: Collection[KeyPart] | None = None,
) -> dict[KeyPart, Sets]:
    """Each record's hashes for at least the wanted parts, or for all in a fixed order."""
    attributes, names = records.entity_type.attributes, sorted(matcher.attributes)
    comparisons = {
        n: comparison_of(attributes[n])(records.cleaned[n].values) for n in names
    }

    def parts_of(name: str) -> dict[KeyPart, Sets]:
        column, comparison = records.cleaned[name], comparisons[name]
        is_loosened = wanted is None or any(
            each.attributes == (name,) and each.name != name for each in wanted
        )
        looser = comparison.keys() if is_loosened else {}
        if is_loosened and (count := comparison.key_word_count):
            counts = word_counts.get(name, Counts.none())
            looser = {RARE_WORD: rarest(comparison.words, counts, count)} | looser
        return {KeyPart(name, (name,)): column.mapped(comparison.forms)} | {
            KeyPart(f"{kind}({name})", (name,)): column.through(key)
            for kind, key in looser.items()
        }

    by_attribute = in_parallel(parts_of, names)
    parts = {part: each for own in by_attribute for part, each in own.items()}
    return parts | _any_order(records, comparisons)


def count_key_words(
    records: Table, entity_type: EntityType, parts: Collection[KeyPart]
) -> dict[str, Counts]:
    def count(name: str) -> Counts:
        kind = comparison_of(entity_type.attributes[name])
        values = distinct_values(records, CLEANED + name)
        return count_shared_words(values, lambda texts: kind(texts).words)

    worded = (
        each.attributes[0] for each in parts if each.name.startswith(f"{RARE_WORD}(")
    )
    return {name: count(name) for name in worded}


def _any_order(
    records: Records, comparisons: Mapping[str, Comparison]
) -> dict[KeyPart, Sets]:
    """The given and family name, whichever field each is in."""
    if not (found := name_parts(comparisons, records.cleaned)):
        return {}
    given, family = found.values()
    has_both = (given != NONE) & (family != NONE)
    keys = np.where(has_both, hashes.of_numbers(given + family), NONE)
    return {KeyPart(f"any_order({', '.join(found)})", tuple(found)): Sets(keys)}
