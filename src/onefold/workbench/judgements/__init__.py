"""The judgements seed: its rows, its text, and safe changes to it."""
