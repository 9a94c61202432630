"""Cleaned records: how values become them, and how matchers and resolvers read them."""

from onefold.records.records import Records

__all__ = ["Records"]
