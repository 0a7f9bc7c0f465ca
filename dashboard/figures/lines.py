"""Quantities over the iterations of routing."""

import math

from torch import Tensor

from dashboard.figures.style import Spec, Style


def _line(style: Style, values: Tensor, colour: str, label: str, **settings: object) -> Spec:
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "x": list(range(1, len(values) + 1)),
        "y": values,
        "name": label,
        "text": [label] * len(values),
        "line": {"color": colour, "width": 2},
        "cliponaxis": False,
        "hovertemplate": style.hover("over_iterations", name="text", k="x", value="y:.4f"),
        **settings,
    }


def _layout(style: Style, count: int, iteration: int, **layout: object) -> Spec:
    xaxis = style.axis("iteration", dtick=1, range=[0.8, count + 0.3], showgrid=False)
    return {"xaxis": xaxis, "shapes": [style.marker_line(iteration + 1)], **layout}


def pair_history(style: Style, b: Tensor, c: Tensor, iteration: int) -> Spec:
    """One pair's logit and coupling, each (r,)."""
    colours = style.colours
    data = [
        _line(style, c, colours.accent, style.say("axes.c")),
        _line(style, b, colours.muted, style.say("axes.b"), yaxis="y2"),
    ]
    layout = _layout(
        style,
        len(c),
        iteration,
        yaxis=style.axis("c", range=[0, 1], color=colours.accent),
        yaxis2=style.axis("b", overlaying="y", side="right", showgrid=False, tickmode="auto"),
    )
    return style.figure("pair_history", data, layout)


def lengths(style: Style, values: Tensor, iteration: int, chosen: int) -> Spec:
    """Every output's length, (r, J). The chosen one and the two longest are labelled."""
    ranked = values[-1].argsort(descending=True).tolist()
    labelled = [j for j in ranked if j in (chosen, *ranked[:2])]
    colours = [style.colours.muted] * len(ranked)
    colours[chosen] = style.colours.accent
    data = [
        _line(
            style,
            values[:, j],
            colours[j],
            name,
            customdata=[[None, j]] * len(values),
            opacity=1 if j in labelled else 0.35,
        )
        for j, name in enumerate(style.names)
    ]
    labels, y = [], math.inf
    for j in labelled:
        y = min(float(values[-1, j]), y - 0.04)  # below the label before it
        at = {"x": len(values), "y": y, "xanchor": "left", "xshift": 6, "showarrow": False}
        labels.append({"text": style.names[j], "font": {"color": colours[j]}, **at})
    yaxis = style.axis("length", range=[0, 1])
    layout = _layout(style, len(values), iteration, yaxis=yaxis, annotations=labels)
    return style.figure("lengths", data, layout)


def entropy(style: Style, bits: Tensor, iteration: int, strongest: Tensor, voter: int) -> Spec:
    """The entropy of each voter's couplings, (r, I)."""
    colours = style.colours
    groups = (
        (bits.mean(dim=1), colours.muted, style.say("all_voters", n=bits.shape[1])),
        (bits[:, strongest].mean(dim=1), colours.text, style.say("strongest", n=len(strongest))),
        (bits[:, voter], colours.accent, style.say("one_voter", i=voter)),
    )
    even = math.log2(len(style.names))
    yaxis = style.axis("entropy", range=[0, even * 1.04])
    layout = _layout(style, len(bits), iteration, yaxis=yaxis, showlegend=True)
    data = [_line(style, *group) for group in groups]
    return style.figure("entropy", data, layout, even=f"{even:.2f}")
