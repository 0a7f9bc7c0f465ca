"""The calls that someone's own network can answer. It has no decoder, W or windows of ours."""

from capsule_core import InputError
from capsule_core.own_network.checking import check
from dashboard.calls.about import About, description
from dashboard.calls.call import Call, Reply
from dashboard.calls.trace import RouteCall, TraceCall
from dashboard.models.own_model import OwnModel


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
    explained = {each.line for each in model.batch_findings}
    of_image = (each for each in check(own) if each.line not in explained)
    return call.of_others(own, [*model.batch_findings, *of_image])
