"""Fast operations on numpy and Arrow arrays, which know nothing of entities."""
