"""What tests and benchmarks share: scratch projects, servers, and data with known answers."""
