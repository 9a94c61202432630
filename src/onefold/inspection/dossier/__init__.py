"""One entity, briefly and without `local_only` values, for a person or a language model."""
