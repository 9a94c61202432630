"""Step 4: what comparisons are worth, fitted on a sample and then stored."""
