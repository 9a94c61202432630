"""The parts from which attribute types build their comparisons."""
