"""Measurements of speed and accuracy. Run each with ``python -m benchmarks.NAME``."""
