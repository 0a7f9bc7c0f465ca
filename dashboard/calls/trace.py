"""The two calls that give a trace: a model's of a digit, and anyone's of their own votes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal, Self

import torch
from pydantic import Field
from torch import Tensor

from capsule_core import CapsNet, InputError, Trace, route
from capsule_core.analysis.doubt import doubt
from capsule_core.analysis.pose import draw
from capsule_core.formats.trace_file import trace_bytes
from capsule_core.formats.trace_upload import read_upload
from capsule_core.model import what_if
from capsule_core.own_network.checking import Finding, check
from capsule_core.routing.rule import known_rules
from dashboard.calls.call import Call, Index, LaneName, Message, Name, Reply, within
from dashboard.calls.inputs import Change, Number, Source
from dashboard.calls.layers import layers
from dashboard.hosts.html_file import html_bytes
from dashboard.models.library import Model
from dashboard.models.trace_numbers import checked_numbers, in_batch, numbers, strongest
from dashboard.models.wire import Binary, pictures

MAX_ITERATIONS = 10
SHOWN_PARTS = 8  # as in web/views/guesses/guesses.js

Indices = Annotated[tuple[Index, ...], Field(max_length=4000)]


class WhatIf(Message):
    routing_off: bool = False
    untrained: bool = False
    # Whom to silence. What belongs to another model is passed over.
    voters: Indices = ()
    types: Indices = ()
    cells: Indices = ()  # row · grid + column

    def silent(self, trace: Trace) -> list[int]:
        count, chosen = trace.u_hat.shape[1], set(self.voters)
        if trace.windows and (self.types or self.cells):
            types, cells, per_type = set(self.types), set(self.cells), trace.windows.grid**2
            chosen |= {i for i in range(count) if i // per_type in types or i % per_type in cells}
        return [i for i in chosen if i < count]


class WrongPart(Message):
    """What one voter is shown: the same window of another digit, or else its own part, turned."""

    voter: Index
    source: Source | None = None

    def seen(self, network: CapsNet, image: Tensor) -> Tensor:
        windows = network.windows
        within(self.voter, len(windows), "voter")
        whole = self.source.input_for(network.config) if self.source else image
        part = windows.cut(whole[None])[0, self.voter % windows.grid**2]
        return part if self.source else part.rot90()


class _GivesTrace(Call):
    iterations: Annotated[int, Field(ge=1, le=MAX_ITERATIONS)] | None = None  # none: its own
    what_if: WhatIf = WhatIf()
    paper: bool = False  # someone else's votes are routed by Procedure 1, whatever came with them
    afresh: bool = False  # they are routed as a "what if" would route them, with nothing changed
    format: Literal["numbers", "npz", "html"] = "numbers"
    # What the page of an HTML file is headed with, and the fields of the view that it opens on.
    origin: Annotated[str, Field(max_length=1000)] = ""
    view: Annotated[dict[Name, Name | bool | Index | None], Field(max_length=20)] | None = None

    def changed(self, trace: Trace) -> Trace:
        """The trace itself, unless something asks for its votes to be routed again."""
        silent, is_off = self.what_if.silent(trace), self.what_if.routing_off
        is_recounted = self.iterations not in (None, trace.iterations)
        if not (silent or is_off or is_recounted or self.paper or self.afresh):
            return trace
        # Of someone else's rule we have the numbers and not the code, so the paper's stands in.
        is_papers = self.paper or trace.rule.name not in known_rules()
        rule = "none" if is_off else "dynamic" if is_papers else None
        trace = what_if.rerouted(trace, self.iterations, rule)
        return what_if.silenced(trace, silent) if silent else trace

    def saved(self, trace: Trace, findings: Sequence[Finding] | None = None) -> Reply:
        if self.format == "npz":
            return {"content": Binary(trace_bytes(trace))}
        return {"content": Binary(html_bytes(trace, self.origin, self.view, findings))}

    def of_others(self, own: Trace, findings: Sequence[Finding] | None) -> Reply:
        """The reply for someone else's routing. Its findings hold whatever is done to its votes."""
        trace = self.changed(own)
        if self.format != "numbers":
            return self.saved(trace, findings if trace is own else None)
        is_replaced = bool(own.given) and trace is not own
        return checked_numbers(trace, findings) | {"isReplaced": is_replaced}


