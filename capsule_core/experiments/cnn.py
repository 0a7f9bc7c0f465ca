"""The rival: a max-pooling CNN that has a CapsNet's size, output, loss and decoder."""

import torch
from torch import Tensor, nn

from capsule_core.model.config import CapsNetConfig
from capsule_core.model.network import CapsNet, parameter_count
from capsule_core.routing.squash import squash

_KERNEL = 5


class PoolingNet(nn.Module):
    """Two convolutions, each max-pooled, then two dense layers.

    The output is cut into one vector for each class and squashed, so that the margin loss and the
    decoder apply unchanged. Nothing votes and nothing is routed.
    """

    def __init__(self, config: CapsNetConfig, channels: int) -> None:
        """``config`` describes the CapsNet to match."""
        super().__init__()
        self.config, self.channels = config, channels
        self.features = nn.Sequential(
            nn.Conv2d(1, channels, _KERNEL),
            nn.MaxPool2d(2),
            nn.ReLU(),
            nn.Conv2d(channels, 2 * channels, _KERNEL),
            nn.MaxPool2d(2),
            nn.ReLU(),
            nn.Flatten(),
        )
        side = ((config.image_size - _KERNEL + 1) // 2 - _KERNEL + 1) // 2
        inputs, outputs = 2 * channels * side**2, config.classes * config.class_dim
        twin = CapsNet(config)
        # The hidden layer takes whatever parameters the convolutions leave over.
        spare = encoder_size(twin) - parameter_count(self.features) - outputs
        hidden = max(round(spare / (inputs + 1 + outputs)), 1)
        self.head = nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))
        self.decoder = twin.decoder

    def forward(self, images: Tensor) -> Tensor:
        """(B, 1, H, W) -> (B, 10, 16)."""
        s = self.head(self.features(images)).float()
        return squash(s.unflatten(1, (self.config.classes, -1)))

    def decode(self, v: Tensor, digit: Tensor) -> Tensor:
        """Draw one class's vector for each image: -> (B, 1, H, W)."""
        mask = digit[:, None] == torch.arange(self.config.classes)
        pixels: Tensor = self.decoder((v * mask[..., None]).flatten(1))
        return pixels.view(len(v), 1, self.config.image_size, -1)


def encoder_size(network: CapsNet | PoolingNet) -> int:
    """The number of parameters, without the decoder's."""
    return parameter_count(network) - parameter_count(network.decoder)
