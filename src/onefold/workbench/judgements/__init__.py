"""Answers, and the judgements in which they are kept."""
