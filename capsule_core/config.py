"""The settings that fix a network's shape."""

from dataclasses import dataclass

from capsule_core.errors import InputError

STRIDE = 2  # of the PrimaryCaps convolution


@dataclass(frozen=True)
class CapsNetConfig:
    """The defaults are the MNIST network of Sabour, Frosst and Hinton (2017)."""

    image_size: int = 28
    kernel_size: int = 9
    conv_channels: int = 256
    primary_types: int = 32
    primary_dim: int = 8
    class_names: tuple[str, ...] = tuple("0123456789")
    class_dim: int = 16
    iterations: int = 3
    decoder_widths: tuple[int, ...] = (512, 1024)

    def __post_init__(self) -> None:
        sizes = (
            self.image_size,
            self.kernel_size,
            self.conv_channels,
            self.primary_types,
            self.primary_dim,
            self.class_dim,
            self.iterations,
            *self.decoder_widths,
        )
        if not all(isinstance(size, int) and size > 0 for size in sizes):
            raise InputError("bad_config", "Every size of a network must be a positive integer.")
        if self.classes < 2 or not all(isinstance(name, str) for name in self.class_names):
            raise InputError("bad_config", "A network needs the names of at least two classes.")
        if self.image_size < self.window:
            raise InputError("bad_config", f"Images must be at least {self.window} pixels wide.")

    @property
    def classes(self) -> int:
        return len(self.class_names)

    @property
    def window(self) -> int:
        """The side, in pixels, of the square that one primary capsule sees."""
        return 2 * self.kernel_size - 1

    @property
    def grid(self) -> int:
        """Primary capsules of one type lie on a grid this many cells wide."""
        return (self.image_size - self.window) // STRIDE + 1

    @property
    def primary_capsules(self) -> int:
        return self.primary_types * self.grid**2
