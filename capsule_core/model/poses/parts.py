"""Parts: small pieces of stroke, each with a pose and a look.

A part's look is its ink, sampled in the part's own frame. The look therefore stays the same when
the ink is moved, turned or scaled, and only the pose changes. That much is built in.

Shapes: B images, P parts.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, grid_sample, pad, softplus

from capsule_core.model.poses.geometry import SIZE, scale, squared_gaps

BLURS = (0.7, 1.6, 3.6)  # pixels. Samples that lie far apart are taken from a more blurred image
SCALES = (0.55, 2.4)  # the least and the most that a part can have
SPACING = 1.6  # pixels between parts, at scale 1
MOST_CELLS, MOST_PARTS = 2048, 512  # enough for 16 digits. Any further ink is passed over
FAINTEST = 0.4  # a cell is inked if it has this share of the fullest cell's ink
USUAL_SCALE = 1.25  # the middle of SCALES, for use before the gauge has spoken
POOLING = 0.3  # parts pool their estimates of the scale over this share of their digit's height


def _rings(*rings: tuple[float, int]) -> Tensor:
    """(x, y, blur) of samples on circles, from each circle's radius and number of samples."""
    samples = []
    for radius, count in rings:
        for turn in (2 * math.pi * n / count for n in range(count)):
            gap = 2 * math.pi * radius / count
            samples.append((radius * math.cos(turn), radius * math.sin(turn), max(0.4 * gap, 0.7)))
    return torch.tensor(samples)


NEARBY = _rings((2, 8), (3.5, 12), (5, 12))  # gives a part its direction
# What the voter sees, and the wider view of the gauge.
LOOK = _rings((0, 1), (1.5, 6), (3, 12), (4.5, 16), (6, 20), (7.6, 24), (9.3, 24), (11, 24))
SURROUNDINGS = _rings((0, 1), (2, 6), (4, 10), *((r, 16) for r in (6, 8.5, 11.5, 15, 20, 26, 33)))


def blurred(images: Tensor) -> Tensor:
    """(B, 1, H, W) at each of BLURS, as (B, 3, H, W)."""

    def bell(length: int, sigma: float) -> Tensor:
        """The matrix that blurs one axis: a Gaussian, cut off at four standard deviations."""
        places = torch.arange(length).float()
        squares = ((places[:, None] - places) / sigma).square().clamp(max=16)
        return (torch.exp(-squares / 2) - math.exp(-8)).relu() / (sigma * math.sqrt(2 * math.pi))

    height, width = images.shape[2:]
    across = [(images @ bell(width, sigma)).transpose(2, 3).contiguous() for sigma in BLURS]
    both = [each @ bell(height, sigma) for each, sigma in zip(across, BLURS, strict=True)]
    return torch.cat(both, 1).transpose(2, 3)


def sample(ink: Tensor, poses: Tensor, pattern: Tensor) -> Tensor:
    """The ``blurred`` ink at a pattern's N places in each pose's frame, as (B, P, N)."""
    x, y, a, b = poses[..., None].unbind(-2)
    p, q, blur = pattern.unbind(-1)
    across, down = (x + a * p - b * q) / ink.shape[3], (y + b * p + a * q) / ink.shape[2]
    values = grid_sample(ink, torch.stack([across, down], -1) * 2 - 1, align_corners=False)
    # Blend the two blurs that lie on either side of the one that this sample needs.
    level = (scale(poses)[..., None] * blur / BLURS[0]).log() / math.log(BLURS[1] / BLURS[0])
    sharp, soft, softest = values.unbind(1)
    return sharp + level.clamp(0, 1) * (soft - sharp) + (level - 1).clamp(0, 1) * (softest - soft)


def look(ink: Tensor, poses: Tensor, pattern: Tensor = LOOK) -> Tensor:
    """The samples (B, P, N) over the largest of them, so that faint ink looks as strong does."""
    values = sample(ink, poses, pattern)
    return values / (values.amax(-1, keepdim=True) + 1e-3)


def directed(ink: Tensor, places: Tensor, scales: Tensor) -> Tensor:
    """Poses (B, P, 4) that lie along the ink's main axis, towards the side that has more ink."""
    upright = torch.cat([places, scales[..., None], torch.zeros_like(scales)[..., None]], -1)
    near = sample(ink, upright, NEARBY)
    p, q, _ = NEARBY.unbind(-1)
    # The second moments give twice the axis's angle, and the half-angle formulas give the axis.
    cos2, sin2 = near @ ((p * p - q * q) / (p * p + q * q)), near @ (2 * p * q / (p * p + q * q))
    cos2 = (cos2 / (cos2.square() + sin2.square() + 1e-12).sqrt()).clamp(-1, 1)
    a, b = ((1 + cos2) / 2).sqrt(), ((1 - cos2) / 2).sqrt() * torch.where(sin2 < 0, -1.0, 1.0)
    side = torch.where(a * (near @ p) + b * (near @ q) < 0, -scales, scales)
    return torch.cat([places, torch.stack([a * side, b * side], -1)], -1)


