"""The one thing that everything which shows or analyses a routing is given."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Self

from torch import Tensor

from capsule_core.routing import Routing
from capsule_core.windows import Windows

_BATCHED = ("u_hat", "b", "c", "s", "v", "agreement", "u", "images", "wrong_parts")
_NAMED_ANSWERS = 5  # in the summary


@dataclass(frozen=True)
class Changes:
    """How a trace departs from what the network would have done with the image."""

    untrained: bool = False
    silenced: tuple[int, ...] = ()  # voters whose votes were set to zero
    misled: tuple[int, ...] = ()  # voters that were shown a wrong part


@dataclass(frozen=True, repr=False)
class Trace(Routing):
    """A routing with all that is known of its origin. What is not known is None."""

    u: Tensor | None = None  # (B, I, K)  the primary capsules
    _: KW_ONLY
    class_names: tuple[str, ...] = ()  # by default the outputs' numbers
    images: Tensor | None = None  # (B, 1, H, W)
    W: Tensor | None = None  # (I, J, D, K)
    windows: Windows | None = None
    model: str = ""  # the hash of the weights
    changes: Changes = field(default_factory=Changes)
    wrong_parts: Tensor | None = None  # (B, n, size, size)  what each misled voter saw

    def __post_init__(self) -> None:
        names = tuple(self.class_names) or tuple(map(str, range(self.v.shape[-2])))
        object.__setattr__(self, "class_names", names)

    @classmethod
    def of(cls, routing: Routing) -> Self:
        """A bare routing as a trace. A trace stays as it is."""
        return routing if isinstance(routing, cls) else cls(**vars(routing))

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

    def __repr__(self) -> str:
        longest = self.lengths[:_NAMED_ANSWERS, -1].max(dim=-1)
        answers = [
            f"{repr(self.class_names[j])[:30]} at {length:.2f}"
            for length, j in zip(longest.values.tolist(), longest.indices.tolist(), strict=True)
        ]
        known = [name for name in ("images", "u", "W", "windows") if vars(self)[name] is not None]
        changes = self.changes
        facts = (
            self._sizes(),
            answers and f"longest: {', '.join(answers)}{', …' * (len(self) > len(answers))}",
            known and f"with {', '.join(known)}",
            changes.untrained and "untrained weights",
            changes.silenced and f"voters silenced: {len(changes.silenced)}",
            changes.misled and f"voters shown a wrong part: {len(changes.misled)}",
        )
        return f"Trace({'; '.join(str(fact) for fact in facts if fact)})"
