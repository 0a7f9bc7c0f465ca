"""What the routing page always shows: the debugger's variables and the two heatmaps."""

import torch
from torch import Tensor

from capsule_core.analysis.places import by_position
from capsule_core.analysis.procedure import changes, logit_history, moment
from capsule_core.analysis.voters import SHOWN_VOTERS, share
from dashboard.answers.scene import Scene, SceneRequest
from dashboard.figures.heatmaps import Columns, routing_heatmap
from dashboard.live.request import Reply, pixels
from dashboard.view import Arrangement, Line

_MOST_CELLS = 25_000  # a larger heatmap would hold up everyone else on the server


class Debug(SceneRequest):
    kind = "debug"

    line: Line = 6
    arrangement: Arrangement = "strongest"
    show_change: bool = False

    def answer(self) -> Reply:
        scene = self.scene()
        routing, (i, j) = scene.routing, self.selection(scene)
        now = moment(self.step, self.line)
        b, c = logit_history(routing, routed=not self.what_if.routing_off), routing.c
        columns = self._columns(scene)

        def heatmap(name: str, history: Tensor, index: int, centre: float) -> Reply:
            if self.show_change:
                name, history, centre = f"{name}_change", changes(history), 0
            return routing_heatmap(self.style(scene), name, history, index, centre, columns, (i, j))

        return {
            "image": pixels(scene.origin.image) if scene.origin else None,
            "names": scene.names,
            "inputs": len(scene.voters),
            "winner": scene.outputs[0],
            "length": routing.lengths[-1, scene.outputs[0]],
            "voter": i,
            "output": j,
            "shown": len(columns.voters),
            "share": share(routing, columns.voters, scene.outputs[0]),
            "variables": {
                "b": b[now.b + 1, i],
                "c": c[now.c, i] if now.c >= 0 else None,
                "s": routing.s[now.s].norm(dim=-1) if now.s >= 0 else None,
                "v": routing.lengths[now.v] if now.v >= 0 else None,
            },
            "b": heatmap("b", b, now.b + 1, 0),
            "c": heatmap("c", c, now.c, 1 / len(scene.names)),
        }

    def _columns(self, scene: Scene) -> Columns:
        if self.arrangement == "strongest":
            return Columns("strongest", scene.voters[:SHOWN_VOTERS])
        if len(scene.voters) > (most := _MOST_CELLS // len(scene.names)):
            return Columns("strongest", scene.voters[:most])
        in_order = torch.arange(len(scene.voters))
        if scene.origin is None:
            return Columns("all", in_order)
        config = scene.origin.network.config
        cells = range(config.grid)
        if self.arrangement == "type":
            return Columns("type", in_order, [str(n) for n in range(config.primary_types)])
        return Columns("position", by_position(config), [f"{r},{c}" for r in cells for c in cells])
