"""Step 1: records to profiles, with their key parts and the frequencies of their values."""
