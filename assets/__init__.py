"""Sample digits and pictures. Installed as ``capsule_core.assets``."""
