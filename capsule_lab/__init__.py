"""Capsule Lab from Python: ``import capsule_lab as lab``."""

import capsule_core
from capsule_core import *  # noqa: F403
from capsule_core.formats.checkpoint import save_model
from capsule_core.formats.trace_file import load_trace, save_trace
from capsule_core.homework.scoring import score_homework
from capsule_core.own_network.capturing import capture, capture_layers
from capsule_core.own_network.capturing.network import CapturedNetwork
from capsule_core.own_network.checking import check
from capsule_core.own_network.diagnosing import diagnose
from capsule_core.own_network.diagnosing.history import History
from capsule_core.own_network.routing_table import measure_routing
from dashboard.hosts.html_file import save_html
from dashboard.hosts.showing import show

__all__ = [
    "CapturedNetwork",
    "History",
    "capture",
    "capture_layers",
    "check",
    "diagnose",
    "load_trace",
    "measure_routing",
    "save_html",
    "save_model",
    "save_trace",
    "score_homework",
    "show",
]
__all__ += capsule_core.__all__