class TraceCall(_GivesTrace):
    is_batched = True

    source: Source
    change: Change = Change()
    wrong_parts: Annotated[tuple[WrongPart, ...], Field(max_length=64)] = ()
    excerpt: bool = False  # only the voters that matter, which is enough while the pen moves
    layers: bool = False  # also each layer's size, and the first feature maps
    guesses: bool = False  # also the strongest voters' votes, decoded

    @property
    def lane(self) -> LaneName:
        return "pen" if self.format == "numbers" else "analysis"

    @classmethod
    def answer_all(cls, calls: Sequence[Self], model: Model) -> list[Reply]:
        untrained = {call.what_if.untrained for call in calls}
        if len(untrained) > 1:
            return [call.answer(model) for call in calls]
        network = model.untrained if True in untrained else model.network
        inputs = (call.change.applied_to(call.source.input_for(network.config)) for call in calls)
        batch = replace(network.trace(torch.stack([*inputs])), answers=model.digits)
        if True in untrained:
            batch = replace(batch, changes=replace(batch.changes, untrained=True))
        else:
            batch = replace(batch, model=model.hash)
        traces = [
            call.changed(call._misled(network, trace))
            for call, trace in zip(calls, batch, strict=True)
        ]
        # The answer's reconstruction comes along, which spares the pen a second call.
        v = torch.cat([trace.v[:, -1] for trace in traces])
        answers = v.norm(dim=-1).topk(model.digits).indices  # (B, digits)
        longest = v.take_along_dim(answers[..., None], dim=1).flatten(0, 1)
        decoded = torch.split(draw(network, longest, answers.flatten()), model.digits)
        answered = zip(calls, traces, decoded, strict=True)
        return [call._reply(model, trace, drawn) for call, trace, drawn in answered]

    def _misled(self, network: CapsNet, trace: Trace) -> Trace:
        if not self.wrong_parts or trace.images is None:
            return trace
        parts = torch.stack([part.seen(network, trace.images[0]) for part in self.wrong_parts])
        return what_if.misled(network, trace, [p.voter for p in self.wrong_parts], parts[None])

    def _reply(self, model: Model, trace: Trace, decoded: Tensor) -> Reply:
        if self.format != "numbers":
            return self.saved(trace)
        assert trace.images is not None
        is_unchanged = (
            self.what_if == WhatIf() and self.iterations is None
        )  # the limits hold for that
        network = model.untrained if self.what_if.untrained else model.network
        doubted = doubt(trace.lengths[0, -1], trace.images[0], decoded, model.doubt_limits)
        return numbers(trace, self.excerpt) | {
            "decoded": pictures(decoded),
            "doubt": doubted if is_unchanged else None,
            "layers": layers(network, trace) if self.layers else None,
            "guesses": _guesses(network, trace) if self.guesses else None,
        }


def _guesses(network: CapsNet, trace: Trace) -> Reply:
    """For the winner and its rival: the strongest voters' votes and then each v, decoded.

    The Agreement board shows these unless the user chooses others, and so needs no second call.
    """
    voters = strongest(trace)[:SHOWN_PARTS].sort().values
    longest = trace.lengths[0].amax(dim=0)
    longest[trace.lengths[0, -1].argmax()] = torch.inf
    outputs = longest.argsort(descending=True, stable=True)[:2]
    vectors = torch.cat([trace.u_hat[0, voters], trace.v[0]])[:, outputs].transpose(0, 1)
    images = draw(network, vectors.flatten(0, 1), outputs.repeat_interleave(vectors.shape[1]))
    images = torch.unflatten(images, 0, vectors.shape[:2])
    return {"voters": voters, "outputs": outputs, "images": pictures(images)}


class RouteCall(_GivesTrace):
    """Votes from a file, or the few of a lesson as (inputs, outputs, dimensions)."""

    votes: tuple[list[list[Number]], ...] = ()
    rule: str = "dynamic"  # for those few
    file: bytes | None = None
    example: Index = 0
    swap_axes: bool = False

    @property
    def lane(self) -> LaneName:
        return "slider" if self.file is None else "uploads"

    def answer(self, model: Model) -> Reply:
        return self.routed()

    def routed(self) -> Reply:
        if self.file is None:
            try:
                u_hat = torch.tensor([self.votes])
            except ValueError as error:
                raise InputError("bad_request", "The votes' lists differ in length.") from error
            routing = route(u_hat, self.iterations or 3, self.rule)
            return self.of_others(Trace.of(routing), [])
        upload = read_upload(self.file, self.example, self.swap_axes)
        findings = None if upload.whole is None else check(upload.whole)
        if findings and self.format == "html" and upload.examples > 1:  # the page holds only one
            findings = [in_batch(each) for each in findings]
        about = {"examples": upload.examples, "shape": upload.shape, "swapped": upload.swapped}
        file = about | {"canSwap": upload.can_swap}
        return self.of_others(upload.trace, findings) | {"file": file}
