"""b or c for many voters at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from dashboard.figures.style import Spec, Style

_TICKS = 8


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
    voters, computed = columns.voters, index >= 0
    values = history[max(index, 0), voters].T
    heatmap = {
        "type": "heatmap",
        "z": values if computed else torch.full_like(values, centre),
        # For web/pages/routing/heatmap.js, which draws this figure on the page.
        "meta": {
            "voters": voters,
            "names": style.class_names,
            "centre": centre,
            "computed": computed,
        },
        **style.diverging(centre, float(history.min()), float(history.max())),
    }
    note = None if computed else style.say("not_yet")
    if computed and values.min() == values.max():  # or it would look empty
        note = style.say("all_equal", value=f"{float(values.max()):.2f}")
    middle = {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0.5, "showarrow": False}
    layout = {
        "xaxis": _voter_axis(style, columns),
        "yaxis": style.class_axis(autorange="reversed"),
        "shapes": _outline(style, voters, selected),
        "annotations": [{"text": note, **middle}] if note else [],
    }
    return style.figure(name, [heatmap], layout)


def _voter_axis(style: Style, columns: Columns) -> Spec:
    count = len(columns.voters)
    if columns.groups:  # a tick where each group starts
        places = [n * count / len(columns.groups) - 0.5 for n in range(len(columns.groups))]
        labels = list(columns.groups)
    else:
        first = 1 if columns.arrangement == "strongest" else 0  # ranks, or the voters' numbers
        places, labels = [*map(float, range(count))], [str(first + n) for n in range(count)]
    every = -(-len(places) // _TICKS)
    ticks = {"tickvals": places[::every], "ticktext": labels[::every]}
    return style.axis(f"voters_{columns.arrangement}", showgrid=False, zeroline=False, **ticks)


def _outline(style: Style, voters: Tensor, selected: tuple[int, int]) -> list[Spec]:
    i, j = selected
    line = {"color": style.colours.text, "width": 1.5}
    return [
        {"type": "rect", "x0": x - 0.5, "x1": x + 0.5, "y0": j - 0.5, "y1": j + 0.5, "line": line}
        for x in (voters == i).nonzero().flatten().tolist()
    ]
