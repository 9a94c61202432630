"""A language model's suggestions for reviews. Only `endpoint` needs the `assist` extra."""
