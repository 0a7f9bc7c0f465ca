"""What an output capsule does while its input is moved."""

from torch import Tensor

from dashboard.figures.style import Spec, Style


def lengths(style: Style, axis: str, values: Tensor, v: Tensor, output: int) -> Spec:
    """``v`` is (N, J, D), one for each of the control's values."""
    length = v.norm(dim=-1)
    others = length.clone()
    others[:, output] = -1
    longest_other, rivals = others.max(dim=-1)
    name, colours = style.names[output], style.colours
    lines = (
        (length[:, output], colours.accent, style.say("capsule", j=style.class_names[output])),
        (longest_other, colours.muted, style.say("longest_other")),
    )
    labels = ([name] * len(values), [style.names[j] for j in rivals.tolist()])
    data = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": values,
            "y": y,
            "name": title,
            "text": text,
            "line": {"color": colour, "width": 2.5},
            "hovertemplate": style.hover("length_at", j="text", at="x:.2f", value="y:.4f"),
        }
        for (y, colour, title), text in zip(lines, labels, strict=True)
    ]
    layout = {
        "xaxis": style.axis(axis),
        "yaxis": style.axis("length", range=[0, 1]),
        "showlegend": True,
    }
    return style.figure("moved_lengths", data, layout)


def pose(style: Style, axis: str, values: Tensor, change: Tensor) -> Spec:
    """``change`` is (N, D): the capsule minus the unmoved digit's."""
    heatmap = {
        "type": "heatmap",
        "x": values,
        "z": change.T,
        "hovertemplate": style.hover("moved_pose", d="y", at="x:.2f", value="z:+.4f"),
        **style.diverging(0, float(change.min()), float(change.max())),
    }
    layout = {
        "xaxis": style.axis(axis, showgrid=False, zeroline=False),
        "yaxis": style.axis("dimension", autorange="reversed", showgrid=False, zeroline=False),
    }
    return style.figure("moved_pose", [heatmap], layout)
