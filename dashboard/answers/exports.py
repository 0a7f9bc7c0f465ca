"""The routing page's files: the whole trace, and its tables."""

import csv
import io
from collections.abc import Iterator
from typing import Literal

import torch

from capsule_core.analysis.places import Place, place
from capsule_core.analysis.voters import contributions
from capsule_core.trace_file import trace_bytes
from dashboard.answers.scene import Scene, SceneRequest
from dashboard.live.request import Reply, download

Rows = Iterator[list[object]]


class Export(SceneRequest):
    kind = "export"

    file: Literal["trace", "couplings", "outputs", "votes"]

    def answer(self) -> Reply:
        scene = self.scene()
        if self.file == "trace":
            return download("trace.npz", self._trace(scene))
        tables = {
            "couplings": _couplings(scene, self.step),
            "outputs": _outputs(scene),
            "votes": _votes(scene, self.selection(scene)[1]),
        }
        text = io.StringIO()
        csv.writer(text).writerows(map(_cell, row) for row in tables[self.file])
        # Without the byte-order mark, Excel misreads names that are not ASCII.
        return download(f"{self.file}.csv", text.getvalue().encode("utf-8-sig"))

    def _trace(self, scene: Scene) -> bytes:
        origin = scene.origin
        return trace_bytes(
            scene.routing,
            scene.names,
            model=self.chosen.hash if origin and not self.what_if.untrained else "",
            image=origin.image if origin else None,
            u=origin.u if origin else None,
            routed=not self.what_if.routing_off,
        )


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.7g}"
    # A spreadsheet would run a name that starts like a formula.
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value


def _couplings(scene: Scene, iteration: int) -> Rows:
    routing, origin = scene.routing, scene.origin
    where = Place._fields[:3] if origin else ()
    yield ["iteration", "i", *where, "j", "class", "b", "c", "agreement", "contribution"]
    quantities = [each[iteration] for each in (routing.b, routing.c, routing.agreement)]
    values = torch.stack([*quantities, contributions(routing, iteration)], dim=-1)
    for i, voter in enumerate(values.tolist()):
        cell = place(origin.network.config, i)[:3] if origin else ()
        for j, name in enumerate(scene.names):
            yield [iteration + 1, i, *cell, j, name, *voter[j]]


def _outputs(scene: Scene) -> Rows:
    routing = scene.routing
    dimensions = range(routing.v.shape[-1])
    yield ["iteration", "j", "class", "s_length", "v_length", *(f"v{d}" for d in dimensions)]
    for k, (s, v) in enumerate(zip(routing.s, routing.v, strict=True)):
        for j, name in enumerate(scene.names):
            yield [k + 1, j, name, float(s[j].norm()), float(v[j].norm()), *v[j].tolist()]


def _votes(scene: Scene, j: int) -> Rows:
    votes = scene.routing.u_hat[:, j]
    yield ["i", "j", "class", *(f"u_hat{d}" for d in range(votes.shape[-1]))]
    for i, vote in enumerate(votes.tolist()):
        yield [i, j, scene.names[j], *vote]
