"""The networks, rules and decoders as ONNX graphs, traced from the Python that defines them.

web/backends/site/graphs.js runs them. Their inputs and outputs have the names that are given here.
"""

import io
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations

import onnx
import torch
from onnx import external_data_helper, helper, numpy_helper
from torch import Tensor, nn

from capsule_core import CapsNet, InputError, route
from capsule_core.analysis.pose import draw
from capsule_core.analysis.transforms import thickened, warp
from capsule_core.experiments.contenders import Network
from capsule_core.ink.strokes import render_sheet
from capsule_core.model.poses.memory import Memory
from capsule_core.model.poses.network import PoseNet
from capsule_core.routing.from_arrays import completed
from capsule_core.routing.rule import RECORDED, Rule, find_rule
from capsule_core.routing.trace import QUANTITIES
from dashboard.calls.scene import NO_PROBE, scene_tensors

File = tuple[str, bytes]  # a name, and its content

_OPSET = 20  # the first with an affine grid
_W = "network.W"


class _Function(nn.Module):
    """The exporter takes a module, and finds the weights that a function uses among its own."""

    def __init__(self, function: Callable[..., object], network: nn.Module | None) -> None:
        super().__init__()
        self.function, self.network = function, network

    def forward(self, *inputs: Tensor) -> object:
        return self.function(*inputs)


def _exported(
    function: Callable[..., object],
    inputs: Mapping[str, tuple[Tensor, str]],
    outputs: Sequence[str],
    network: nn.Module | None = None,
) -> bytes:
    """Each input is an example, and a letter for each axis whose size may vary ("-" if not)."""
    file = io.BytesIO()
    varying = {
        name: {axis: letter for axis, letter in enumerate(letters) if letter != "-"}
        for name, (_, letters) in inputs.items()
    }
    # The tracing exporter is the older of PyTorch's two. It passes over the checks that a function
    # makes on its input, at which the newer one stops, and it warns of each.
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            _Function(function, network).eval(),
            tuple(example for example, _ in inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=[*inputs],
            output_names=[*outputs],
            dynamic_axes=varying,
            opset_version=_OPSET,
            do_constant_folding=False,  # which would rename and rearrange the weights
            dynamo=False,
        )
    model = onnx.load_from_string(file.getvalue())
    _halve_weights(model.graph)
    return bytes(model.SerializeToString())


def _halve_weights(graph: onnx.GraphProto) -> None:
    """Store them as checkpoints do. The runtime widens them once, as it loads the graph."""
    for weight in graph.initializer:
        name, half = weight.name, numpy_helper.to_array(weight).astype("float16")
        weight.CopyFrom(numpy_helper.from_array(half, f"{name}.half"))
        graph.node.insert(
            0, helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
        )
        if name == _W:  # the routing page shows W too, so it has a file of its own
            external_data_helper.set_external_data(weight, "W.bin", 0, half.nbytes)
            weight.ClearField("raw_data")


def network_graphs(network: Network) -> Iterator[File]:
    config = network.config
    images = torch.zeros(2, 1, config.image_size, config.image_size)
    if not isinstance(network, CapsNet):
        yield "whole.onnx", _exported(network, {"images": (images, "B")}, ["v"], network)
        return

    def maps(images: Tensor) -> Tensor:
        return torch.relu(network.conv1(images))

    def decode(vectors: Tensor, outputs: Tensor) -> Tensor:
        return draw(network, vectors, outputs)

    u = torch.zeros(2, config.primary_capsules, config.primary_dim)
    capsules = {
        "vectors": (torch.ones(2, config.class_dim), "B"),
        "outputs": (torch.zeros(2, dtype=torch.int32), "B"),
    }
    # Any height and width, since a wrong part is one window alone.
    yield "encoder.onnx", _exported(network.encode, {"images": (images, "B-HW")}, ["u"], network)
    yield "maps.onnx", _exported(maps, {"images": (images, "B")}, ["maps"], network)
    yield "votes.onnx", _exported(network.votes, {"u": (u, "B")}, ["u_hat"], network)
    yield "W.bin", network.W.detach().half().numpy().tobytes()
    yield "decoder.onnx", _exported(decode, capsules, ["images"], network)


