"""The app and the command line around ``capsule_core``."""
