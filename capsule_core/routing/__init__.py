"""Routing rules, and the Trace that records a routing. Start with rules/dynamic.py."""
