"""Matchers score pairs of records and decide nothing."""
