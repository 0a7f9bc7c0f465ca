"""How large the experiments are. Every result file carries the plan that made it."""

from dataclasses import dataclass, field

from capsule_core.config import CapsNetConfig
from capsule_core.ink.framing import SIZE


@dataclass(frozen=True)
class SinglesPlan:
    """Networks that read one digit. They train with no augmentation at all."""

    # MNIST's 28 pixels with a margin of 6, so that a turned or shifted digit stays whole.
    config: CapsNetConfig = field(
        default_factory=lambda: CapsNetConfig(
            image_size=40, margin=6, conv_channels=16, primary_types=4, decoder_widths=(64, 64)
        )
    )
    cnn_channels: int = 32
    seeds: tuple[int, ...] = (0, 1, 2)
    # (training images, steps). The last size is the one that the other claims use.
    sizes: tuple[tuple[int, int], ...] = ((100, 150), (1000, 300), (10_000, 470), (55_000, 860))
    rates: tuple[float, ...] = (1e-3, 3e-3, 1e-2)  # each network takes its best on validation data
    search_steps: int = 400
    curve_images: int = 1000  # test images for each point of a curve


@dataclass(frozen=True)
class PairsPlan:
    """Networks that read two overlapping digits."""

    config: CapsNetConfig = field(
        default_factory=lambda: CapsNetConfig(
            image_size=36, margin=4, conv_channels=64, primary_types=8, decoder_widths=(256, 512)
        )
    )
    cnn_channels: int = 48
    seed: int = 0
    steps: int = 9000
    rate: float = 2e-3
    w_rate: float = 1e-2
    muon: bool = True
    # After the comparison, the CapsNet alone takes a second, gentler cycle, and is then shipped.
    further_steps: int = 15_000
    further_rates: float = 0.5  # as a share of the first cycle's
    validate_every: int = 1000
    partners: int = 2  # test pairs for each test digit


@dataclass(frozen=True)
class TimingPlan:
    full_size: CapsNetConfig = field(default_factory=CapsNetConfig)
    iterations: tuple[int, ...] = (1, 2, 3, 4, 5)
    batch_size: int = 16
    rounds: int = 30


@dataclass(frozen=True)
class Plan:
    singles: SinglesPlan = field(default_factory=SinglesPlan)
    pairs: PairsPlan = field(default_factory=PairsPlan)
    timing: TimingPlan = field(default_factory=TimingPlan)
    batch_size: int = 64
    alpha: float = 0.0005
    decoder_rate: float = 3e-3
    w_factor: float = 10  # our rate on W, as a multiple of the convolutions'
    usual_w_rate: float = 1e-3  # Adam's default, with which the paper trains everything
    validation_images: int = 2000
    test_images: int = 10_000


def quick_plan() -> Plan:
    """Every experiment in a few seconds. It shows that they run, and its figures mean nothing."""

    def tiny(size: int) -> CapsNetConfig:
        return CapsNetConfig(
            image_size=size,
            margin=(size - SIZE) // 2,
            conv_channels=2,
            primary_types=1,
            primary_dim=2,
            decoder_widths=(8,),
        )

    return Plan(
        singles=SinglesPlan(
            config=tiny(40),
            cnn_channels=2,
            seeds=(0, 1),
            sizes=((20, 2), (100, 3)),
            rates=(1e-3, 1e-2),
            search_steps=1,
            curve_images=20,
        ),
        pairs=PairsPlan(
            config=tiny(36), cnn_channels=2, steps=4, further_steps=2, validate_every=2, partners=1
        ),
        timing=TimingPlan(full_size=tiny(28), batch_size=2, rounds=3),
        batch_size=8,
        validation_images=20,
        test_images=100,
    )
