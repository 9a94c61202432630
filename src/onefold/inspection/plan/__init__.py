"""What the next build would do, found by running it on a copy of the warehouse."""
