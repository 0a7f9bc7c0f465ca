"""Measuring and changing the pose of a digit. What follows from a trace is in dashboard/web/trace/."""
