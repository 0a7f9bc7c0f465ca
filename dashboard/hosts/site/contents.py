"""All that the site's back end answers from: graphs, and replies that are written beforehand.

web/backends/site/contents.js describes the table that goes with them.
"""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import torch

from capsule_core import CapsNet, CapsNetConfig
from capsule_core.formats import stored_trace
from capsule_core.formats import trace_upload as upload
from capsule_core.model.poses import tracing
from capsule_core.routing.rule import Rule, known_rules
from dashboard.calls import CALLS
from dashboard.calls.call import Reply
from dashboard.calls.layers import layers
from dashboard.calls.scene import shipped_poses
from dashboard.calls.trace import MAX_ITERATIONS
from dashboard.charts.palette import PALETTES
from dashboard.hosts.site import graphs
from dashboard.hosts.site.recorded_run import recorded_run
from dashboard.models.library import Model
from dashboard.models.wire import to_frame
from dashboard.text import LANGUAGES

_FILE_LIMITS = {
    "unpackedBytes": upload.MAX_UNPACKED_BYTES,
    "values": upload.MAX_VALUES,
    "pairs": upload.MAX_PAIRS,
    "dimensions": upload.MAX_DIMENSIONS,
    "iterations": upload.MAX_ITERATIONS,
    "checked": upload.MAX_CHECKED,
    "magnitude": int(upload.MAX_MAGNITUDE),
    "outputs": stored_trace.MAX_OUTPUTS,
    "name": stored_trace.MAX_NAME,
}


@dataclass(frozen=True)
class Contents:
    table: dict[str, Any]
    files: dict[str, bytes]


@torch.no_grad()
def contents(offered: Sequence[Model], of_the_claims: Sequence[Model]) -> Contents:
    """The first of the offered models is the one that the site opens with."""
    with tempfile.TemporaryDirectory() as folder:
        with torch.enable_grad():
            run, of_the_run = recorded_run(Path(folder))
        entries, files = _of_models(offered, of_the_claims, of_the_run)
    files["results/run.bin"] = to_frame(run)

    for language, theme in product(LANGUAGES, PALETTES):
        claims = _answer("results", offered[0], of="claims", language=language, theme=theme)
        files[f"results/claims-{language}-{theme}.bin"] = to_frame(claims)
    for size in {entry["size"] for entry in entries.values()}:
        files[f"changes/{size}.onnx"] = graphs.change_graph(size)
    # A graph of ten iterations would serve all, but the pen should not wait for seven spare ones.
    counts = sorted({1, MAX_ITERATIONS, *(entry["iterations"] for entry in entries.values())})
    for rule in known_rules().values():
        graphs.refuse_fixed_sizes(rule)
        for count in counts:
            files[f"rules/{rule.name}-{count}.onnx"] = graphs.rule_graph(rule, count)
    files |= {f"completions/{name}": graph for name, graph in graphs.completion_graphs()}
    files |= {f"poses/{name}": graph for name, graph in graphs.pose_graphs(shipped_poses())}

    table = {
        "served": offered[0].name,
        "models": entries,
        "rules": {name: rule.description() for name, rule in known_rules().items()},
        "iterations": counts,
        "poseRule": tracing.RULE.description(),
        "blankMemory": [[*each.shape] for each in shipped_poses().memory],
        "foreignRule": Rule("", lambda *_: iter(())).description(),
        "fileLimits": _FILE_LIMITS,
    }
    return Contents(table, files)


def _of_models(
    offered: Sequence[Model], of_the_claims: Sequence[Model], of_the_run: Sequence[Model]
) -> tuple[dict[str, Reply], dict[str, bytes]]:
    """Each model's entry in the table, and all of their files."""
    entries, files = dict[str, Reply](), dict[str, bytes]()
    twins: dict[CapsNetConfig, str] = {}
    for number, model in enumerate((*offered, *of_the_claims, *of_the_run)):
        folder = f"models/{number}"  # a model's name may hold anything
        entry = entries[model.name] = _entry(model) | {"folder": folder}
        own = dict(graphs.network_graphs(model.module))
        is_offered, is_a_frame = number < len(offered), number >= len(offered) + len(of_the_claims)
        if is_offered or is_a_frame:  # a link can open a frame of the run on any page
            names = [*dict.fromkeys(each.name for each in (*offered, model))]
            about = _answer("about", model) | {"models": names, "isTemporary": False}
            entry["recorded"] = _opening_request(about) if is_offered else None
            own |= dict(_for_pages(model, about, entry["recorded"]))
            # Networks of one shape have the same untrained twin.
            config = model.network.config
            if config not in twins:
                twins[config] = f"{folder}/untrained"
                twin = graphs.network_graphs(model.untrained)
                own |= {f"untrained/{name}": graph for name, graph in twin}
            entry["untrained"] = twins[config]
        files |= {f"{folder}/{name}": content for name, content in own.items()}
    return entries, files


def _answer(call: str, model: Model, **request: object) -> Reply:
    return CALLS[call].model_validate(request).answer(model)


def _entry(model: Model) -> Reply:
    network, config = model.module, model.module.config
    entry = {
        "hash": model.hash,
        "names": config.class_names,
        "size": config.image_size,
        "margin": config.margin,
        "iterations": config.iterations,
        "hasCapsules": isinstance(network, CapsNet),
        "recorded": None,
    }
    if not isinstance(network, CapsNet):
        return entry
    return entry | {
        "windows": config.windows,
        "rule": config.rule,
        "digits": model.digits,
        "limits": model.doubt_limits,
        "layers": layers(network, model.sample)["all"],
    }


def _opening_request(about: Reply) -> Reply | None:
    """What the home page first asks, by `opening` in web/state/digit.js."""
    if about["agreement"] and "clear" in about["agreement"].cases:
        pixels = about["agreement"].cases["clear"].pixels
    elif about["clear"]:
        pixels = about["clear"][0]["pixels"]
    else:
        return None
    return {"source": {"pixels": pixels}, "excerpt": True}


def _for_pages(model: Model, about: Reply, opening: Reply | None) -> Iterator[graphs.File]:
    yield "about.bin", to_frame(about)
    if opening:
        yield "opening.bin", to_frame(_answer("trace", model, **opening))
    for of in ("poses", "card"):
        yield f"{of}.bin", to_frame(_answer("results", model, of=of))
