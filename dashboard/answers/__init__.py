"""The requests that pages send, one module for each subject. Importing one registers its kinds."""

from dashboard.answers import (
    about,
    card,
    claims,
    claims_live,
    exports,
    home,
    lessons,
    links,
    pose,
    routing,
    views,
)

__all__ = [
    "about",
    "card",
    "claims",
    "claims_live",
    "exports",
    "home",
    "lessons",
    "links",
    "pose",
    "routing",
    "views",
]
