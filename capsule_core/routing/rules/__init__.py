"""The routing rules. A file here that defines ``RULE`` adds one; ``rule.py`` says what that is."""
