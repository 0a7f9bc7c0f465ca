"""Finding u: which of the numbers that met W belong to which voter.

However the votes were made (matmul, einsum, a linear layer, a convolution, * and sum), the same
call is made again with ones for W. Its result is then alike for all outputs, which shows their
axis, and its gradient leads from each voter's votes back to that voter's own numbers.
"""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from capsule_core.own_network.capturing.layers import Layer
from capsule_core.own_network.capturing.lineage import carried, exact_type, origins, unarranged
from capsule_core.own_network.capturing.tape import Node


@dataclass(frozen=True)
class Voters:
    operands: list[Node]  # the tensors that met W
    index: Tensor  # (B, I, K)  of each number of u in those, laid end to end

    def gathered(self, value: Callable[[Node], Tensor]) -> Tensor:
        """(B, I, K), from a tensor in the shape of each operand."""
        return torch.cat([value(each).flatten() for each in self.operands])[self.index]

    @property
    def u(self) -> Tensor:
        return self.gathered(lambda each: each.value)


@dataclass(frozen=True)
class Probe:
    operands: dict[Node, Tensor]  # random whole numbers in place of each
    votes: Tensor  # what they give, arranged as the layer's votes

    def voters(self, arranged: Callable[[Tensor], Tensor]) -> Voters | None:
        """``arranged`` gives (B, I, J, D). There is no result if voters share their numbers."""
        with torch.enable_grad():
            total = arranged(self.votes)[:, :, 0].sum(dim=-1)  # (B, I)

        def led_back(marks: Tensor) -> Tensor:
            stand_ins = list(self.operands.values())
            parts = torch.autograd.grad(total, stand_ins, marks, True, materialize_grads=True)
            return torch.cat([each.flatten() for each in parts])

        numbers = torch.arange(total.numel(), device=total.device)
        uses = led_back(torch.ones_like(total))
        used = uses.nonzero()[:, 0]
        owner = led_back(numbers.to(total.dtype).view_as(total))[used] / uses[used]
        owners, order = owner.round().long().sort(stable=True)
        if not len(used) or len(used) % len(numbers):
            return None
        if not (owners.view(len(numbers), -1) == numbers[:, None]).all():
            return None
        return Voters(list(self.operands), used[order].view(*total.shape, -1))


def probe(layer: Layer) -> Probe | None:
    """None if the votes did not come straight from a product with weights."""
    try:
        return _probe(layer)
    except RuntimeError:  # a call refused other numbers. The routing can be read without u
        return None


def _probe(layer: Layer) -> Probe | None:
    makers = origins(layer.votes_nodes)
    products = [_product(each) for each in makers]
    dtype = exact_type(layer.u_hat, layer.u_hat.numel() // 8)
    generator = torch.Generator().manual_seed(0)
    operands: dict[Node, Tensor] = {}
    made: dict[Node, Tensor] = {}
    with torch.enable_grad():
        for maker, product in zip(makers, products, strict=True):
            varying = [each for each in product.parents if each.from_input] if product else []
            if not product or len(varying) != 1 or not varying[0].value.is_floating_point():
                return None
            (operand,) = varying
            if operand not in operands:
                numbers = torch.randint(256, operand.value.shape, generator=generator)
                operands[operand] = numbers.to(operand.value.device, dtype).requires_grad_()
            made[maker] = _with_ones(maker, product, operand, operands[operand])
        votes = layer.like_votes(lambda x: carried(x, made)) if made else None
        return Probe(operands, votes) if votes is not None and votes.requires_grad else None


def weights_of(layer: Layer) -> set[Node]:
    """All that went into W. The layer's parameters are among these."""
    products = filter(None, map(_product, origins(layer.votes_nodes)))
    fixed = {each for product in products for each in product.parents if not each.from_input}
    return fixed.union(*(each.ancestors() for each in fixed))


def _product(maker: Node) -> Node | None:
    if maker.call in ("sum", "mean"):
        product = unarranged(maker.parents[0])
        return product if product.call == "mul" and len(product.parents) == 2 else None
    return maker if maker.applies_weights and maker.call not in ("lstm", "gru") else None


def _with_ones(maker: Node, product: Node, operand: Node, numbers: Tensor) -> Tensor:
    if product is not maker:
        terms = carried(maker.parents[0], {product: numbers.expand(product.value.shape)})
        return maker.called_with(lambda _: terms)

    def value(node: Node) -> Tensor:
        if node is operand:
            return numbers
        is_kernel = maker.call.startswith("conv") and node.value.ndim > 2
        ones = numbers.new_ones(()).expand(node.value.shape)
        return _middle(ones, maker.argument(3, "stride") or 1) if is_kernel else ones

    return maker.called_with(value)


def _middle(kernel: Tensor, stride: int | tuple[int, ...]) -> Tensor:
    """Where windows overlap, a voter's capsule is taken to be the one in the middle of its own."""
    sizes = kernel.shape[2:]
    steps = [stride] * len(sizes) if isinstance(stride, int) else stride
    taps = (n // 2 if n > step else slice(None) for n, step in zip(sizes, steps, strict=False))
    middle = torch.zeros_like(kernel)
    middle[(slice(None), slice(None), *taps)] = 1
    return middle
