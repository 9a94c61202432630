"""Step 3: the pairs of profiles that are worth comparing."""
