"""Bar charts of one iteration."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from dashboard.figures.style import Spec, Style


def voter_support(
    style: Style,
    history: Sequence[Tensor],
    iteration: int,
    voters: Tensor,
    selected: tuple[int, int],
) -> Spec:
    """These voters' contributions to one output. ``history`` has (I,) for each iteration."""
    (i, j), colours = selected, style.colours
    shown = torch.stack(list(history))[:, voters]
    now, numbers = shown[iteration], voters.tolist()
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": now,
        "y": [str(voter) for voter in numbers],
        "customdata": [[voter, j] for voter in numbers],
        "marker": {
            "color": [colours.positive if value >= 0 else colours.negative for value in now],
            "line": {"color": colours.text, "width": [2 * (voter == i) for voter in numbers]},
        },
        "hovertemplate": style.hover("voter_support", i="y", value="x:.4f"),
    }
    limits = [1.05 * min(float(shown.min()), 0), 1.05 * max(float(shown.max()), 1e-6)]
    layout = {
        "xaxis": style.axis("contribution", range=limits),
        "yaxis": style.axis("voter", type="category", autorange="reversed"),
    }
    return style.figure("voter_support", [bars], layout, digit=style.class_names[j])


def compared_lengths(style: Style, lengths: Mapping[str, Tensor], iteration: int) -> Spec:
    """The outputs' lengths, (J,), in each of several scenes."""
    palette = style.colours
    colours = {"as_is": palette.muted, "changed": palette.accent, "pinned": palette.positive}
    data = [
        {
            "type": "bar",
            "y": values,
            "name": style.say(f"scenes.{scene}"),
            "customdata": [[None, j] for j in range(len(values))],
            "marker": {"color": colours[scene]},
            "hovertemplate": style.hover("length", j="x", value="y:.4f"),
        }
        for scene, values in lengths.items()
    ]
    layout = {
        "xaxis": style.class_axis(),
        "yaxis": style.axis("length", range=[0, 1]),
        "showlegend": True,
    }
    return style.figure("compared", data, layout, k=iteration + 1)