def perceptron(inputs: int, width: int, layers: int) -> nn.Sequential:
    stack: list[nn.Module] = []
    for size in [inputs] + [width] * (layers - 1):
        stack += [nn.Linear(size, width), nn.LayerNorm(width), nn.GELU()]
    return nn.Sequential(*stack)


class Gauge(nn.Module):
    """Learns a part's scale from its surroundings. No formula tells a large 1 from a small 7."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = perceptron(len(SURROUNDINGS), width, 2)
        self.out = nn.Linear(width, 2)

    def forward(self, ink: Tensor, places: Tensor) -> Tensor:
        """The scales (B, P) of parts at these places (B, P, 2)."""
        poses = directed(ink, places, torch.full_like(places[..., 0], USUAL_SCALE))
        poses = poses / torch.tensor([1, 1, USUAL_SCALE, USUAL_SCALE])  # SURROUNDINGS is in pixels
        log_scale, sureness = self.out(self.hidden(look(ink, poses, SURROUNDINGS))).unbind(-1)
        # Parts that lie close together pool their estimates, and the surer ones count for more.
        reach = POOLING * SIZE * log_scale.detach().exp().clamp(*SCALES)
        gaps = squared_gaps(places, places) / reach[..., None].square()
        # -softplus(-x) is log sigmoid(x). A browser would round a tiny sigmoid itself to 0.
        weight = (-gaps.clamp(max=60) / 2 - softplus(-sureness)[..., None, :]).softmax(-1)
        pooled = (weight @ log_scale[..., None])[..., 0]
        scales: Tensor = pooled.exp()
        return scales


def inked_cells(image: Tensor) -> tuple[Tensor, Tensor]:
    """Of each 2×2 cell of (1, 1, H, W) that has ink: the centre of that ink, and how much it is.

    There is always at least one, so that no later step meets an empty tensor.
    """
    image = pad(image, (0, 1, 0, 1))
    x, y = torch.arange(image.shape[3]) + 0.5, torch.arange(image.shape[2])[:, None] + 0.5
    moments = avg_pool2d(torch.cat([image * x, image * y, image], 1), 2)[0].flatten(1).T
    # A slight ripple breaks ties, so that every runtime puts the cells in the same order.
    amount = moments[:, 2] * (1 + 0.01 * torch.sin(torch.arange(moments.shape[0]) * 2.4))
    chosen = _largest(amount, amount >= FAINTEST * amount.max(), MOST_CELLS)
    return moments[chosen, :2] / (moments[chosen, 2:] + 1e-9), amount[chosen]


def spread_out(places: Tensor, scales: Tensor, amount: Tensor) -> Tensor:
    """The indices of places that lie SPACING apart, so a digit of any size has as many parts."""
    rank = torch.arange(amount.shape[0])  # the places come with the most ink first
    close = squared_gaps(places, places) < SPACING**2 * scales[:, None] * scales
    yields_to = (close & (rank[:, None] > rank)).float()
    kept, open_ = torch.zeros_like(amount), torch.ones_like(amount)
    # Keep each place that has no open place before it nearby, and close those that it crowds.
    for _ in range(5):  # few places are still open after this many rounds
        kept = kept + open_ * (yields_to @ open_ == 0)
        open_ = open_ * (1 - kept) * (yields_to @ kept == 0)
    return _largest(amount, kept > 0, MOST_PARTS)


def _largest(values: Tensor, allowed: Tensor, most: int) -> Tensor:
    """The indices of the largest allowed values, in falling order."""
    indices = allowed.nonzero()[:, 0]
    return indices[values[indices].argsort(descending=True)[:most]]


def find_parts(image: Tensor, gauge: Gauge) -> tuple[Tensor, Tensor]:
    """The poses (P, 4) and the looks of the parts of one image (1, H, W)."""
    image = image[None] / (image.max() + 1e-9)
    ink = blurred(image)
    places, amount = inked_cells(image)
    scales = gauge(ink, places[None])[0].clamp(*SCALES)
    kept = spread_out(places, scales, amount)
    poses = directed(ink, places[kept][None], scales[kept][None])
    return poses[0], look(ink, poses)[0]
