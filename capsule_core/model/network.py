"""The CapsNet of Sabour, Frosst and Hinton (2017), with its decoder.

Equations, sections and shapes in comments are the paper's; a ``CapsNetConfig`` can change
every size.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from capsule_core.errors import InputError
from capsule_core.fast.convolution import FastConvolutions
from capsule_core.model.config import CapsNetConfig
from capsule_core.model.encoders import ENCODERS
from capsule_core.routing.route import route
from capsule_core.routing.rule import Rule, find_rule
from capsule_core.routing.squash import squash
from capsule_core.routing.trace import Trace
from capsule_core.routing.windows import Windows

# A network of parts decodes every vector at this length. Its decoder then reads direction alone,
# and can draw a single vote as well as an output.
DRAWN_LENGTH = 0.9


class CapsNet(nn.Module):
    def __init__(self, config: CapsNetConfig | None = None) -> None:
        super().__init__()
        self.config = config = config or CapsNetConfig()
        self.rule = find_rule(config.rule)
        self.conv1, self.primary = ENCODERS[config.encoder](config)
        # W[i, j] is the 16×8 matrix that turns capsule i's pose into its vote for digit j.
        shape = (config.primary_capsules, config.classes, config.class_dim, config.primary_dim)
        self.W = nn.Parameter(torch.empty(shape))
        if not self.W.is_meta:  # a normal draw on the meta device imports PyTorch's slow compiler
            nn.init.normal_(self.W, std=0.2 if config.has_parts else 0.1)
        self.decoder = _decoder(config)
        self._fast_convolutions = FastConvolutions()

    @property
    def windows(self) -> Windows:
        return self.config.windows

    def plain(self, images: Tensor) -> Tensor:
        """The network as the paper writes it: (B, 1, 28, 28) -> v (B, 10, 16)."""
        u = self.encode(self._checked(images))  # (B, 1152, 8)  section 4
        u_hat = self.votes(u)  # (B, 1152, 10, 16)  Eq. 2
        *_, last = self.rule.run(u_hat, self.config.iterations)  # Procedure 1
        return last.v

    def encode(self, images: Tensor) -> Tensor:
        """(B, 1, 28, 28) -> u (B, 1152, 8). One window alone gives the u of one grid cell."""
        features = self.conv1(images).relu()  # (B, 256, 20, 20)  Conv1
        return self.capsules(self.primary(features))  # (B, 1152, 8)  PrimaryCaps

    def capsules(self, maps: Tensor) -> Tensor:
        """Gather each grid cell's channels into vectors: (B, 256, 6, 6) -> u (B, 1152, 8)."""
        by_type = torch.unflatten(maps, 1, (-1, self.config.primary_dim))  # (B, 32, 8, 6, 6)
        by_cell = by_type.permute(0, 1, 3, 4, 2)  # (B, 32, 6, 6, 8)
        return squash(by_cell.flatten(1, 3))  # Eq. 1; capsule = type·36 + row·6 + column

    def votes(self, u: Tensor) -> Tensor:
        """û_j|i = W_ij u_i, from Eq. 2: (B, 1152, 8) -> (B, 1152, 10, 16)."""
        return torch.einsum("ijdk,bik->bijd", self.W, u)

    def forward(self, images: Tensor) -> Tensor:
        """The same function as ``plain``, by the fastest path for the device."""
        v, _ = self.outputs(self.primary_capsules(images))
        return v

    def primary_capsules(self, images: Tensor) -> Tensor:
        """The same function as ``encode``, by the fastest path that fires the layers' hooks."""
        images = self._checked(images)
        maps = self._fast_convolutions(images, self.conv1, self.primary)
        return self.encode(images) if maps is None else self.capsules(maps)

    def outputs(self, u: Tensor, iterations: int | None = None) -> tuple[Tensor, Tensor]:
        """Vote and route: u -> v (B, 10, 16), and the couplings c (B, 1152, 10) that gave it."""
        count = iterations or self.config.iterations
        if self.rule.fast and u.device.type == "cpu":
            return self.rule.fast(u, self.W, count)
        *_, last = self.rule.run(self.votes(u), count)
        return last.v, last.c

    @torch.no_grad()
    def trace(
        self, images: Tensor, iterations: int | None = None, rule: str | Rule | None = None
    ) -> Trace:
        """Record every step of routing; by default with the rule and iterations of training.

        A trace is a record to look at, so it carries no gradients, and later training or a
        reused batch does not change it.
        """
        u = self.primary_capsules(images)
        count = self.config.iterations if iterations is None else iterations
        return Trace(
            **vars(route(self.votes(u), count, self.rule if rule is None else rule)),
            u=u,
            class_names=self.config.class_names,
            images=images.clone(),
            W=self.W.clone() if self.W.requires_grad else self.W.detach(),
            windows=self.windows,
        )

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
        if self.config.has_parts:
            v = DRAWN_LENGTH * functional.normalize(v, dim=-1)
        masked = (v * mask[..., None]).flatten(1)  # (B, 160)  section 4.1
        pixels: Tensor = self.decoder(masked)  # (B, 784)  Figure 2
        return pixels.view(-1, 1, size, size)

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


def seeded_network(config: CapsNetConfig, seed: int) -> CapsNet:
    """A new network whose random weights depend on the seed alone. No other draw is disturbed."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return CapsNet(config)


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
