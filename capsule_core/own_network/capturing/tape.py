"""A record of every torch call in a forward pass: what went in, and what came out."""

import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from capsule_core.own_network.nested import leaves, mapped

# Calls that move or copy numbers, and compute nothing.
_ARRANGING = frozenset(
    """as_strided broadcast_to cat chunk concat concatenate expand expand_as flatten getitem H
    hstack index_select mH moveaxis movedim mT narrow permute ravel repeat repeat_interleave reshape
    reshape_as select setitem split squeeze stack swapaxes swapdims T t tile transpose unbind
    unflatten unsqueeze view view_as vstack copy flip pad roll unfold""".split()  # noqa: SIM905
)
_COPYING = frozenset(
    """alias as_tensor bfloat16 clone contiguous cpu cuda data detach double float half
    requires_grad to type type_as""".split()  # noqa: SIM905
)
SOFTMAXES = ("exp", "gumbel_softmax", "sigmoid", "softmax", "softmin")  # or what stands for one
# Calls that take only the shape or the type from a tensor, and from which argument on.
_SHAPE_ONLY = dict.fromkeys(("expand_as", "reshape_as", "to", "type_as", "view_as"), 1)
_SYNONYMS = {
    "truediv": "div",
    "true_divide": "div",
    "divide": "div",
    "multiply": "mul",
    "subtract": "sub",
    "rmul": "mul",
    "radd": "add",
    "bmm": "matmul",
    "mm": "matmul",
    "mv": "matmul",
}
_WITH_WEIGHTS = frozenset(
    """addmm baddbmm bilinear conv1d conv2d conv3d conv_transpose1d conv_transpose2d einsum
    embedding gru linear lstm matmul tensordot""".split()  # noqa: SIM905
)
_QUESTIONS = ("device", "dim", "dtype", "is_cuda", "len", "ndim", "set", "shape", "size")
_AUGMENTED = ("__iadd__", "__isub__", "__imul__", "__idiv__", "__itruediv__", "__ipow__")


@dataclass(eq=False, repr=False)
class Node:
    """A tensor at one moment. In ``arguments`` and ``options``, nodes stand for tensors."""

    value: Tensor
    position: int
    address: int  # of the tensor's memory
    call: str = ""  # "mul" for a * b, torch.mul, a.mul_ and so on; "" for a weight or an input
    function: Callable[..., Any] | None = None
    arguments: tuple[Any, ...] = ()
    options: dict[str, Any] = field(default_factory=dict)
    turn: int = -1  # how many calls came before it
    item: int | None = None  # which of the call's results it is, if there are several
    parents: tuple["Node", ...] = ()
    from_input: bool = False
    from_softmax: bool = False
    computed_with: bool = False  # whether a call has done more than move its numbers
    module: nn.Module | None = None  # the innermost one that was running
    line: tuple[str, int] | None = None  # of the network's code

    @property
    def arranges(self) -> bool:
        return (self.call in _ARRANGING or self.call in _COPYING) and bool(self.parents)

    @property
    def applies_weights(self) -> bool:
        """Whether it is a layer's product of the input with numbers that are the same for all."""
        fixed = (x.value.is_floating_point() and not x.from_input for x in self.parents)
        return self.from_input and self.call in _WITH_WEIGHTS and any(fixed)

    def called_with(self, value: Callable[["Node"], Tensor]) -> Tensor:
        """What this call gives with another value for each tensor among its arguments."""
        assert self.function
        arguments, options = mapped((self.arguments, self.options), Node, value)
        options.pop("out", None)
        if self.call == "setitem":
            arguments = (arguments[0].clone(), *arguments[1:])
        result = self.function(*arguments, **options)
        made: Tensor = arguments[0] if result is None else result
        return made if self.item is None else made[self.item]

    def argument(self, position: int, *names: str) -> Any:  # noqa: ANN401
        if position < len(self.arguments):
            return self.arguments[position]
        return next((self.options[name] for name in names if name in self.options), None)

    def replay(self, substitute: Callable[["Node"], Tensor]) -> Tensor:
        """Arrange other numbers as this call arranged its floating-point arguments."""
        if self.call in _COPYING:
            return substitute(self.parents[0])
        if self.call == "copy":
            return substitute(self.parents[1]).expand(self.value.shape)
        if self.call in ("view", "view_as"):  # a view would ask for the original's strides
            return substitute(self.parents[0]).reshape(self.value.shape)

        def value(node: Node) -> Tensor:
            moved = node in self.parents and node.value.is_floating_point()
            return substitute(node) if moved else node.value

        return self.called_with(value)

    def ancestors(self, after: int = -1) -> set["Node"]:
        found, waiting = set[Node](), [self]
        while waiting:
            new = {each for each in waiting.pop().parents if each.position > after} - found
            found |= new
            waiting += new
        return found


