"""A capsule network whose routing can be looked at.

The names exported here are the stable interface. Everything in the submodules may change.
"""

from capsule_core.errors import InputError
from capsule_core.formats.checkpoint import load_model
from capsule_core.ink.pictures import read_picture
from capsule_core.ink.strokes import render_sheet, render_strokes
from capsule_core.model.config import CapsNetConfig
from capsule_core.model.losses import margin_loss, reconstruction_loss, total_loss
from capsule_core.model.network import CapsNet
from capsule_core.model.poses.network import PoseNet
from capsule_core.model.poses.scene import Scene
from capsule_core.routing.route import Routing, route
from capsule_core.routing.rule import Iteration, Line, Rule, register_rule
from capsule_core.routing.squash import squash
from capsule_core.routing.trace import Trace

__all__ = [
    "CapsNet",
    "CapsNetConfig",
    "InputError",
    "Iteration",
    "Line",
    "PoseNet",
    "Routing",
    "Rule",
    "Scene",
    "Trace",
    "load_model",
    "margin_loss",
    "read_picture",
    "reconstruction_loss",
    "register_rule",
    "render_sheet",
    "render_strokes",
    "route",
    "squash",
    "total_loss",
]
