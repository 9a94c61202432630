"""The matcher that takes a weighted mean of fields' scores."""

from onefold.matchers.composite.matcher import match

__all__ = ["match"]
