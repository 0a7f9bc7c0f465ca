"""A capsule network whose routing can be looked at.

The names exported here are the stable interface. Everything in the submodules may change.
"""

from capsule_core.checkpoint import load_model
from capsule_core.config import CapsNetConfig
from capsule_core.errors import InputError
from capsule_core.ink.pictures import read_picture
from capsule_core.ink.strokes import render_strokes
from capsule_core.losses import margin_loss, reconstruction_loss, total_loss
from capsule_core.network import CapsNet
from capsule_core.routing import Routing, route
from capsule_core.rule import Iteration, Line, Rule, register_rule
from capsule_core.squash import squash
from capsule_core.trace import Trace

__all__ = [
    "CapsNet",
    "CapsNetConfig",
    "InputError",
    "Iteration",
    "Line",
    "Routing",
    "Rule",
    "Trace",
    "load_model",
    "margin_loss",
    "read_picture",
    "reconstruction_loss",
    "register_rule",
    "render_strokes",
    "route",
    "squash",
    "total_loss",
]
