"""The requests that pages send, one module for each subject. Importing one registers its kinds."""

from dashboard.answers import (
    about,
    capsule,
    card,
    claims,
    claims_live,
    exports,
    home,
    links,
    pose,
    routing,
    routing_tabs,
)

__all__ = [
    "about",
    "capsule",
    "card",
    "claims",
    "claims_live",
    "exports",
    "home",
    "links",
    "pose",
    "routing",
    "routing_tabs",
]
