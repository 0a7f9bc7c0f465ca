"""A network whose capsules are poses. Read geometry, parts, network, wholes, numbers in order."""
