"""The network of poses: ink to parts, parts to wholes, and digits to numbers.

Shapes: P parts, C classes (the ten digits, then the taught symbols), G guesses.
"""

import copy
import itertools
from collections.abc import Mapping, Sequence
from typing import Any, Self

import torch
from torch import Tensor, nn

from capsule_core.errors import InputError
from capsule_core.model.poses.agreement import ITERATIONS
from capsule_core.model.poses.geometry import compose
from capsule_core.model.poses.memory import (
    LEAST_SYMBOL_PRESENCE,
    SYMBOL_TOLERANCE,
    Memory,
    recall,
    remember,
)
from capsule_core.model.poses.numbers import find_numbers
from capsule_core.model.poses.parts import Gauge, find_parts
from capsule_core.model.poses.scene import Parse, Parts, Scene
from capsule_core.model.poses.voting import DIGITS, FEATURES, GUESSES, Voter
from capsule_core.model.poses.wholes import LEAST_PRESENCE, Standards, find_wholes

LONGEST_SIDE = 256  # pixels, of an image
MOST_SYMBOLS, MOST_EXAMPLES, LONGEST_NAME = 20, 10, 24
SMALLEST_SYMBOL = 8  # pixels


class PoseNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gauge, self.voter = Gauge(192), Voter()
        self.keeps_digits = True
        self.examples: dict[str, tuple[Tensor, ...]] = {}  # of each taught symbol
        self.memory = self._recollected()

    @property
    def class_names(self) -> tuple[str, ...]:
        return (*(DIGITS if self.keeps_digits else ()), *self.examples)

    def forward(
        self, image: Tensor, memory: Memory, digits: Tensor, iterations: int = ITERATIONS
    ) -> Parse:
        """All in tensors, so that it exports. ``digits`` is 1 to look for digits, or 0."""
        # fmt: off
        pose, looks = find_parts(image, self.gauge)                 # (P, 4), (P, 127)
        W, strength = self.relations(looks, memory, digits)         # (P, C, G, 4), (P, C, G)
        strength = strength * (image.max() > 0)                     # a blank has one silent part
        votes = compose(pose[:, None, None], W)                     # (P, C, G, 4)  û = u · W
        wholes = find_wholes(pose, votes, strength, _standards(W), iterations)
        numbers = find_numbers(wholes, iterations)
        # fmt: on
        return Parse(Parts(pose, W, votes, strength), wholes, numbers)

    def relations(self, looks: Tensor, memory: Memory, digits: Tensor) -> tuple[Tensor, Tensor]:
        """W and its strength, from the looks alone: learned for digits, recalled for symbols."""
        features = self.voter.hidden(looks)
        learned, strength = self.voter(features)
        recalled, likeness = recall(memory, features)
        return torch.cat([learned, recalled], 1), torch.cat([strength * digits, likeness], 1)

    def remember(self, image: Tensor) -> Memory:
        """One upright example (1, H, W), as the memory of one symbol."""
        return remember(image, self.voter.hidden)

    @torch.no_grad()
    def parse(self, image: Tensor, *, iterations: int = ITERATIONS) -> Scene:
        """Find what is on an image (1, H, W), white on black. A digit is 14 to 40 pixels tall."""
        if not isinstance(iterations, int) or not 1 <= iterations <= 100:
            raise InputError("bad_iterations", f"Give 1 to 100 iterations, not {iterations}.")
        image = _checked(image)
        parse = self(image, self.memory, torch.tensor(float(self.keeps_digits)), iterations)
        known = slice(0 if self.keeps_digits else len(DIGITS), len(DIGITS) + len(self.examples))
        return Scene(image, self.class_names, parse, known)

    def teach(self, symbols: Mapping[str, Sequence[Tensor]], keep_digits: bool = True) -> Self:
        """A new network that also knows these symbols, each from images that show it upright.

        Symbols that were taught before are kept, and gain the examples given under their names.
        """
        if not isinstance(symbols, Mapping) or not symbols:
            raise InputError("bad_symbols", "Give the examples by name: {'star': [image, ...]}.")
        taught = copy.deepcopy(self)
        taught.keeps_digits = bool(keep_digits)
        for name, images in symbols.items():
            _check_name(name, taught.keeps_digits)
            if not isinstance(images, Sequence | Tensor) or not len(images):
                raise InputError("bad_symbols", f"Give a list of one or more images of {name!r}.")
            earlier = taught.examples.get(name, ())
            if len(earlier) + len(images) > MOST_EXAMPLES:
                message = f"A symbol can have at most {MOST_EXAMPLES} examples."
                raise InputError("too_many_examples", message, most=MOST_EXAMPLES)
            taught.examples[name] = (*earlier, *map(_checked_example, images))
            if len(taught.examples) > MOST_SYMBOLS:
                message = f"A network can be taught at most {MOST_SYMBOLS} symbols."
                raise InputError("too_many_symbols", message, most=MOST_SYMBOLS)
        for name in self.examples:
            _check_name(name, taught.keeps_digits)
        taught.memory = taught._recollected()
        return taught

    def taught_state(self) -> tuple[dict[str, Tensor], dict[str, Any]]:
        """What a file keeps beside the weights: the examples, and their names as JSON."""
        images = (image.clone() for each in self.examples.values() for image in each)
        counts = {name: len(each) for name, each in self.examples.items()}
        tensors = {f"example.{n}": image for n, image in enumerate(images)}
        return tensors, {"symbols": counts, "keep_digits": self.keeps_digits}

    @classmethod
    def from_state(cls, tensors: Mapping[str, Tensor], taught: Mapping[str, Any]) -> Self:
        with torch.device("meta"):  # which leaves the random generator as it is
            net = cls()
        net.load_state_dict({name: tensors[name].float() for name in net.state_dict()}, assign=True)
        net.eval()
        images = (tensors[f"example.{n}"] for n in itertools.count())
        symbols = {name: [*itertools.islice(images, n)] for name, n in taught["symbols"].items()}
        return net.teach(symbols, taught["keep_digits"]) if symbols else net

    @torch.no_grad()
    def _recollected(self) -> Memory:
        """The examples of a symbol lie along M. With no symbols there is one that is blank."""
        if not self.examples:
            shape = (1, GUESSES, 1)
            keys = torch.zeros(*shape, FEATURES, device="cpu")
            return Memory(keys, torch.ones(*shape, 4, device="cpu"))
        symbols = [[self.remember(x) for x in each] for each in self.examples.values()]
        # A symbol that has fewer examples than another repeats them, which changes nothing.
        most = max(map(len, symbols))
        rows = [zip(*(each * most)[:most], strict=True) for each in symbols]
        joined = [[torch.cat(pieces, 2) for pieces in row] for row in rows]
        return Memory._make(torch.cat(each) for each in zip(*joined, strict=True))


