"""A network whose capsules are poses. docs/poses.md describes it.

network.py has the whole forward pass. Then read geometry, parts, voting, wholes, agreement and
numbers, in that order. memory.py is how a symbol is taught.
"""
