"""The votes for one output, as points on a plane."""

import torch
from torch import Tensor

from capsule_core.analysis.plane import Plane
from dashboard.figures.style import Spec, Style


def vote_scatter(
    style: Style,
    plane: Plane,
    c: Tensor,
    iteration: int,
    voters: Tensor,
    selected: tuple[int, int],
    reach: float,
) -> Spec:
    """``c`` is (r, I, J). Both axes run to ``reach``, so that two outputs can be compared."""
    (i, j), colours = selected, style.colours
    if i not in voters:
        voters = torch.cat([voters, torch.tensor([i])])
    coupling, (x, y) = c[iteration, voters, j], plane.votes[voters].T
    scale = style.diverging(1 / c.shape[-1], float(c.min()), float(c.max()))
    votes = {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "customdata": [[voter, j] for voter in voters.tolist()],
        "marker": {
            "size": 30 * coupling.sqrt(),  # so that area is in proportion to c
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
    limits = [-1.12 * reach, 1.12 * reach]
    layout = {
        "xaxis": style.axis("along", range=limits, constrain="domain"),
        "yaxis": style.axis("across", range=limits, scaleanchor="x", constrain="domain"),
    }
    return style.figure("votes", [votes, output], layout, digit=style.class_names[j])
