"""The matcher that takes a weighted mean of fields' scores."""

from onefold.matchers.composite.matcher import compare, match

__all__ = ["compare", "match"]
