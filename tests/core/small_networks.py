"""Networks that are small enough to build in every test."""

from dataclasses import replace

import torch

from capsule_core import CapsNet, CapsNetConfig

SMALL = CapsNetConfig(conv_channels=6, primary_types=2, decoder_widths=(12,))
# No size here equals the paper's or another one, so a swapped axis cannot pass.
ODD = CapsNetConfig(
    image_size=15,
    kernel_size=4,
    conv_channels=6,
    primary_types=2,
    primary_dim=3,
    class_names=tuple("abcdefg"),
    class_dim=9,
    iterations=4,
    decoder_widths=(11, 13),
    ink=False,
)


def network(config=SMALL, seed=0, **changes):
    """Scaled up, since a fresh network's couplings stay even and would hide routing's faults."""
    with torch.random.fork_rng(devices=[]), torch.no_grad():
        torch.manual_seed(seed)
        model = CapsNet(replace(config, **changes))
        model.primary.weight *= 10
        model.W *= 5
    return model


def images(count, size=28, seed=0):
    return torch.rand(count, 1, size, size, generator=torch.Generator().manual_seed(seed))
