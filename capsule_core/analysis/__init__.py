"""Measuring and changing the pose of a digit."""
