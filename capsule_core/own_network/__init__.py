"""Capturing and checking the routing of someone's own network."""