def _standards(W: Tensor) -> Standards:
    is_digit = torch.arange(W.shape[1]) < len(DIGITS)
    return Standards(
        torch.where(is_digit, 1.0, SYMBOL_TOLERANCE),
        torch.where(is_digit, LEAST_PRESENCE, LEAST_SYMBOL_PRESENCE),
    )


def _checked(image: Tensor) -> Tensor:
    if not isinstance(image, Tensor) or not image.is_floating_point():
        found = image.dtype if isinstance(image, Tensor) else type(image).__name__
        raise InputError("bad_image", f"An image must be a tensor of floats, not {found}.")
    if image.ndim != 3 or len(image) != 1 or not image.numel():
        raise InputError("bad_image", f"An image's shape is (1, H, W), not {tuple(image.shape)}.")
    if max(image.shape) > LONGEST_SIDE:
        raise InputError(
            "sheet_too_large",
            f"The image is {image.shape[2]}×{image.shape[1]} pixels, and the limit is "
            f"{LONGEST_SIDE}×{LONGEST_SIDE}.",
            most=LONGEST_SIDE,
        )
    if not ((image > -1e-3) & (image < 1 + 1e-3)).all():  # NaN fails this too
        raise InputError("bad_image", "An image's values must lie from 0 to 1, white on black.")
    return image.detach().to("cpu", torch.float32).clamp(0, 1)


def _checked_example(image: Tensor) -> Tensor:
    image = _checked(image)
    inked = (image[0] > image.max() / 2).nonzero()
    if not len(inked):
        raise InputError("no_ink", "There is no ink on an example.")
    if (inked.amax(0) - inked.amin(0)).max() + 1 < SMALLEST_SYMBOL:
        message = f"A symbol must be at least {SMALLEST_SYMBOL} pixels across."
        raise InputError("symbol_too_small", message, least=SMALLEST_SYMBOL)
    return image


def _check_name(name: str, keeps_digits: bool) -> None:
    if not isinstance(name, str) or not name.strip() or len(name) > LONGEST_NAME:
        message = f"A symbol's name is a text of 1 to {LONGEST_NAME} characters."
        raise InputError("bad_symbol_name", message, most=LONGEST_NAME)
    if keeps_digits and name in DIGITS:
        message = f"{name} is a digit's name. Choose another, or leave the digits out."
        raise InputError("symbol_is_digit", message, name=name)
