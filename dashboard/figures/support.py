"""Where on the image an output's support comes from."""

from collections.abc import Sequence

import torch
from torch import Tensor

from dashboard.figures.style import Spec, Style


def support_map(
    style: Style,
    image: Tensor,
    history: Sequence[Tensor],
    iteration: int,
    centres: Tensor,
    output: int,
) -> Spec:
    """``history`` has each iteration's contributions as (types, rows, columns)."""
    colours = style.colours
    places = torch.stack([each.sum(dim=0) for each in history])  # (r, rows, columns)
    now, reach = places[iteration].flatten(), max(float(places.abs().max()), 1e-6)
    y, x = (each.flatten() for each in torch.meshgrid(centres, centres, indexing="ij"))
    strongest_type = history[iteration].abs().argmax(dim=0).flatten()
    voters = strongest_type * len(now) + torch.arange(len(now))

    ink = {
        "type": "heatmap",
        "z": image[0],
        "colorscale": [[0, colours.card], [1, colours.muted]],
        "zmin": 0,
        "zmax": 2,
        "showscale": False,
        "hoverinfo": "skip",
    }
    discs = {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "text": [f"{value:+.4f}" for value in now],
        "customdata": [[voter, output] for voter in voters.tolist()],
        "marker": {
            "size": 3 + 27 * (now.abs() / reach).sqrt(),
            "color": [colours.positive if value >= 0 else colours.negative for value in now],
            "opacity": 0.85,
            "line": {"color": colours.card, "width": 1},
        },
        "hovertemplate": style.hover("place", value="text", i="customdata[0]"),
    }
    side = image.shape[-1] - 0.5
    frame = {"showgrid": False, "zeroline": False, "constrain": "domain"}
    frame |= {"showline": True, "mirror": True, "linecolor": colours.border}
    layout = {
        "xaxis": style.axis("pixel_x", range=[-0.5, side], **frame),
        "yaxis": style.axis("pixel_y", range=[side, -0.5], scaleanchor="x", **frame),
    }
    return style.figure("support", [ink, discs], layout, digit=style.class_names[output])
