"""The settings that fix a network's shape."""

from dataclasses import dataclass

from capsule_core.errors import InputError
from capsule_core.routing.rule import Rule, find_rule, register_rule
from capsule_core.routing.windows import Windows

DIGITS = tuple("0123456789")
STRIDES = {"paper": 2, "parts": 4}  # of each encoder's second convolution
PART_KERNEL = 8  # of the second convolution in a network of parts
MOST_ITERATIONS = 100  # or a tiny model file could ask for endless routing


@dataclass(frozen=True)
class CapsNetConfig:
    """The defaults are the MNIST network of Sabour, Frosst and Hinton (2017)."""

    image_size: int = 28
    kernel_size: int = 9
    conv_channels: int = 256
    primary_types: int = 32
    primary_dim: int = 8
    class_names: tuple[str, ...] = DIGITS
    class_dim: int = 16
    iterations: int = 3
    decoder_widths: tuple[int, ...] = (512, 1024)
    # Whether inputs are handwriting framed as MNIST's is. Pictures are then cleaned, thinned and
    # centred; otherwise they are only made grey and resized.
    ink: bool = True
    # Black pixels around the framed digit, in which it may move without being cut off.
    margin: int = 0
    rule: str = "dynamic"  # a shipped rule's name, or your own Rule, whose name is then stored
    encoder: str = "paper"  # or "parts"; see encoders.py
    part_channels: int = 192  # of the second convolution in a network of parts

    def __post_init__(self) -> None:
        for name in ("class_names", "decoder_widths"):  # JSON and argparse both give lists
            object.__setattr__(self, name, tuple(getattr(self, name)))
        sizes = (
            self.image_size,
            self.kernel_size,
            self.conv_channels,
            self.primary_types,
            self.primary_dim,
            self.class_dim,
            self.iterations,
            self.part_channels,
            *self.decoder_widths,
        )
        if not all(type(size) is int and size > 0 for size in sizes):
            raise InputError("bad_config", "Every size of a network must be a positive integer.")
        if self.classes < 2 or not all(isinstance(name, str) for name in self.class_names):
            raise InputError("bad_config", "A network needs the names of at least two classes.")
        if len(set(self.class_names)) < self.classes or not all(map(str.strip, self.class_names)):
            raise InputError("bad_config", "Class names must differ, and none may be blank.")
        if self.iterations > MOST_ITERATIONS:
            raise InputError("bad_config", f"A network routes at most {MOST_ITERATIONS} times.")
        if isinstance(self.rule, Rule):
            object.__setattr__(self, "rule", register_rule(self.rule).name)
        find_rule(self.rule)
        if self.encoder not in list(STRIDES):
            raise InputError("bad_config", f"The encoder must be one of: {', '.join(STRIDES)}.")
        if not isinstance(self.ink, bool):
            raise InputError("bad_config", "The setting ink must be true or false.")
        if type(self.margin) is not int or not 0 <= 2 * self.margin < self.image_size:
            raise InputError("bad_config", "The margin must be whole, and under half the image.")
        if self.image_size < self.window:
            raise InputError(
                "bad_config",
                f"With kernels of {self.kernel_size} pixels, images must be at least "
                f"{self.window} pixels wide, not {self.image_size}.",
            )

    @property
    def classes(self) -> int:
        return len(self.class_names)

    @property
    def has_parts(self) -> bool:
        """Whether this is a network of parts, whose single votes can be decoded."""
        return self.encoder == "parts"

    @property
    def frame_size(self) -> int:
        """The side to which a drawing or a picture is fitted, before the margin is added."""
        return self.image_size - 2 * self.margin

    @property
    def window(self) -> int:
        """The side, in pixels, of the square that one primary capsule sees."""
        return self.kernel_size + (PART_KERNEL if self.has_parts else self.kernel_size) - 1

    @property
    def stride(self) -> int:
        return STRIDES[self.encoder]

    @property
    def grid(self) -> int:
        """Primary capsules of one type lie on a grid this many cells wide."""
        return (self.image_size - self.window) // self.stride + 1

    @property
    def primary_capsules(self) -> int:
        return self.primary_types * self.grid**2

    @property
    def windows(self) -> Windows:
        return Windows(self.primary_types, self.grid, self.window, self.stride)


PARTS = CapsNetConfig(
    encoder="parts",
    kernel_size=5,
    conv_channels=32,
    primary_types=1,
    primary_dim=16,
    decoder_widths=(256, 512),
)
