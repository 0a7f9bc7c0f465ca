"""The votes for one output, as points on a plane."""

from collections.abc import Sequence

import torch
from torch import Tensor

from capsule_core.analysis.plane import Plane
from dashboard.figures.style import Spec, Style


def common_bounds(planes: Sequence[Plane], voters: Tensor) -> Tensor:
    """(2, 2): ranges that hold these voters, the origin and every v, with a margin."""
    points = torch.cat([each for plane in planes for each in (plane.votes[voters], plane.v)])
    low, high = points.amin(dim=0).clamp(max=0), points.amax(dim=0).clamp(min=0)
    margin = 0.1 * (high - low).max().clamp(min=0.1)
    return torch.stack([low - margin, high + margin], dim=1)


def vote_scatter(
    style: Style,
    plane: Plane,
    c: Tensor,
    iteration: int,
    voters: Tensor,
    selected: tuple[int, int],
    bounds: Tensor,
) -> Spec:
    """``c`` is (r, I, J). ``bounds`` has the range of each axis, which two outputs can share."""
    (i, j), colours = selected, style.colours
    coupling, (x, y) = c[iteration, voters, j], plane.votes[voters].T
    scale = style.diverging(1 / c.shape[-1], float(c.min()), float(c.max()))
    votes = {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "customdata": [[voter, j] for voter in voters.tolist()],
        "marker": {
            "size": 36 * coupling.sqrt(),  # so that area is in proportion to c
            "sizemin": 1,
            "color": coupling,
            "colorscale": scale["colorscale"],
            "cmin": scale["zmin"],
            "cmax": scale["zmax"],
            "opacity": 0.85,
            "line": {
                "color": [colours.text if voter == i else colours.muted for voter in voters],
                "width": [2.5 if voter == i else 0.6 for voter in voters],
            },
        },
        "hovertemplate": style.hover(
            "vote", i="customdata[0]", c="marker.color:.4f", x="x:.3f", y="y:.3f"
        ),
    }
    tip = plane.v[iteration].tolist()
    output = {
        "type": "scatter",
        "mode": "lines+markers+text",
        "x": [0, tip[0]],
        "y": [0, tip[1]],
        "text": ["", style.say("v")],
        "textposition": "top center",
        "textfont": {"color": colours.accent, "size": 15},
        "line": {"color": colours.accent, "width": 3},
        "marker": {"symbol": "diamond", "size": [0, 11], "color": colours.accent, "opacity": 1},
        "hovertemplate": style.hover("output", x="x:.3f", y="y:.3f"),
    }
    layout = {
        "xaxis": style.axis("along", range=bounds[0]),
        "yaxis": style.axis("across", range=bounds[1], scaleanchor="x"),
    }
    return style.figure("votes", [votes, output], layout, digit=style.class_names[j])
