"""The lessons' charts."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from capsule_core.lessons.loss import Margins, margin_terms
from dashboard.figures.style import Spec, Style

_COLUMNS = 8


def _mosaic(tiles: Tensor, columns: int, gap: int, filler: float) -> Tensor:
    """(N, H, W) -> one matrix, with a gap above each tile and to its right."""
    rows = math.ceil(len(tiles) / columns)
    padded = functional.pad(tiles, (0, 1, gap, 0, 0, rows * columns - len(tiles)), value=filler)
    return torch.unflatten(padded, 0, (rows, columns)).transpose(1, 2).flatten(2).flatten(0, 1)


def thumbnail(tiles: Tensor) -> Tensor:
    """A layer as one small square, with its largest magnitude white."""
    sizes = tiles.abs()
    strongest = sizes[sizes.sum(dim=(1, 2)).argsort(descending=True)[:4]]
    sheet = strongest[0] if len(tiles) == 1 else _mosaic(strongest, 2, 1, 0)
    square: Tensor = functional.interpolate(sheet[None, None], size=56)[0, 0]
    return square / square.max().clamp(min=1e-9)


def activations(
    style: Style, layer: str, tiles: Tensor, numbers: Sequence[int], winner: int
) -> Spec:
    """One layer's real values: a matrix, or a mosaic of numbered tiles."""
    count, height, width = tiles.shape
    gap, reach = max(height // 3, 2), float(tiles.abs().max())
    z = tiles[0] if count == 1 else _mosaic(tiles, _COLUMNS, gap, math.nan)
    colours = style.diverging(0, -reach, reach)
    if layer not in ("votes", "digits"):  # the others are never negative
        ramp = [[n / 8, style.colours.diverging(n / 8)] for n in range(9)]
        colours |= {"colorscale": ramp, "zmin": 0}
    heatmap = {
        "type": "heatmap",
        "z": z,
        "hoverongaps": False,
        "hovertemplate": style.hover("value", value="z:.4f"),
        **colours,
    }

    plain = {"showgrid": False, "zeroline": False, "constrain": "domain"}
    xaxis, yaxis = style.axis("pixel_x", **plain), style.axis("pixel_y", scaleanchor="x", **plain)
    labels: list[Spec] = []
    if layer == "digits":
        xaxis, yaxis = style.axis("dimension", **plain), style.class_axis()
    elif layer == "votes":
        ticks = {"tickvals": list(range(height)), "ticktext": [str(i) for i in numbers]}
        xaxis = style.axis("dimension", **plain)
        yaxis = style.axis("voter", tickfont={"size": 9}, **ticks, **plain)
    elif count > 1:
        xaxis["visible"] = yaxis["visible"] = False
        for n, number in enumerate(numbers):
            row, column = divmod(n, _COLUMNS)
            at = {"x": column * (width + 1) + width / 2, "y": row * (height + gap) + gap - 0.5}
            above = {"yanchor": "bottom", "borderpad": 0, "showarrow": False}
            labels.append({"text": str(number), "font": {"size": 10}, **at, **above})
    layout: Spec = {
        "xaxis": xaxis,
        "yaxis": yaxis | {"autorange": "reversed"},
        "annotations": labels,
    }
    if count > 1:
        layout["margin"] = {"l": 0, "r": 0, "t": 4, "b": 4}
    shown = height if layer == "votes" else count
    return style.figure(f"layer_{layer}", [heatmap], layout, n=shown, j=style.class_names[winner])


def margin_curves(
    style: Style, margins: Margins, lengths: Tensor, present: Tensor, terms: Tensor
) -> Spec:
    x, colours = torch.linspace(0, 1, 41), style.colours
    data: list[Spec] = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": x,
            "y": margin_terms(x, torch.full(x.shape, mark), margins),
            "name": style.say(name),
            "line": {"color": colour, "width": 2},
            "hoverinfo": "skip",
        }
        for mark, name, colour in ((1, "present", colours.accent), (0, "absent", colours.muted))
    ]
    classes = {
        "type": "scatter",
        "mode": "markers+text",
        "x": lengths,
        "y": terms,
        # Classes that cost nothing pile up in one corner, where labels could not be read.
        "text": [
            n * bool(T or L > 0.005) for n, T, L in zip(style.names, present, terms, strict=True)
        ],
        "hovertext": style.names,
        "textposition": "top center",
        "marker": {"size": 9, "color": [colours.accent if T else colours.muted for T in present]},
        "showlegend": False,
        "cliponaxis": False,
        "hovertemplate": style.hover("margin", j="hovertext", length="x:.3f", value="y:.4f"),
    }
    layout = {
        "xaxis": style.axis("length", range=[0, 1]),
        "yaxis": style.axis("margin", range=[-0.03, 1]),
        "showlegend": True,
    }
    return style.figure("margin", [*data, classes], layout)
