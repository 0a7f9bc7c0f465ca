"""b or c for many voters at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from dashboard.figures.style import Spec, Style


@dataclass(frozen=True)
class Columns:
    arrangement: str
    voters: Tensor
    groups: Sequence[str] = ()  # labels of equal runs of voters


def routing_heatmap(
    style: Style,
    name: str,
    history: Tensor,
    index: int,
    centre: float,
    columns: Columns,
    selected: tuple[int, int],
) -> Spec:
    """``history[index]``, on a scale that holds all of the history. Index -1: not yet computed."""
    voters, outputs = columns.voters, history.shape[-1]
    pairs = torch.stack(torch.meshgrid(voters, torch.arange(outputs), indexing="xy"), dim=-1)
    heatmap = {
        "type": "heatmap",
        "z": history[max(index, 0), voters].T,
        "customdata": pairs,
        "hovertemplate": style.hover(name, i="customdata[0]", j="y", value="z:.4f"),
        **style.diverging(centre, float(history.min()), float(history.max())),
    }
    layout = {
        "xaxis": _voter_axis(style, columns),
        "yaxis": style.class_axis(autorange="reversed", tickfont={"size": 10}),
        "shapes": _outline(style, voters, selected),
        "annotations": [],
        "margin": {"l": 36, "r": 60, "t": 2, "b": 34},
        "uirevision": columns.arrangement,  # a zoom lasts while the user steps
    }
    if index < 0:
        heatmap |= {"z": torch.full((outputs, len(voters)), centre), "hovertemplate": None}
        heatmap["hoverinfo"] = "none"
        place = {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0.5, "showarrow": False}
        layout["annotations"] = [{"text": style.say("not_yet"), **place}]
    return style.figure(name, [heatmap], layout)


def _voter_axis(style: Style, columns: Columns) -> Spec:
    axis = style.axis(f"voters_{columns.arrangement}", showgrid=False, zeroline=False)
    if columns.arrangement == "strongest":
        ticks = list(range(0, len(columns.voters), -(-len(columns.voters) // 8)))
        return axis | {"tickvals": ticks, "ticktext": [str(tick + 1) for tick in ticks]}
    axis["fixedrange"] = False
    if columns.groups:
        size, every = len(columns.voters) // len(columns.groups), -(-len(columns.groups) // 12)
        starts = [n * size - 0.5 for n in range(len(columns.groups))]
        axis |= {
            "tickvals": starts[::every],
            "ticktext": columns.groups[::every],
            "ticks": "outside",
        }
    return axis


def _outline(style: Style, voters: Tensor, selected: tuple[int, int]) -> list[Spec]:
    i, j = selected
    line = {"color": style.colours.text, "width": 1.5}
    return [
        {"type": "rect", "x0": x - 0.5, "x1": x + 0.5, "y0": j - 0.5, "y1": j + 0.5, "line": line}
        for x in (voters == i).nonzero().flatten().tolist()
    ]
