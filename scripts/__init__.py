"""Development scripts, and what they share with the tests and the benchmarks."""
