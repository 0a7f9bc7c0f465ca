"""All that a page can ask of Python. web/backends/calls.js is the other side of each call."""

from dashboard.calls.about import About, Weights
from dashboard.calls.call import Call
from dashboard.calls.decode import Decode
from dashboard.calls.results import Results
from dashboard.calls.scene import SceneCall
from dashboard.calls.timing import TimingCall
from dashboard.calls.trace import RouteCall, TraceCall
from dashboard.calls.train import Checkpoint, TrainCall
from dashboard.calls.transform import TransformCall

CALLS: dict[str, type[Call]] = {
    "about": About,
    "weights": Weights,
    "trace": TraceCall,
    "route": RouteCall,
    "decode": Decode,
    "transform": TransformCall,
    "scene": SceneCall,
    "timing": TimingCall,
    "train": TrainCall,
    "checkpoint": Checkpoint,
    "results": Results,
}
