"""Step 4: how the two values of each attribute compare in a pair."""
