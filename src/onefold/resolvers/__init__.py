"""Resolvers turn links into clusters.

A clustering is an array that gives, for each record, the first record of its cluster.
"""
