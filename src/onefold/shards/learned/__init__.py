"""The learned matcher in shards.

Profiles are numbered over all shards as they would be in one. Each lives in a home, a
shard with a run of those numbers, from which other shards fetch the ones that they need.
"""
