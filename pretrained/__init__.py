"""Trained weights and their model cards. Installed as ``capsule_core.pretrained``."""
