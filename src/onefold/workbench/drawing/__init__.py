"""The geometry of what the templates draw."""
