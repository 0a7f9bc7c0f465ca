"""A layer's routing as a Trace, which the debugger opens.

The debugger's vectors are poses in the units of ``geometry.in_units``, with the place measured
from the middle of the image. v points as s does, and its length is the presence.
"""

from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn.functional import normalize, pad

from capsule_core.errors import InputError
from capsule_core.model.poses.agreement import Routed
from capsule_core.model.poses.geometry import in_units
from capsule_core.routing.rule import Iteration, Line, Rule
from capsule_core.routing.trace import Trace

NONE = "∅"  # the last output, which takes the voters that no whole explains

LINES = (
    Line(1, "$b$ ← 0, $s$ ← where the votes pile up", "no voter has a preference yet", "b", False),
    Line(2, "for $r$ iterations:", "the votes themselves never change", in_loop=False),
    Line(3, "for all i: $c_i$ ← $softmax$($b_i$)", "each voter shares itself out", "c"),
    Line(4, "for all j: $s$ ← mean of $u_hat$ by $c$ · fit", "fit = strength · closeness", "s"),
    Line(5, "for all j: ‖$v$‖ ← mean fit nearby", "another whole's voters do not count", "v"),
    Line(6, "for all i, j: $b$ ← log(‖$v$‖ · fit)", "a voter that fits nothing goes to ∅", "b"),
)


def _iterate(_u_hat: Tensor, _iterations: int) -> Iterator[Iteration]:
    message = "Poses cannot be routed again from their votes alone. Parse the image again."
    raise InputError("unknown_rule", message, name="poses")


RULE = Rule("poses", _iterate, LINES, measure="pose")


def as_trace(
    image: Tensor,
    layer: str,
    routed: Routed,
    voters: Tensor,
    names: tuple[str, ...],
    voter_names: tuple[tuple[str, ...]] | None,
) -> Trace:
    middle = torch.tensor([image.shape[2] / 2, image.shape[1] / 2, 0, 0])
    u_hat, s = (pad(in_units(x - middle), (0, 0, 0, 1)) for x in (routed.votes, routed.pose))
    v = pad(routed.presence, (0, 1))[..., None] * normalize(s, dim=-1)
    return Trace(
        u_hat=u_hat[None],
        b=routed.b[None],
        c=routed.c[None],
        s=s[None],
        v=v[None],
        agreement=pad(routed.fit, (0, 1))[None],
        u=in_units(voters - middle)[None],
        rule=RULE,
        weight=pad(routed.weight, (0, 1))[None],
        class_names=(*names, NONE),
        answers=max(len(names), 1),
        layer=layer,
        images=image[None],
        voter_names=voter_names,
    )
