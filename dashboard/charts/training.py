"""How a model was trained, and where it errs."""

from collections.abc import Sequence

import torch
from torch import Tensor

from capsule_core.formats.training_notes import Validation
from dashboard.charts.style import Spec, Style


def curve(style: Style, name: str, history: Sequence[Validation], kept: int) -> Spec:
    """One of a validation's fields, over the steps. Pen strokes are drawn beside the error rate."""
    colours = {name: style.colours.accent}
    if name == "error_rate" and history[0].pen_error_rate is not None:
        colours["pen_error_rate"] = style.colours.muted
    number = ".2%" if name == "error_rate" else ".4g"
    data = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "x": [entry.step for entry in history],
            "y": [getattr(entry, field) for entry in history],
            "name": style.say("pen_strokes" if field == "pen_error_rate" else "images"),
            "line": {"color": colour, "width": 2},
            "marker": {"size": 4},
            "hovertemplate": style.hover("at_step", step="x", value=f"y:{number}"),
        }
        for field, colour in colours.items()
    ]
    ticks = {"tickformat": "~%"} if name == "error_rate" else {}
    layout = {
        "xaxis": style.axis("step", showgrid=False),
        "yaxis": style.axis(name, rangemode="tozero", **ticks),
        "shapes": [style.marker_line(kept)],
    }
    return style.figure(name, data, layout)


def confusion(style: Style, counts: Tensor) -> Spec:
    """Only mistakes are coloured: beside the diagonal they would all look like zero."""
    classes, colours = torch.arange(len(counts)), style.colours
    mistakes = counts - counts.diag().diag()
    heatmap = {
        "type": "heatmap",
        "z": mistakes,
        "text": [[str(count or "") for count in row] for row in counts.tolist()],
        "texttemplate": "%{text}" if len(counts) <= 16 else "",
        "customdata": torch.stack([*torch.meshgrid(classes, classes, indexing="ij"), counts], -1),
        "colorscale": [[0, colours.neutral], [1, colours.positive]],
        "zmin": 0,
        "zmax": max(int(mistakes.max()), 1),
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hovertemplate": style.hover("confusion", truth="y", read="x", n="customdata[2]"),
    }
    layout = {
        "xaxis": style.class_axis("read_as"),
        "yaxis": style.class_axis("truth", autorange="reversed"),
    }
    return style.figure("confusion", [heatmap], layout)
