"""The matcher that needs no labels, blocking rules or threshold. `matcher.py` has its steps."""
