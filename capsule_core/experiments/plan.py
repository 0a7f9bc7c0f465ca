"""How large the experiments are. Every result file carries the plan that made it."""

from dataclasses import dataclass, field, replace

from capsule_core.ink.framing import SIZE
from capsule_core.model.config import PARTS, CapsNetConfig

# MNIST's 28 pixels with a margin of 6, so that a turned or shifted digit stays whole.
_SINGLES = CapsNetConfig(
    image_size=40, margin=6, conv_channels=16, primary_types=2, decoder_widths=(64, 64)
)
_PAIRS = replace(_SINGLES, image_size=36, margin=4, primary_types=4)


@dataclass(frozen=True)
class TuningPlan:
    """How every network's learning rate and length of training are chosen; see tuning.py."""

    rates: tuple[float, ...] = (1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2, 1e-1, 3e-1)
    first_rate: float = 1e-2
    least_gain: float = (
        0.002  # for twice the steps; about one standard error of validation accuracy
    )


@dataclass(frozen=True)
class SinglesPlan:
    """Networks that read one digit. Only the turned CNN trains with any augmentation."""

    config: CapsNetConfig = _SINGLES
    part_channels: int = 59  # which gives the network of parts as many parameters as the others
    cnn_channels: int = 16
    # (training images, steps of the rate search). The other claims use the last size.
    sizes: tuple[tuple[int, int], ...] = ((100, 75), (1000, 150), (10_000, 320), (55_000, 860))
    doublings: int = 3  # of those steps, at most
    curve_images: int = 1000  # test images for each point of a curve

    @property
    def parts_config(self) -> CapsNetConfig:
        return replace(
            self.config,
            encoder=PARTS.encoder,
            kernel_size=PARTS.kernel_size,
            primary_dim=PARTS.primary_dim,
            part_channels=self.part_channels,
        )


@dataclass(frozen=True)
class AnyAnglePlan:
    """The network of poses and the CNN that trains on turned digits.

    Both are dear to train, so each has one seed. The network of poses is dear to test too.
    """

    seeds: tuple[int, ...] = (0,)
    pose_steps: tuple[int, ...] = (300, 400, 400)  # at each amount of data but the largest
    pose_images: int = 500  # test images for each figure of the network of poses
    pairs: int = 200  # at each distance, in the test of crowding
    angle_images: int = 300  # at each angle of the full circle
    readout_images: int = 1000  # to fit the readout of a turn, and as many to test it


@dataclass(frozen=True)
class PairsPlan:
    """Networks that read two overlapping digits. Their second convolution learns by Muon."""

    config: CapsNetConfig = _PAIRS
    cnn_channels: int = 24
    search_steps: int = 750
    doublings: int = 2
    partners: int = 2  # test pairs for each test digit


@dataclass(frozen=True)
class OverlapModelPlan:
    """The shipped model ``overlap``: a larger CapsNet for pairs, which has no rival."""

    config: CapsNetConfig = field(
        default_factory=lambda: replace(
            _PAIRS, conv_channels=64, primary_types=8, decoder_widths=(256, 512)
        )
    )
    steps: int = 9000
    rate: float = 2e-3
    w_rate: float = 1e-2
    further_steps: int = 15_000  # a second, gentler cycle
    further_rates: float = 0.5  # as a share of the first cycle's
    validate_every: int = 1000


@dataclass(frozen=True)
class TimingPlan:
    full_size: CapsNetConfig = field(default_factory=CapsNetConfig)
    iterations: tuple[int, ...] = (1, 2, 3, 4, 5)
    batch_size: int = 16
    rounds: int = 30


@dataclass(frozen=True)
class Plan:
    singles: SinglesPlan = field(default_factory=SinglesPlan)
    any_angle: AnyAnglePlan = field(default_factory=AnyAnglePlan)
    pairs: PairsPlan = field(default_factory=PairsPlan)
    overlap_model: OverlapModelPlan = field(default_factory=OverlapModelPlan)
    timing: TimingPlan = field(default_factory=TimingPlan)
    tuning: TuningPlan = field(default_factory=TuningPlan)
    seeds: tuple[int, ...] = (0, 1, 2)
    batch_size: int = 64
    alpha: float = 0.0005
    decoder_rate: float = 3e-3
    w_factor: float = 10  # our rate on W, as a multiple of the convolutions'
    usual_w_rate: float = 1e-3  # Adam's default, with which the paper trains everything
    validation_images: int = 5000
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
            part_channels=2,
            cnn_channels=2,
            sizes=((20, 1), (100, 2)),
            doublings=1,
            curve_images=20,
        ),
        any_angle=AnyAnglePlan(
            pose_steps=(1,), pose_images=3, pairs=1, angle_images=1, readout_images=3
        ),
        pairs=PairsPlan(config=tiny(36), cnn_channels=2, search_steps=2, doublings=1, partners=1),
        overlap_model=OverlapModelPlan(tiny(36), steps=4, further_steps=2, validate_every=2),
        timing=TimingPlan(full_size=tiny(28), batch_size=2, rounds=3),
        tuning=TuningPlan(rates=(1e-3, 1e-2)),
        seeds=(0, 1),
        batch_size=8,
        validation_images=20,
        test_images=100,
    )
