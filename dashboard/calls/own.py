"""The calls that someone's own network can answer. It has no decoder, W or windows of ours."""

from capsule_core import InputError
from capsule_core.model import what_if
from dashboard.calls.about import About, description
from dashboard.calls.call import Call, Reply
from dashboard.calls.trace import RouteCall, TraceCall
from dashboard.models.own_model import OwnModel
from dashboard.models.trace_numbers import checked_numbers


def answer_own(call: Call, model: OwnModel) -> Reply:
    match call:
        case About():
            return description(model)
        case TraceCall():
            return _trace(call, model)
        case RouteCall():
            return call.routed()
    raise InputError("bad_request", f"Only the routing of {model.name} can be shown.")


def _trace(call: TraceCall, model: OwnModel) -> Reply:
    image = call.change.applied_to(call.source.image(model.network.image_size))
    own = model.network.trace(image[None], call.iterations)
    trace = call.changed(what_if.rerouted(own, rule="dynamic") if call.paper else own)
    if call.format != "numbers":
        return call.saved(trace)
    return checked_numbers(trace, model.batch_findings if trace is own else [])
