"""Conv1 and the PrimaryCaps convolution, as matrix products.

PrimaryCaps is 191M of the network's 200M multiply-adds. Batches go through Toom–Cook, which
needs an eighth of them. Channels stay last, so that no step makes a transposed copy.
"""

from typing import TypeGuard

import torch
from torch import Tensor, nn
from torch.nn.modules import module as torch_module

from capsule_core.fast import toom_cook

# Toom–Cook reads a 94 MB kernel however few the images, so a handful is faster by im2col.
SMALLEST_TOOM_COOK_BATCH = 4

# oneDNN's matrix product, as PyTorch's compiler calls it. On AMD's processors it beats the usual
# one. It has no gradient, and builds without oneDNN lack it.
ONEDNN_LINEAR = getattr(torch.ops.mkldnn, "_linear_pointwise", None)


class FastConvolutions:
    """Computes ``primary(relu(conv1(images)))``, and keeps the transformed kernel for reuse."""

    def __init__(self) -> None:
        self._cached: tuple[Tensor, Tensor] | None = None

    def __call__(self, images: Tensor, conv1: nn.Module, primary: nn.Module) -> Tensor | None:
        """None where there is no shortcut, and the layers themselves must be called."""
        on_cpu = images.device.type == "cpu" and len(images) > 0
        if on_cpu and _is_bare(conv1) and _is_bare(primary):
            if len(images) < SMALLEST_TOOM_COOK_BATCH:
                return _im2col(conv1(images).relu_(), primary)
            if _suits_toom_cook(images, primary):
                return _toom_cook(images, conv1, primary, self._kernel(primary.weight))
        return None

    def _kernel(self, weight: Tensor) -> Tensor:
        if torch.is_grad_enabled():
            return _transform_kernel(weight)
        # The values themselves are compared: fused optimisers and writes through `.data` change
        # a weight without raising its version counter.
        cached = self._cached
        if cached is None or cached[0].dtype != weight.dtype or not cached[0].equal(weight):
            cached = self._cached = (weight.clone(), _transform_kernel(weight))
        return cached[1]


def _is_bare(layer: nn.Module) -> TypeGuard[nn.Conv2d]:
    """Whether calling the layer would convolve and do nothing else. Shortcuts skip its call."""
    # PyTorch has no public way to ask for hooks. These are the eight that its own call checks.
    kinds = ("_forward_hooks", "_forward_pre_hooks", "_backward_hooks", "_backward_pre_hooks")
    hooked = any(getattr(layer, kind) or getattr(torch_module, f"_global{kind}") for kind in kinds)
    return type(layer) is nn.Conv2d and not hooked


def _suits_toom_cook(images: Tensor, primary: nn.Conv2d) -> bool:
    taps, stride = primary.kernel_size[0], primary.stride[0]
    outputs = (images.shape[-1] - 2 * taps + 1) // stride + 1
    # The transforms amplify rounding errors, which half precision cannot afford.
    precise = images.element_size() >= 4 and not torch.is_autocast_enabled("cpu")
    return precise and (taps, stride, outputs) == (toom_cook.TAPS, 2, toom_cook.OUTPUTS)


def _linear(patches: Tensor, conv: nn.Conv2d) -> Tensor:
    weight = conv.weight.flatten(1)
    if ONEDNN_LINEAR and patches.dtype == torch.float32 and not torch.is_grad_enabled():
        product: Tensor = ONEDNN_LINEAR(patches, weight, conv.bias, "none", [], "")
        return product
    return nn.functional.linear(patches, weight, conv.bias)


def _im2col(maps: Tensor, conv: nn.Conv2d) -> Tensor:
    """Lay out what each output sees as one row of a matrix."""
    size, stride = conv.kernel_size[0], conv.stride[0]
    # One axis at a time: the second, larger copy then moves whole patches and not short rows.
    strips = maps.unfold(3, size, stride).permute(0, 3, 1, 2, 4).contiguous()  # (B, x, C, H, k)
    patches = strips.unfold(3, size, stride).permute(0, 3, 1, 2, 5, 4)  # (B, y, x, C, k, k)
    rows = patches.reshape(-1, conv.in_channels * size**2)
    return _linear(rows, conv).view(*patches.shape[:3], -1).permute(0, 3, 1, 2)


def _both_axes(matrix: toom_cook.Matrix, x: Tensor) -> Tensor:
    """Apply an m×n matrix along the first two axes: (n, n, P, Q) -> (m, m, P, Q)."""
    m, n = matrix.shape
    transform = torch.as_tensor(matrix, dtype=x.dtype)
    rows = (transform @ x.reshape(n, -1)).view(m, n, -1)
    return torch.bmm(transform.expand(m, m, n), rows).view(m, m, *x.shape[2:])


def _transform_kernel(weight: Tensor) -> Tensor:
    """(out, in, 9, 9) -> (361, in, out), the order in which its gradient comes back."""
    # A plain 2-D transpose first: PyTorch does that far faster than one four-axis permutation.
    out_last = weight.flatten(1).T.contiguous().view(*weight.shape[1:], -1)  # (in, 9, 9, out)
    return _both_axes(toom_cook.KERNEL, out_last.permute(1, 2, 0, 3)).flatten(0, 1)


def _toom_cook(images: Tensor, conv1: nn.Conv2d, primary: nn.Conv2d, kernel: Tensor) -> Tensor:
    taps = toom_cook.TAPS
    n = toom_cook.VALUES  # with stride 2, Conv1's twentieth row and column are never read
    windows = images[:, 0].unfold(1, taps, 1).unfold(2, taps, 1)
    patches = windows[:, :n, :n].permute(1, 2, 0, 3, 4)  # (19, 19, B, 9, 9)
    features = _linear(patches.reshape(-1, taps**2), conv1).relu_()
    data = _both_axes(toom_cook.DATA, features.view(n, n, len(images), -1))  # (19, 19, B, 256)
    products = torch.bmm(data.flatten(0, 1), kernel)  # (361, B, 256)
    maps = _both_axes(toom_cook.OUTPUT, products.view(n, n, len(images), -1))  # (6, 6, B, 256)
    assert primary.bias is not None
    return (maps + primary.bias).permute(2, 3, 0, 1)
