"""Everything that the app works out from a network's numbers.

These functions look at one image, so the routings that they take have no batch axis: see
``single``. I inputs vote for J outputs of D dimensions, over r iterations.
"""

from capsule_core.routing import Routing


def single(routing: Routing, index: int = 0) -> Routing:
    """One image's routing out of a batch."""
    r = routing
    return Routing(*(each[index] for each in (r.u_hat, r.b, r.c, r.s, r.v, r.agreement)))
