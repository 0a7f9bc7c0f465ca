"""Small networks in the manner of later papers: other rules, several layers, text and colour."""

import math

import torch
from torch import nn
from torch.nn import functional as F

from capsule_lab import squash


def dynamic(votes, iterations=3, mask=None):
    """(..., I, J, D) -> (..., J, D)."""
    b = torch.zeros(votes.shape[:-1])
    for _ in range(iterations):
        c = b.softmax(-1) if mask is None else mask(b)
        v = squash((c[..., None] * votes).sum(-3))
        b = b + (votes * v.unsqueeze(-3)).sum(-1)
    return v


class Caps(nn.Module):
    def __init__(self, inputs, outputs, width, dimensions, scale=0.5, route=dynamic):
        super().__init__()
        self.W = nn.Parameter(scale * torch.randn(inputs, outputs, dimensions, width))
        self.route = route

    def forward(self, u, **options):
        return self.route(torch.einsum("ijdk,...ik->...ijd", self.W, u), **options)


def cells(maps):
    """(B, 8, H, W) -> two capsules of four numbers at each place."""
    return squash(maps.unflatten(1, (2, 4)).permute(0, 1, 3, 4, 2).flatten(1, 3))


class Colour(nn.Module):
    """Pictures of 3 × 10 × 14; 24 primary capsules, 7 hidden ones and 5 classes."""

    def __init__(self, route=dynamic, scale=1.0, primary=cells, head=None):
        super().__init__()
        torch.manual_seed(0)
        self.conv, self.primary = nn.Conv2d(3, 8, 4, stride=3), primary
        self.parts = Caps(24, 7, 4, 6, scale, route)
        self.classes = Caps(7, 5, 6, 8, scale, route)
        self.head = head and nn.Linear(40, head, bias=False)

    def forward(self, images):
        v = self.classes(self.parts(self.primary(self.conv(images))))
        return self.head(v.flatten(1)) if self.head else v.norm(dim=-1)


def pictures(count, seed=1):
    return torch.rand(count, 3, 10, 14, generator=torch.Generator().manual_seed(seed))


def exponential_squash(s):
    length = torch.norm(s, dim=-1, keepdim=True)
    return (1 - 1 / (torch.exp(length) + 1e-20)) * (s / (length + 1e-20))


def attention(prior):
    def route(votes):
        u = votes.transpose(1, 2)
        scores = torch.einsum("...ij,...kj->...i", u, u)[..., None] / math.sqrt(u.shape[-1])
        c = torch.softmax(scores, axis=1)
        c = c + prior * torch.arange(u.shape[2])[:, None].cos()
        return exponential_squash(torch.sum(u * c, dim=-2))

    return route


def k_means(similarity):
    def route(votes):
        votes = votes.transpose(1, 2)
        centre = votes.sum(dim=-2, keepdim=True) / votes.size(1)
        for _ in range(3):
            shares = F.softmax(similarity(votes, centre)[..., None], dim=1)
            centre = (shares * votes).sum(dim=-2, keepdim=True)
        return squash(centre).squeeze(-2)

    return route


def spherical(votes):
    votes = votes.transpose(1, 2)
    b = torch.zeros_like(votes[..., 0])
    for _ in range(3):
        s = torch.einsum(
            "bij,bijk->bik", (F.softmax(b.permute(0, 2, 1), 2).permute(0, 2, 1), votes)
        )
        v = s / torch.sqrt((s**2).sum(-1, keepdim=True) + 1e-7)
        b = torch.einsum("bik,bijk->bij", (v, votes))
    return v


def updated_by(update, bias=0.0, couple=lambda b: b.softmax(2), squash=squash):
    def route(votes):
        b = torch.zeros(votes.shape[:3])
        for _ in range(3):
            v = squash((couple(b)[..., None] * votes).sum(1) + bias)
            b = update(b, votes, v[:, None])
        return v

    return route


def agreeing(b, votes, v):
    return b + (votes * v).sum(-1)


def scaled_distance(_, votes, v):
    distance = torch.norm(v - votes, dim=3)
    return distance * -3 / distance.mean()


def leaky(b):
    return torch.cat([torch.zeros_like(b[:, :, :1]), b], 2).softmax(2)[:, :, 1:]


# Each rule, and one thing that check must say of it.
RULES = {
    "attention": (attention(0), "attention"),
    "attention with a prior": (attention(0.3), "attention"),
    "k-means": (k_means(lambda u, m: (u * F.normalize(m, dim=-1)).sum(-1)), "k-means"),
    "k-means by cosine": (k_means(lambda u, m: F.cosine_similarity(u, m, dim=-1)), "k-means"),
    "k-means by distance": (k_means(lambda u, m: -(u - m).square().sum(-1)), "distance"),
    "spherical k-means": (spherical, "k-means"),
    "scaled distance": (updated_by(scaled_distance, 0.1), "distance"),
    "added distance": (updated_by(lambda b, u, v: b + 1 - ((u - v) ** 2).sum(-1)), "distance"),
    "inverse distance": (updated_by(lambda b, u, v: 1 / (u - v).norm(dim=-1)), "distance"),
    "unheard of": (updated_by(lambda b, u, v: b + (u * v).amax(-1)), "does not update b"),
    "leaky": (updated_by(agreeing, couple=leaky), "leak"),
    "exponential squash": (updated_by(agreeing, squash=exponential_squash), "Efficient"),
}


