"""Step 5: comparisons to scored pairs of records."""
