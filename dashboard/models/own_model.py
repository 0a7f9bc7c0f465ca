"""Someone's own live network, which a page can draw on. Its routing is all that we know of it."""

import os
from dataclasses import dataclass
from functools import cache, cached_property

import torch

from capsule_core.own_network.capturing.network import CapturedNetwork, load_network
from capsule_core.own_network.checking import Finding
from capsule_core.routing.trace import Trace
from dashboard.models import FACTORY_VARIABLE
from dashboard.models.trace_numbers import batch_findings


@dataclass(frozen=True)
class OwnModel:
    name: str
    network: CapturedNetwork

    # As a Model's. Someone's own network comes with no file, and so with no survey.
    hash, path, survey, digits, warning = "", None, None, 1, None

    @property
    def image_size(self) -> int:
        return self.network.image_size

    @property
    def sample(self) -> Trace:
        return self.network.sample

    @cached_property
    def batch_findings(self) -> list[Finding]:
        """A page draws one image at a time, so the mistakes that need two are looked for here."""
        size = self.network.image_size
        images = torch.rand(2, 1, size, size, generator=torch.Generator().manual_seed(0))
        return batch_findings(self.network.trace(images))


@cache
def _served() -> OwnModel | None:
    factory = os.environ.get(FACTORY_VARIABLE)
    return OwnModel(factory, load_network(factory)) if factory else None


def own_model(name: str | None) -> OwnModel | None:
    """The command line's network, if a request means it. A request's name is never imported."""
    served = _served()
    return served if served and name in (None, served.name) else None
