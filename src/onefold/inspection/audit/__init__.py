"""A sample of pairs whose answers tell how accurate the entities are."""
