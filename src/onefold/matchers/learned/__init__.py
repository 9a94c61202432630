"""The matcher that needs no labels, no blocking rules and no threshold."""
