"""The routing page's views, which open one at a time."""

import torch

from capsule_core.analysis.pair import pair
from capsule_core.analysis.places import on_grid, place, window_centres
from capsule_core.analysis.plane import vote_plane
from capsule_core.analysis.progress import entropy
from capsule_core.analysis.voters import SHOWN_VOTERS, contributions
from dashboard.answers.scene import SceneRequest
from dashboard.figures import bars, lines
from dashboard.figures.support import support_map
from dashboard.figures.votes import common_bounds, vote_scatter
from dashboard.live.request import Reply, pixels
from dashboard.view import Source, WhatIf

_RANKED_VOTERS = 16


class PairView(SceneRequest):
    kind = "pair"

    def answer(self) -> Reply:
        scene = self.scene()
        routing, style, (i, j) = scene.routing, self.style(scene), self.selection(scene)
        b, c = routing.b[:, i, j], routing.c[:, i, j]
        reply = {
            "names": scene.names,
            "voter": i,
            "output": j,
            "iteration": self.step,
            "silenced": scene.silenced[i],
            "pair": pair(routing, self.step, i, j),
            "history": lines.pair_history(style, b, c, self.step),
        }
        if origin := scene.origin:
            reply |= {
                "image": pixels(origin.image),
                "place": place(origin.network.config, i)._asdict(),
                "u": origin.u[i],
                "W": origin.network.W[i, j].detach(),
            }
        return reply


class VotesView(SceneRequest):
    kind = "votes"

    def answer(self) -> Reply:
        scene = self.scene()
        routing, (i, j) = scene.routing, self.selection(scene)
        winner, runner_up, *_ = scene.outputs
        outputs = (winner, runner_up if j == winner else j)
        strongest = scene.voters[:SHOWN_VOTERS]
        voters = torch.cat([strongest[strongest != i], torch.tensor([i])])  # the chosen one on top
        planes = [vote_plane(routing, each) for each in outputs]
        bounds = common_bounds(planes, voters)
        return {
            "shown": len(strongest),
            "figures": [
                vote_scatter(self.style(scene), plane, routing.c, self.step, voters, (i, k), bounds)
                for plane, k in zip(planes, outputs, strict=True)
            ],
        }


class SupportView(SceneRequest):
    kind = "support"

    def answer(self) -> Reply:
        scene = self.scene()
        routing, style, (i, j) = scene.routing, self.style(scene), self.selection(scene)
        history = [contributions(routing, k)[:, j] for k in range(self.iterations)]
        now = history[self.step]
        ranked = history[-1].abs().argsort(descending=True, stable=True)[:_RANKED_VOTERS]
        reply = {
            "name": scene.names[j],
            "for": now.clamp(min=0).sum(),
            "against": now.clamp(max=0).sum(),
            "norm": routing.s[self.step, j].norm(),
            "voters": bars.voter_support(style, history, self.step, ranked, (i, j)),
        }
        if origin := scene.origin:
            config = origin.network.config
            grids = [on_grid(config, each) for each in history]
            centres = window_centres(config)
            reply["map"] = support_map(style, origin.image, grids, self.step, centres, j)
        return reply


class ConvergenceView(SceneRequest):
    kind = "convergence"

    def answer(self) -> Reply:
        scene = self.scene()
        routing, style, (i, j) = scene.routing, self.style(scene), self.selection(scene)
        return {
            "lengths": lines.lengths(style, routing.lengths, self.step, j),
            "entropy": lines.entropy(
                style, entropy(routing.c), self.step, scene.voters[:SHOWN_VOTERS], i
            ),
        }


class WhatIfView(SceneRequest):
    kind = "whatIf"

    pinned: Source | None = None

    def answer(self) -> Reply:
        scene = self.scene()
        compared = {"as_is": self.model_copy(update={"what_if": WhatIf()}).scene()}
        if self.what_if != WhatIf():
            compared["changed"] = scene
        if self.pinned and scene.origin:
            compared["pinned"] = self.model_copy(update={"source": self.pinned}).scene()
        lengths = {name: each.routing.lengths[self.step] for name, each in compared.items()}
        return {
            "voter": self.selection(scene)[0],
            "strongest": scene.voters[~scene.silenced[scene.voters]][:10],
            "outcomes": {
                name: {
                    "image": pixels(each.origin.image) if each.origin else None,
                    "winner": each.names[int(lengths[name].argmax())],
                    "length": lengths[name].max(),
                    "coupling": each.routing.c[self.step].max(),
                }
                for name, each in compared.items()
            },
            "lengths": bars.compared_lengths(self.style(scene), lengths, self.step),
        }
