"""The measured charts of the Claims page. They take a style of the ``claims`` section."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from capsule_core.experiments.arms import Seeds
from capsule_core.experiments.contenders import Kind
from capsule_core.experiments.crowding import BIN, Crowding, Twins
from capsule_core.experiments.data_size import DataSize
from capsule_core.experiments.overlap import Overlap
from capsule_core.experiments.routing_effect import Effect, RoutingEffect
from capsule_core.experiments.scrambling import Scrambling
from capsule_core.experiments.speed import STAGES, Speed
from capsule_core.experiments.transformations import Change, Curve
from dashboard.charts.style import Spec, Style

# A colour of the palette, a marker and a dash, so that no chart rests on colour alone.
# web/views/claims/networks.js gives them the same colours.
_LOOKS = {
    "capsnet": ("accent", "circle", "solid"),
    "no_routing": ("muted", "diamond", "dot"),
    "cnn": ("positive", "square", "dash"),
    "parts": ("muted", "triangle-up", "dashdot"),
    "poses": ("negative", "star", "solid"),
    "turned_cnn": ("text", "square-open", "dash"),
}
_PERCENT = {"tickformat": "~%"}


def _colour(style: Style, network: str) -> str:
    return str(getattr(style.colours, _LOOKS[network][0]))


def _whiskered(
    style: Style, network: str, x: Sequence[object], points: Sequence[tuple[float, float, float]]
) -> Spec:
    """One network's line. Each point is (the whisker's low end, the value, its high end)."""
    colour, name = _colour(style, network), style.say(f"networks.{network}")
    _, marker, dash = _LOOKS[network]
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": name,
        "meta": name,
        "x": list(x),
        "y": [value for _, value, _ in points],
        "error_y": {
            "array": [high - value for _, value, high in points],
            "arrayminus": [value - low for low, value, _ in points],
            "color": colour,
            "thickness": 1,
            "width": 3,
        },
        "line": {"color": colour, "width": 2, "dash": dash},
        "marker": {"color": colour, "size": 6, "symbol": marker},
        "cliponaxis": False,
    }


def _over_seeds(
    style: Style, network: str, x: Sequence[object], points: Sequence[Seeds], number: str
) -> Spec:
    """The mean, with whiskers to the worst seed and the best."""
    ranges = [(min(seeds), fmean(seeds), max(seeds)) for seeds in points]
    return _whiskered(style, network, x, ranges) | {
        "text": [", ".join(f"{value:{number}}" for value in seeds) for seeds in points],
        "hovertemplate": style.hover("seeds", name="meta", x="x", mean=f"y:{number}", all="text"),
    }


def _curves(
    style: Style, x: Sequence[object], points: Mapping[Kind, Sequence[Seeds]], number: str
) -> list[Spec]:
    # The CapsNet is drawn last, on top, and named first.
    return [
        _over_seeds(style, kind, x, points[kind], number) | {"legendrank": rank}
        for rank, kind in reversed([*enumerate(points, 1)])
    ]


def transformation(style: Style, change: Change, curve: Curve) -> Spec:
    layout = {
        "xaxis": style.axis(change, showgrid=False, zeroline=False),
        "yaxis": style.axis("accuracy", range=[0, 1.02], **_PERCENT),
    }
    data = _curves(style, curve.amounts, curve.accuracy, ".1%")
    return style.figure(f"claims.{change}", data, layout)


def scrambling(style: Style, found: Scrambling) -> Spec:
    layout = {
        "xaxis": style.axis("tiles", type="category", showgrid=False),
        "yaxis": style.axis("auroc", **_PERCENT),
    }
    data = _curves(style, [f"{cuts}×{cuts}" for cuts in found.cuts], found.auroc, ".2%")
    return style.figure("claims.scrambling", data, layout)


def data_size(style: Style, found: DataSize) -> Spec:
    """Errors on a logarithmic axis: as accuracies, the larger sizes would all look the same."""
    errors = {
        kind: [tuple(1 - each for each in seeds) for seeds in points]
        for kind, points in found.accuracy.items()
    }
    ticks = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1]
    layout = {
        "xaxis": style.axis(
            "images", type="log", tickvals=found.sizes, tickformat=",", showgrid=False
        ),
        "yaxis": style.axis("log_error", type="log", tickvals=ticks, **_PERCENT),
    }
    return style.figure("claims.data", _curves(style, found.sizes, errors, ".2%"), layout)


def overlap(style: Style, found: Overlap) -> Spec:
    measures = [style.say(f"axes.{each}") for each in ("per_digit", "per_pair")]
    data = []
    for kind, seeds in found.scores.items():
        errors = [*zip(*((each.digit_error, each.pair_error) for each in seeds), strict=True)]
        dots = _over_seeds(style, kind, measures, errors, ".2%")
        shared = {key: dots[key] for key in ("name", "meta", "x", "y", "text", "hovertemplate")}
        look = {
            "marker": {"color": _colour(style, kind)},
            "textfont": {"color": style.colours.card},
        }
        label = {"texttemplate": "%{y:.1%}", "textposition": "inside", "insidetextanchor": "start"}
        whiskers = dots["error_y"] | {"color": style.colours.text}
        data.append({"type": "bar", "error_y": whiskers, **shared, **look, **label})
    layout = {
        "xaxis": style.axis(None),
        "yaxis": style.axis("error", rangemode="tozero", **_PERCENT),
    }
    return style.figure("claims.overlap", data, layout)


def crowding(style: Style, found: Crowding) -> Spec:
    histograms = {
        "different": (found.different_class_shares, style.colours.negative),
        "same": (found.same_class_shares, style.colours.positive),
    }
    data = [
        {
            "type": "bar",
            "name": (name := style.say(f"crowding.{partner}")),
            "meta": name,
            "x": [BIN * (n + 0.5) for n in range(len(shares))],
            "y": shares,
            "marker": {"color": colour},
            "opacity": 0.7,
            "hovertemplate": style.hover("value", name="meta", x="x", value="y:.1%"),
        }
        for partner, (shares, colour) in histograms.items()
    ]
    layout = {
        "xaxis": style.axis("squared_error", showgrid=False),
        "yaxis": style.axis("digit_share", **_PERCENT),
        "barmode": "overlay",
        "bargap": 0.05,
    }
    return style.figure("claims.crowding", data, layout)


def twins(style: Style, found: Twins) -> Spec:
    lines = {
        "different": (found.different_class, style.colours.negative, "solid"),
        "same": (found.same_class, style.colours.positive, "dash"),
    }
    data = [
        {
            "type": "scatter",
            "name": (name := style.say(f"crowding.{partner}")),
            "meta": name,
            "x": found.distances,
            "y": shares,
            "line": {"color": colour, "dash": dash},
            "hovertemplate": style.hover("value", name="meta", x="x", value="y:.1%"),
        }
        for partner, (shares, colour, dash) in lines.items()
    ]
    layout = {
        "xaxis": style.axis("apart", tickvals=found.distances, showgrid=False),
        "yaxis": style.axis("both_found", range=[0, 1.02], **_PERCENT),
    }
    return style.figure("claims.twins", data, layout)


def iterations(style: Style, found: Speed) -> Spec:
    counts = list(found.capsnet)
    timings = {"capsnet": list(found.capsnet.values()), "cnn": [found.cnn] * len(counts)}
    hover = {"hovertemplate": style.hover("time", name="meta", x="x", value="y:.3f")}
    data = [
        _whiskered(style, kind, counts, [(t.low, t.median, t.high) for t in times]) | hover
        for kind, times in timings.items()
    ]
    layout = {
        "xaxis": style.axis("iterations", dtick=1, showgrid=False),
        "yaxis": style.axis("time", rangemode="tozero"),
    }
    return style.figure("claims.iterations", data, layout)


def stages(style: Style, found: Speed) -> Spec:
    colours = style.colours.muted, style.colours.negative, style.colours.accent
    totals = [sum(each.median for each in size.values()) for size in found.stages.values()]
    data = []
    for stage, colour in zip(STAGES, colours, strict=True):
        times = [size[stage].median for size in found.stages.values()]
        data.append(
            {
                "type": "bar",
                "name": (name := style.say(f"stages.{stage}")),
                "meta": name,
                "x": [style.say(f"sizes.{size}") for size in found.stages],
                "y": [time / total for time, total in zip(times, totals, strict=True)],
                "text": [f"{time:.3f}" for time in times],
                "texttemplate": "%{y:.0%}",
                "textfont": {"color": style.colours.card},
                "insidetextanchor": "middle",
                "textposition": "inside",
                "textangle": 0,
                "marker": {"color": colour},
                "hovertemplate": style.hover("stage", name="meta", share="y:.1%", value="text"),
            }
        )
    layout = {
        "xaxis": style.axis(None),
        "yaxis": style.axis("time_share", range=[0, 1], **_PERCENT),
        "barmode": "stack",
        "uniformtext": {"minsize": 11, "mode": "hide"},  # a thin band has its share on hover
    }
    figure = style.figure("claims.stages", data, layout, r=found.iterations)
    figure["layout"]["legend"] |= {"traceorder": "normal"}
    return figure


def _at_both_rates(
    style: Style, found: RoutingEffect, figure: Callable[[Effect], Seeds], number: str
) -> list[Spec]:
    """Each CapsNet stands beside its own rival, which had the same rate on W."""
    rates = [style.say(f"variants.{each}") for each in ("usual_rate", "capsnet")]
    networks = {
        "capsnet": (found.variants["usual_rate"], found.variants["capsnet"]),
        "no_routing": (found.usual_rate_off, found.variants["no_routing"]),
    }
    data = []
    for kind, effects in networks.items():
        trace = _over_seeds(style, kind, rates, [figure(each) for each in effects], number)
        trace["marker"]["size"] = 10
        label = {"texttemplate": f"  %{{y:{number}}}", "textposition": "middle right"}
        data.append(trace | {"mode": "markers+text", **label})
    return data


def _rates_layout(style: Style, yaxis: Spec) -> Spec:
    xaxis = style.axis(None, showgrid=False, range=[-0.5, 1.6])
    return {"xaxis": xaxis, "yaxis": yaxis}


def couplings(style: Style, found: RoutingEffect) -> Spec:
    data = _at_both_rates(style, found, lambda each: each.largest_coupling, ".2f")
    layout = _rates_layout(style, style.axis("largest_coupling", range=[0, 1]))
    return style.figure("claims.couplings", data, layout, even=1 / len(style.class_names))


def routing_accuracy(style: Style, found: RoutingEffect) -> Spec:
    data = _at_both_rates(style, found, lambda each: each.accuracy, ".2%")
    layout = _rates_layout(style, style.axis("accuracy", tickformat=".1%"))
    return style.figure("claims.routing", data, layout)
