"""Removing what is left of deleted records."""
