"""When a model should say "not sure".

Some capsule is the longest whatever the image shows. Two things give away an image that is unlike
those the model knows: even the longest capsule is short, or what it decodes to is not the image.
"""

import math
from dataclasses import dataclass
from typing import Literal

from torch import Tensor

from capsule_core.formats.survey import Survey

Doubt = Literal["short_capsules", "poor_reconstruction"]

# Both constants were chosen on validation digits, so that under 2% of real digits are doubted.
_SHORTEST_SHARE = 0.0075  # of the true class's capsules on validation images
_TIMES_USUAL_ERROR = 3.25


@dataclass(frozen=True)
class Limits:
    """The defaults are for a model of which nothing is known."""

    length: float = 0.5  # halfway between the margin loss's "absent" and "present"
    error: float = math.inf  # squared, and summed over pixels


def limits_of(survey: Survey | None) -> Limits:
    """Each model has its own limits, since capsules' lengths and decoders' errors differ."""
    if survey is None or not len(survey.poses):
        return Limits()
    length = float(survey.poses.norm(dim=-1).quantile(_SHORTEST_SHARE))
    return Limits(max(length, Limits.length), _TIMES_USUAL_ERROR * survey.reconstruction_error)


def doubt(lengths: Tensor, image: Tensor, decoded: Tensor, limits: Limits) -> Doubt | None:
    """Why the reading of one image is not to be trusted, or None.

    ``lengths`` is (J,) and ``image`` is (1, H, W). ``decoded`` is the longest capsule's
    reconstruction, (1, H, W), or one for each digit that is named, longest first: (K, 1, H, W).
    """
    if lengths.max() < limits.length:
        return "short_capsules"
    # A model that names two digits may be shown one, so either the first or both may explain it.
    overlays = decoded.reshape(-1, image.numel()).cumsum(dim=0).clamp(max=1)
    error = (overlays - image.flatten()).square().sum(dim=1).min()
    return "poor_reconstruction" if error > limits.error else None
