"""The CapsNet of Sabour, Frosst and Hinton (2017), with its decoder.

Shapes in comments are the paper's; a ``CapsNetConfig`` can change them all.
"""

from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor, nn

from capsule_core.config import STRIDE, CapsNetConfig
from capsule_core.errors import InputError
from capsule_core.fast.convolution import FastConvolutions
from capsule_core.fast.routing import last_iteration
from capsule_core.routing import Routing, iterate, route, squash


@dataclass(frozen=True)
class Trace(Routing):
    """A routing, with the primary capsules that its votes came from."""

    u: Tensor  # (B, 1152, 8)


class CapsNet(nn.Module):
    def __init__(self, config: CapsNetConfig | None = None) -> None:
        super().__init__()
        self.config = config = config or CapsNetConfig()
        self.conv1 = nn.Conv2d(1, config.conv_channels, config.kernel_size)
        self.primary = nn.Conv2d(
            config.conv_channels,
            config.primary_types * config.primary_dim,
            config.kernel_size,
            stride=STRIDE,
        )
        # W[i, j] is the 16×8 matrix that turns capsule i's pose into its vote for digit j.
        shape = (config.primary_capsules, config.classes, config.class_dim, config.primary_dim)
        self.W = nn.Parameter(torch.empty(shape))
        if not self.W.is_meta:  # there, a normal draw imports PyTorch's compiler: over a second
            nn.init.normal_(self.W, std=0.1)
        self.decoder = _decoder(config)
        self._fast_convolutions = FastConvolutions()

    def plain(self, images: Tensor) -> Tensor:
        """The network as the paper writes it: (B, 1, 28, 28) -> v (B, 10, 16)."""
        images = self._checked(images)
        features = self.conv1(images).relu()  # (B, 256, 20, 20)
        u = self.capsules(self.primary(features))  # (B, 1152, 8)
        *_, last = iterate(self.votes(u), self.config.iterations)
        return last.v

    def forward(self, images: Tensor) -> Tensor:
        """The same function as ``plain``, by the fastest path for the device."""
        if self.W.device.type != "cpu":
            return self.plain(images)
        v, _ = last_iteration(self.primary_capsules(images), self.W, self.config.iterations)
        return v

    def trace(self, images: Tensor, iterations: int | None = None) -> Trace:
        """Record every step of routing; by default as many iterations as in training.

        A trace is a record to look at, so it carries no gradients.
        """
        with torch.no_grad():
            u = self.primary_capsules(images)
            count = self.config.iterations if iterations is None else iterations
            return Trace(u=u, **vars(route(self.votes(u), count)))

    def primary_capsules(self, images: Tensor) -> Tensor:
        """(B, 1, 28, 28) -> u (B, 1152, 8)."""
        maps = self._fast_convolutions(self._checked(images), self.conv1, self.primary)
        return self.capsules(maps)

    def capsules(self, maps: Tensor) -> Tensor:
        """Gather each grid cell's channels into vectors: (B, 256, 6, 6) -> u (B, 1152, 8)."""
        by_type = torch.unflatten(maps, 1, (-1, self.config.primary_dim))  # (B, 32, 8, 6, 6)
        by_cell = by_type.permute(0, 1, 3, 4, 2)  # (B, 32, 6, 6, 8)
        return squash(by_cell.flatten(1, 3))  # capsule = type·36 + row·6 + column

    def votes(self, u: Tensor) -> Tensor:
        """û_j|i = W_ij u_i: (B, 1152, 8) -> (B, 1152, 10, 16)."""
        return torch.einsum("ijdk,bik->bijd", self.W, u)

    def decode(self, v: Tensor, digit: Tensor | None = None) -> Tensor:
        """Draw one capsule of each image, by default the longest: -> (B, 1, 28, 28)."""
        classes, size = self.config.classes, self.config.image_size
        if v.shape[1:] != (classes, self.config.class_dim):
            raise InputError(
                "bad_capsules",
                f"Capsules must have shape (batch, {classes}, {self.config.class_dim}), "
                f"not {tuple(v.shape)}.",
            )
        digit = v.norm(dim=-1).argmax(dim=-1) if digit is None else torch.as_tensor(digit)
        mask = digit.to(v.device)[..., None] == torch.arange(classes, device=v.device)  # (B, 10)
        if digit.shape != v.shape[:1] or not mask.any(dim=-1).all():
            raise InputError(
                "bad_class", f"Give one class from 0 to {classes - 1} for each of the images."
            )
        pixels: Tensor = self.decoder((v * mask[..., None]).flatten(1))  # (B, 160) -> (B, 784)
        return pixels.view(len(v), 1, size, size)

    def _checked(self, images: Tensor) -> Tensor:
        size = self.config.image_size
        if not isinstance(images, Tensor):
            kind = type(images).__name__
            raise InputError("bad_images", f"Images must be a torch tensor, not {kind}.")
        if images.shape[1:] != (1, size, size) or not images.is_floating_point():
            raise InputError(
                "bad_images",
                f"Images must be floating-point numbers of shape (batch, 1, {size}, {size}), "
                f"not {images.dtype} of shape {tuple(images.shape)}.",
            )
        if not images.isfinite().all():
            raise InputError("bad_images", "Images must not hold NaN or infinity.")
        return images.to(self.W.dtype)


def parameter_count(module: nn.Module) -> int:
    return sum(weight.numel() for weight in module.parameters())


def _decoder(config: CapsNetConfig) -> nn.Sequential:
    widths = (config.classes * config.class_dim, *config.decoder_widths)
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layers += [nn.Linear(inputs, outputs), nn.ReLU()]
    pixels = nn.Linear(widths[-1], config.image_size**2)
    nn.init.constant_(pixels.bias, -2.0)  # most pixels are black, so start dark
    return nn.Sequential(*layers, pixels, nn.Sigmoid())
