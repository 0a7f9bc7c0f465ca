"""The lessons' requests."""

from dashboard.answers.lessons import drawings, network

__all__ = ["drawings", "network"]
