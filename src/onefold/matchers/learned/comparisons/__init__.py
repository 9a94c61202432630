"""Step 3: how the two values of each attribute compare in a pair."""
