"""The CapsNet as most PyTorch code writes it, against which the fast path is timed.

It shares only the weights with the library, so no change there can slow it down.
"""

import torch
from torch import Tensor
from torch.nn import functional

from capsule_core import CapsNet


def baseline(model: CapsNet, images: Tensor) -> Tensor:
    """``conv2d``, the votes in full by ``einsum``, and the inner iterations detached."""
    assert isinstance(model.primary, torch.nn.Conv2d)
    features = functional.conv2d(images, model.conv1.weight, model.conv1.bias).relu_()
    maps = functional.conv2d(features, model.primary.weight, model.primary.bias, stride=2)
    by_type = maps.view(len(images), model.config.primary_types, model.config.primary_dim, -1)
    u = _squash(by_type.mT.flatten(1, 2))
    u_hat = torch.einsum("ijdk,bik->bijd", model.W, u)

    detached = u_hat.detach()
    b = detached.new_zeros(detached.shape[:3])
    for _ in range(model.config.iterations - 1):
        v = _squash(torch.einsum("bij,bijd->bjd", b.softmax(dim=-1), detached))
        b += torch.einsum("bijd,bjd->bij", detached, v)
    return _squash(torch.einsum("bij,bijd->bjd", b.softmax(dim=-1), u_hat))


def _squash(s: Tensor) -> Tensor:
    length: Tensor = s.norm(dim=-1, keepdim=True)
    return s * (length / (1 + length * length))