class MatrixCaps(nn.Module):
    """Poses of 2 × 2 with an activation each, routed by EM in windows of the given size."""

    def __init__(self, inputs, outputs, window):
        super().__init__()
        self.window = window
        self.W = nn.Parameter(torch.randn(1, window**2 * inputs, outputs, 2, 2))
        self.offsets = nn.Parameter(torch.zeros(2, outputs))

    def forward(self, x):  # (B, H, W, types, 5)
        x = x.unfold(1, self.window, 1).unfold(2, self.window, 1).permute(0, 1, 2, 5, 6, 3, 4)
        grid, (_, inputs, outputs, _, _) = x.shape[:3], self.W.shape
        x = x.reshape(-1, inputs, 5)
        poses = x[..., :4].reshape(-1, inputs, 1, 2, 2).repeat(1, 1, outputs, 1, 1)
        votes = torch.matmul(poses, self.W.repeat(len(x), 1, 1, 1, 1)).flatten(3)
        r = torch.empty(len(x), inputs, outputs).fill_(1 / outputs)
        for t in range(3):
            r = r * x[..., 4:]
            r = r / (r.sum(dim=2, keepdim=True) + 1e-8)
            total = r.sum(dim=1, keepdim=True)
            weights = (r / (total + 1e-8))[..., None]
            mean = torch.sum(weights * votes, dim=1, keepdim=True)
            variance = torch.sum(weights * (votes - mean) ** 2, dim=1, keepdim=True) + 1e-8
            cost = (self.offsets[0, :, None] + variance[:, 0].sqrt().log()) * total.mT
            a = torch.sigmoid(0.1 * (self.offsets[1] - cost.sum(dim=2)))
            if t < 2:
                density = -((votes - mean) ** 2) / (2 * variance) - variance.sqrt().log()
                r = (density.sum(dim=3) + a[:, None].log()).softmax(2)
        return torch.cat([mean[:, 0], a[..., None]], dim=2).view(*grid, outputs, 5)


class Em(nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.pose, self.presence = nn.Conv2d(3, 8, 4, stride=3), nn.Conv2d(3, 2, 4, stride=3)
        self.parts, self.classes = MatrixCaps(2, 6, 2), MatrixCaps(6, 5, 2)

    def forward(self, images):
        images = images[..., :10]
        poses = self.pose(images).permute(0, 2, 3, 1).unflatten(3, (2, 4))
        presence = self.presence(images).sigmoid().permute(0, 2, 3, 1)[..., None]
        return self.classes(self.parts(torch.cat([poses, presence], dim=4)))[:, 0, 0, :, 4]


class SelfRouting(nn.Module):
    """Each voter reads its couplings off its own pose. The last layer needs no votes."""

    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.pose, self.presence = nn.Conv2d(3, 4, 4, stride=3), nn.Conv2d(3, 1, 4, stride=3)
        self.W, self.router = (
            nn.Parameter(torch.randn(9, 42, 4)),
            nn.Parameter(torch.randn(9, 7, 4)),
        )
        self.last = nn.Linear(6, 5)

    def forward(self, images):
        pose = F.unfold(self.pose(images), 3).unflatten(1, (4, 9)).permute(0, 3, 2, 1)[..., None]
        a = F.unfold(self.presence(images).sigmoid(), 3).mT[..., None]
        votes = torch.matmul(self.W, pose).squeeze(-1).unflatten(3, (7, 6))
        shares = a * torch.matmul(self.router, pose).squeeze(-1).softmax(3)
        total = shares.sum(dim=2, keepdim=True)
        pose = ((shares / total).unsqueeze(-1) * votes).sum(dim=2)
        return (total.mT * self.last(pose).softmax(-1)).sum(dim=(1, 2)).log()


class Convolutional(nn.Module):
    """Votes are made by a convolution, and routed with the places last."""

    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.conv, self.votes = nn.Conv2d(3, 12, 4, stride=3), nn.Conv2d(4, 30, 3, padding=1)
        self.classes = Caps(60, 5, 6, 8, 0.15)

    def forward(self, images):
        u = squash(4 * self.conv(images).unflatten(1, (3, 4)), dim=2)
        votes = 9 * self.votes(u.flatten(0, 1)).view(len(images), 3, 5, 6, 3, 4)
        b = torch.zeros(len(images), 3, 5, 1, 3, 4)
        for _ in range(3):
            v = squash((b.softmax(2) * votes).sum(1), dim=2)
            b = b + (votes * v[:, None]).sum(3, keepdim=True)
        return self.classes(v.permute(0, 1, 3, 4, 2).flatten(1, 3))


MASKS = {
    "after": lambda b, real, axis: b.softmax(axis) * real,
    "by where": lambda b, real, axis: torch.where(real, b.softmax(axis), torch.zeros_like(b)),
    "before": lambda b, real, axis: b.masked_fill(~real, -1e9).softmax(axis),
    "added": lambda b, real, axis: (b - 1e4 * (1 - real.float())).softmax(axis) * real,
}


class Text(nn.Module):
    """Every word votes by the same W, and token 0 is padding."""

    def __init__(self, mask="after", axis=-1):
        super().__init__()
        torch.manual_seed(0)
        self.words, self.reader = nn.Embedding(9, 6), nn.GRU(6, 4, batch_first=True)
        self.W, self.mask, self.axis = nn.Linear(4, 18, bias=False), MASKS[mask], axis
        self.W.weight.data *= 4

    def forward(self, tokens, real=None):
        real = (tokens > 0 if real is None else real)[..., None]
        votes = self.W(self.reader(self.words(tokens))[0]).unflatten(2, (3, 6))
        return {"v": dynamic(votes, mask=lambda b: self.mask(b, real, self.axis))}


WORDS = ["·", "the", "cat", "dog", "sat", "ran", "on", "a", "mat"]
SENTENCES = torch.tensor([[1, 2, 4, 6, 7, 8, 0], [7, 3, 5, 0, 0, 0, 0], [1, 3, 4, 6, 1, 2, 8]])
