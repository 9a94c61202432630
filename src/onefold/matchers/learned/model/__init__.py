"""Step 2: what comparisons are worth, fitted on a sample and then stored."""
