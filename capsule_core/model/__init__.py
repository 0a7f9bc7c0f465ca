"""The paper's network and its losses. Start with network.py."""