def pose_graphs(network: PoseNet) -> Iterator[File]:
    """All that the call "scene" computes, and what ``teach`` remembers of one example."""
    image = render_sheet([[(8, 8), (20, 8), (12, 28)]], 36, 40)
    memory, probe = network.remember(image), torch.tensor(NO_PROBE)

    def parse(image: Tensor, keys: Tensor, W: Tensor, probe: Tensor) -> dict[str, Tensor]:
        return scene_tensors(network, image, Memory(keys, W), probe)

    sheet = {"image": (image, "-HW")}
    others = {"keys": (memory.keys, "S-M"), "W": (memory.W, "S-M"), "probe": (probe, "")}
    yield "parse.onnx", _exported(parse, sheet | others, [*parse(image, *memory, probe)], network)
    yield "remember.onnx", _exported(network.remember, sheet, Memory._fields, network)


def rule_graph(rule: Rule, iterations: int, shape: Sequence[int] = (2, 3, 4, 5)) -> bytes:
    """For votes of any shape. Its first iterations are those of any shorter routing."""

    def steps(u_hat: Tensor) -> tuple[Tensor, ...]:
        return tuple(route(u_hat, iterations, rule).steps.values())

    example = torch.ones(*shape)
    return _exported(steps, {"u_hat": (example, "BIJD")}, [*route(example, 1, rule).steps])


def refuse_fixed_sizes(rule: Rule) -> None:
    """Tracing keeps a Python number as a constant, which would be wrong for other votes."""
    one, other = (rule_graph(rule, 2, shape) for shape in ((2, 3, 4, 5), (3, 6, 7, 8)))
    if onnx.load_from_string(one).graph.node != onnx.load_from_string(other).graph.node:
        raise InputError(
            "rule_not_exportable",
            f'The rule "{rule.name}" cannot run on the site, since it turns a size of the votes '
            "into a Python number. Write u_hat.shape[-1] ** 0.5, say, and not math.sqrt of it.",
        )


def completion_graphs() -> Iterator[File]:
    """One iteration of Procedure 1, for each choice of quantities that a file may hold."""
    pairs, vectors = (torch.ones(2, 1, 3, 4), "B-IJ"), (torch.ones(2, 1, 4, 5), "B-JD")
    examples = {"b": pairs, "c": pairs, "s": vectors, "v": vectors}
    for count in range(1, len(QUANTITIES) + 1):
        for given in combinations(QUANTITIES, count):

            def step(u_hat: Tensor, *own: Tensor, given: Sequence[str] = given) -> list[Tensor]:
                steps = dict(zip(given, own, strict=True))
                routing = completed(u_hat, steps, 1, find_rule("dynamic"))
                quantities = [getattr(routing, name).clone() for name in RECORDED]
                return [*quantities, routing.b + routing.agreement]  # line 7

            inputs = {"u_hat": (torch.ones(2, 3, 4, 5), "BIJD")}
            inputs |= {f"given_{name}": examples[name] for name in given}
            outputs = (*RECORDED, "next_b")
            yield f"{''.join(given)}.onnx", _exported(step, inputs, outputs)


def change_graph(size: int) -> bytes:
    """A change of pose, as calls/inputs.py makes it."""

    def changed(images: Tensor, change: Tensor) -> Tensor:
        thickness, shear, scale, rotation, x, y = change.unbind()
        return warp(thickened(images, thickness), rotation, x, scale, shear, y)

    inputs = {"images": (torch.zeros(1, 1, size, size), ""), "change": (torch.ones(6), "")}
    return _exported(changed, inputs, ["changed"])
