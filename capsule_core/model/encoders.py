"""The layers that turn an image into primary capsules. Each encoder gives (conv1, primary)."""

from torch import nn

from capsule_core.model.config import PART_KERNEL, CapsNetConfig


def paper(config: CapsNetConfig) -> tuple[nn.Conv2d, nn.Module]:
    """Conv1 and PrimaryCaps of section 4: 1152 voters, each of which sees most of the digit."""
    capsule_channels = config.primary_types * config.primary_dim
    return (
        nn.Conv2d(1, config.conv_channels, config.kernel_size),
        nn.Conv2d(config.conv_channels, capsule_channels, config.kernel_size, config.stride),
    )


def parts(config: CapsNetConfig) -> tuple[nn.Conv2d, nn.Module]:
    """25 voters, each of which sees one small part. With no bias, blank paper casts no vote."""
    capsule_channels = config.primary_types * config.primary_dim
    conv1, window, capsule = layers = (
        nn.Conv2d(1, config.conv_channels, config.kernel_size, bias=False),
        nn.Conv2d(
            config.conv_channels, config.part_channels, PART_KERNEL, config.stride, bias=False
        ),
        nn.Conv2d(config.part_channels, capsule_channels, 1, bias=False),
    )
    for layer in layers:
        nn.init.kaiming_uniform_(layer.weight, nonlinearity="relu")
    return conv1, nn.Sequential(window, nn.ReLU(), capsule)


ENCODERS = {"paper": paper, "parts": parts}
