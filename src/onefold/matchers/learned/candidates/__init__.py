"""Step 2: the pairs of profiles that are worth comparing."""
