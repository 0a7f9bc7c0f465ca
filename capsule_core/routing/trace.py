"""The one thing that everything which shows or analyses a routing is given."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, replace
from numbers import Integral
from typing import Self

import torch
from torch import Tensor

from capsule_core.errors import InputError
from capsule_core.routing.axis_order import Layout, layouts, shape_text
from capsule_core.routing.from_arrays import Numbers, as_steps, as_tensor, completed
from capsule_core.routing.route import Routing
from capsule_core.routing.rule import Iteration, Rule, find_rule
from capsule_core.routing.windows import Windows

QUANTITIES = ("b", "c", "s", "v")
_BATCHED = (
    *("u_hat", *Iteration._fields, "u", "wrong_parts"),
    *("images", "signals", "tokens", "voter_names", "places"),
)
_NAMED_ANSWERS = 5  # in the summary

Words = tuple[tuple[str, ...], ...]  # a row of them for each example


@dataclass(frozen=True)
class Changes:
    """How a trace departs from what the network would have done with the image."""

    untrained: bool = False
    silenced: tuple[int, ...] = ()  # voters whose votes were set to zero
    misled: tuple[int, ...] = ()  # voters that were shown a wrong part


@dataclass(frozen=True, repr=False)
class Trace(Routing):
    """One layer's routing, with all that is known of its origin. What is not known is None."""

    u: Tensor | None = None  # (B, I, K)  the voters' own capsules
    _: KW_ONLY
    class_names: tuple[str, ...] = ()  # by default the outputs' numbers
    layer: str = ""  # its name, in a network of several
    hidden: bool = False  # whether the outputs feed another layer, and so are not classes
    answers: int = 1  # how many of the longest outputs are its answer: 2 for overlapping digits
    # The network's input is at most one of these three.
    images: Tensor | None = None  # (B, 1 or 3, H, W)  grey, or red, green and blue
    signals: Tensor | None = None  # (B, channels, T)
    tokens: Words | None = None  # (B, T)
    voter_names: Words | None = None  # (B, I)
    # A convolutional layer routes once for each place, and each routing is an example here.
    places: Tensor | None = None  # (B, 2)  the number of the input, and of the place in it
    W: Tensor | None = None  # (I, J, D, K)
    windows: Windows | None = None
    model: str = ""  # the hash of the weights
    changes: Changes = field(default_factory=Changes)
    wrong_parts: Tensor | None = None  # (B, n, size, size)  what each misled voter saw
    given: tuple[str, ...] = QUANTITIES  # those that came with the votes; we filled in the others

    def __post_init__(self) -> None:
        mark = "#" if self.hidden else ""  # so that nobody takes capsule 4 for the digit 4
        names = tuple(self.class_names) or tuple(f"{mark}{j}" for j in range(self.v.shape[-2]))
        object.__setattr__(self, "class_names", names)

    @classmethod
    def of(cls, routing: Routing) -> Self:
        """A bare routing as a trace. A trace stays as it is."""
        return routing if isinstance(routing, cls) else cls(**vars(routing))

    @classmethod
    def from_arrays(
        cls,
        u_hat: Numbers,
        *,
        b: Numbers | None = None,
        c: Numbers | None = None,
        s: Numbers | None = None,
        v: Numbers | None = None,
        class_names: Iterable[object] | None = None,
        images: Numbers | None = None,
        iterations: int | None = None,
        rule: str | Rule = "dynamic",
        outputs_first: bool | None = None,
    ) -> Self:
        """A trace of your own numbers, from NumPy or torch. They are kept bit for bit.

        ``u_hat`` is (I, J, D), ``b`` and ``c`` are (r, I, J), and ``s`` and ``v`` are (r, J, D).
        Each may have a batch axis in front, and the last four may be lists with an array for each
        iteration. Procedure 1 fills in those that are left out. ``iterations`` is for votes that
        come alone (default: 3). Votes may be (J, I, D) if the other shapes show it, or if
        ``outputs_first`` says so.
        """
        votes = as_tensor("u_hat", u_hat)
        numbers = zip(QUANTITIES, (b, c, s, v), strict=True)
        steps = {name: as_steps(name, each) for name, each in numbers if each is not None}
        names = () if class_names is None else tuple(map(str, class_names))
        readings = layouts(votes, steps, len(names) or None)
        if outputs_first is None and votes.ndim == 4:  # the documented shape, even if D is 1
            with suppress(InputError):
                readings = layouts(votes, steps, len(names) or None, exact=True)
        layout = next((x for x in readings if outputs_first in (None, x.outputs_first)), None)
        if layout is None:
            raise InputError("bad_arrays", f"The shapes contradict {outputs_first=}.")
        if outputs_first is None and _is_summed_over_outputs(layout):
            raise InputError(
                "bad_arrays",
                "s or v has a row for each input, and not for each output, as from a sum over the "
                "wrong axis on line 5. If your votes are (J, I, D), pass outputs_first=True.",
            )
        count = 3 if iterations is None else iterations
        if not isinstance(count, Integral) or count < 1:
            raise InputError("bad_iterations", f"Routing needs 1 or more iterations, not {count}.")
        routing = completed(layout.u_hat, layout.steps, count, find_rule(rule))
        if iterations not in (None, routing.iterations):
            raise InputError(
                "bad_iterations", f"The arrays hold {routing.iterations} iterations, not {count}."
            )
        pictures = None if images is None else _pictures(images, len(routing.u_hat))
        return cls(**vars(routing), class_names=names, images=pictures, given=tuple(steps))

    def __len__(self) -> int:
        return len(self.u_hat)

    def __getitem__(self, index: int | slice) -> Self:
        """One example, or a slice of them. The batch axis stays, so ``t[0]`` is a trace too."""
        if not isinstance(index, slice):
            index = range(len(self))[index]
            index = slice(index, index + 1)
        known = ((name, getattr(self, name)) for name in _BATCHED)
        return replace(self, **{name: each[index] for name, each in known if each is not None})

    def __iter__(self) -> Iterator[Self]:
        return (self[n] for n in range(len(self)))

    def of_input(self, n: int) -> Self:
        """All that the network's input ``n`` caused here: one example, or one for each place."""
        if self.places is None:
            return self[n]
        inputs, counts = torch.unique_consecutive(self.places[:, 0], return_counts=True)
        n = range(len(inputs))[n]
        return self[int(counts[:n].sum()) : int(counts[: n + 1].sum())]

    def __repr__(self) -> str:
        longest = self.lengths[:_NAMED_ANSWERS, -1].max(dim=-1)
        answers = [
            f"{repr(self.class_names[j])[:30]} at {length:.2f}"
            for length, j in zip(longest.values.tolist(), longest.indices.tolist(), strict=True)
        ]
        optional = ("images", "signals", "tokens", "places", "u", "W", "windows")
        known = [name for name in optional if vars(self)[name] is not None]
        changes = self.changes
        facts = (
            self.layer and f"layer {self.layer[:40]!r}",
            self.hidden and "hidden",
            self._sizes(),
            answers and f"longest: {', '.join(answers)}{', …' * (len(self) > len(answers))}",
            known and f"with {', '.join(known)}",
            changes.untrained and "untrained weights",
            changes.silenced and f"voters silenced: {len(changes.silenced)}",
            changes.misled and f"voters shown a wrong part: {len(changes.misled)}",
        )
        return f"Trace({'; '.join(str(fact) for fact in facts if fact)})"


def _is_summed_over_outputs(layout: Layout) -> bool:
    """Whether s alone put the outputs first, against both the sizes and the rows of c."""
    _, inputs, outputs, _ = layout.u_hat.shape
    if not layout.outputs_first or outputs <= inputs or "c" not in layout.steps:
        return False
    return bool(((layout.steps["c"].sum(dim=2) - 1).abs() < 0.01).all())


def _pictures(images: Numbers, batch: int) -> Tensor:
    pixels = as_tensor("images", images)
    sides = [size for size in pixels.shape if size != 1][-2:]
    if len(sides) == 2 and pixels.numel() == batch * sides[0] * sides[1]:
        return pixels.reshape(batch, 1, *sides).float()
    whole = pixels[None] if pixels.ndim == 3 else pixels
    if whole.ndim != 4 or len(whole) != batch or 3 not in (whole.shape[1], whole.shape[3]):
        raise InputError(
            "bad_images",
            f"Give one grey or colour image for each of the {batch} examples, not "
            f"{shape_text(pixels)}.",
        )
    return (whole if whole.shape[1] == 3 else whole.permute(0, 3, 1, 2)).float()