class Watcher(TorchFunctionMode):
    """Sees the calls made inside ``with watcher:``, with no hook on the module and no edit to it.

    Each call has a number, its turn, by which another pass over the same input finds it again.
    """

    def __init__(self, replaced: Mapping[int, Tensor] | None = None) -> None:
        """``replaced`` holds, by their turns, what some calls give in place of their results."""
        super().__init__()
        self._turn, self._replaced = -1, replaced or {}

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: object,
        args: tuple[Any, ...] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> object:
        call, _ = _named(func)
        if call == "cuda" and not torch.cuda.is_available():
            return args[0]  # much public code asks for a GPU whether or not there is one
        if call in _QUESTIONS:
            return func(*args, **(kwargs or {}))
        self._turn += 1
        return self._call(func, args, dict(kwargs or {}))

    def _call(
        self, func: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> object:
        result, other = func(*args, **kwargs), self._replaced.get(self._turn)
        if other is not None and isinstance(result, Tensor):
            result.copy_(other)
        return result


class Tape(Watcher):
    def __init__(self, inputs: Iterable[Tensor], replaced: Mapping[int, Tensor] | None) -> None:
        super().__init__(replaced)
        self.nodes: list[Node] = []
        # Each tensor is held, so that neither its id nor its memory is given to another.
        self._latest: dict[int, tuple[Tensor, Node]] = {}
        self._sharing: defaultdict[int, list[Node]] = defaultdict(list)  # by their memory
        self._written: dict[int, Node] = {}  # the last call that wrote into that memory
        for each in inputs:
            self._add(each, from_input=True)

    def _call(
        self, func: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> object:
        call, in_place = _named(func)
        arguments, options = mapped((args, kwargs), Tensor, self.node)
        target = args[0] if args and (in_place or kwargs.get("inplace")) else kwargs.get("out")
        inputs = {name: value for name, value in options.items() if name != "out"}
        parents = tuple(leaves((arguments, inputs), Node))[: _SHAPE_ONLY.get(call)]
        if call.endswith("_like") or call.startswith("new") or call in ("zero", "fill"):
            parents = ()
        for parent in parents:
            parent.computed_with |= call not in _ARRANGING
        if isinstance(target, Tensor):
            self._rescue(target)
        result = super()._call(func, args, kwargs)

        made = target if call == "setitem" else result
        several = isinstance(made, tuple | list)
        for n, tensor in enumerate(made if isinstance(made, tuple | list) else [made]):
            if isinstance(tensor, Tensor):
                node = self._add(tensor, any(parent.from_input for parent in parents))
                node.call, node.function, node.parents = call, func, parents
                node.from_softmax = call in SOFTMAXES or any(x.from_softmax for x in parents)
                node.arguments, node.options = arguments, options
                node.turn, node.item = self._turn, n if several else None
                node.module, node.line = _caller()
                if tensor is target:
                    self._written[node.address] = node
        return result

    def _rescue(self, target: Tensor) -> None:
        """Copy the values that are about to be overwritten."""
        for node in self._sharing.pop(_memory(target), ()):
            # A tensor that is filled in a long loop would otherwise be copied at every step.
            if node.computed_with or node.call not in ("setitem", "changed"):
                node.value = node.value.clone()

    def _add(self, tensor: Tensor, from_input: bool) -> Node:
        node = Node(tensor.detach(), len(self.nodes), _memory(tensor), from_input=from_input)
        self.nodes.append(node)
        self._latest[id(tensor)] = tensor, node
        self._sharing[_memory(tensor)].append(node)
        return node

    def node(self, tensor: Tensor) -> Node:
        memory = _memory(tensor)
        _, known = self._latest.get(id(tensor), (None, None))
        written = self._written.get(memory)
        if (
            known
            and _memory(known.value) == memory
            and not (written and written.position > known.position)
        ):
            return known
        # Variable(x) and x.data = y pass no call through here, but the memory gives them away.
        for twin in reversed(self._sharing[memory]):
            if twin.value.is_set_to(tensor):
                return twin
        # Otherwise it is new to us, or was changed through another view of its memory.
        parents = tuple(filter(None, (known, written)))
        node = self._add(tensor, any(parent.from_input for parent in parents))
        node.call, node.parents = "changed" if parents else "", parents
        return node


def _named(function: Callable[..., Any]) -> tuple[str, bool]:
    """One name for all spellings of a call, and whether it writes into its first argument."""
    name = getattr(function, "__name__", "")
    if name == "__get__":  # a property, such as x.T
        descriptor = getattr(function, "__self__", None)
        return getattr(descriptor, "__name__", ""), False
    in_place = name == "__setitem__" or (name.endswith("_") and not name.endswith("__"))
    if name in _AUGMENTED:
        name, in_place = name[3:], True
    name = name.strip("_").removeprefix("linalg_").removeprefix("special_")
    return _SYNONYMS.get(name, name), in_place


def _memory(tensor: Tensor) -> int:
    return tensor.untyped_storage().data_ptr() if tensor.layout == torch.strided else id(tensor)


def _caller() -> tuple[nn.Module | None, tuple[str, int] | None]:
    frame, line = inspect.currentframe(), None
    while frame:
        if (
            not line
            and frame.f_globals.get("__name__", "").split(".")[0] != "torch"
            and frame.f_globals is not globals()
        ):
            line = frame.f_code.co_filename, frame.f_lineno
        if frame.f_code is nn.Module._call_impl.__code__:
            return frame.f_locals["self"], line
        frame = frame.f_back
    return None, line
