"""The matcher that takes a weighted mean of fields' scores."""

from onefold.matchers.composite.matcher import compare, match
from onefold.matchers.composite.partitions import score, word_rarities

__all__ = ["compare", "match", "score", "word_rarities"]
