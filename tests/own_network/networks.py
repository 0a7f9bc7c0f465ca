"""Small CapsNets in the styles that public code is written in, mistakes included.

Each routing function takes votes (B, I, J, D) and notes its own c, s and v in our order of axes,
so that a test can hold what capture found against what really happened.
"""

import torch
from torch import nn
from torch.autograd import Variable
from torch.nn import functional as F

NOTES = []


def note(c, s, v):
    NOTES.append([torch.tensor(x.tolist()) for x in (c, s, v)])


def squash(s, dim=-1):
    square = (s**2).sum(dim=dim, keepdim=True)
    return square / (1 + square) * s / torch.sqrt(square)


class Routed(nn.Module):
    def __init__(self, routing, inputs, outputs, width, dimensions):
        super().__init__()
        self.routing = routing
        self.W = nn.Parameter(0.5 * torch.randn(inputs, outputs, dimensions, width))
        self.prior = nn.Parameter(torch.randn(inputs, outputs))
        self.bias = nn.Parameter(0.1 * torch.randn(outputs, dimensions))
        self.register_buffer("b", torch.zeros(inputs, outputs))

    def forward(self, u):
        tiled = torch.stack([u] * self.W.shape[1], dim=2).unsqueeze(4)
        u_hat = torch.matmul(torch.cat([self.W[None]] * len(u)), tiled).squeeze(4)
        self.last_votes = u_hat
        return self.routing(self, u_hat)


class Net(nn.Module):
    """8 × 8 images; 18 inputs."""

    def __init__(self, routing, outputs=5, dimensions=6, hidden=None):
        super().__init__()
        torch.manual_seed(0)
        self.features = nn.Sequential(
            nn.Conv2d(1, 8, 4, stride=2), nn.BatchNorm2d(8), nn.ReLU(inplace=True), nn.Dropout(0.3)
        )
        self.hidden = Routed(routing, 18, hidden, 4, 4) if hidden else nn.Identity()
        self.digits = Routed(routing, hidden or 18, outputs, 4, dimensions)
        self.decoder = nn.Sequential(nn.Linear(outputs * dimensions, 64), nn.Sigmoid())

    def forward(self, images, labels=None):
        u = squash(self.features(images).view(len(images), -1, 4) + 0.01)
        v = self.digits(self.hidden(u))
        scores = F.softmax(((v + 1e-3) ** 2).sum(dim=-1) ** 0.5, dim=-1)
        chosen = scores.max(dim=1)[1] if labels is None else labels
        mask = Variable(torch.eye(v.shape[1], dtype=v.dtype)).index_select(0, chosen.data)
        return scores, self.decoder((v * mask[:, :, None]).flatten(1))


def textbook(squash=squash, softmax=lambda b: F.softmax(b, dim=2), iterations=3):
    def routing(layer, u_hat):
        b = torch.zeros(u_hat.shape[:3], dtype=u_hat.dtype)
        for _ in range(iterations):
            c = softmax(b)
            s = (c.unsqueeze(-1) * u_hat).sum(dim=1)
            v = squash(s)
            note(c, s, v)
            b += (u_hat * v.unsqueeze(1)).sum(dim=-1)
        return v

    return routing


def transposing_softmax(x, dim):
    turned = x.transpose(dim, len(x.size()) - 1)
    flat = F.softmax(turned.contiguous().view(-1, turned.size(-1)), dim=-1)
    return flat.view(*turned.size()).transpose(dim, len(x.size()) - 1)


def classes_before_the_batch(dim, iterations=3):
    """(J, B, I, 1, D), with a copy of b for each dimension."""

    def routing(layer, u_hat):
        priors = u_hat.permute(2, 0, 1, 3)[:, :, :, None]
        logits = Variable(torch.zeros(*priors.size())).cuda()
        for t in range(iterations):
            c = transposing_softmax(logits, dim)
            s = (c * priors).sum(dim=2, keepdim=True)
            v = squash(s)
            note(c[..., 0, 0].permute(1, 2, 0), *(x[:, :, 0, 0].transpose(0, 1) for x in (s, v)))
            if t != iterations - 1:
                logits = logits + (priors * v).sum(dim=-1, keepdim=True)
        return v[:, :, 0, 0].transpose(0, 1)

    return routing


def one_b_for_the_batch(softmax, axis):
    """(B, I, J, D, 1), with c and v tiled by cat."""

    def routing(layer, u_hat):
        u_hat = u_hat[..., None]
        batch, inputs, outputs = u_hat.shape[:3]
        b = Variable(torch.zeros(1, inputs, outputs, 1))
        for _ in range(3):
            c = torch.cat([softmax(b)] * batch, dim=0).unsqueeze(4)
            s = (c * u_hat).sum(dim=1, keepdim=True)
            square = (s**2).sum(axis, keepdim=True)
            v = square * s / ((1.0 + square) * torch.sqrt(square))
            note(c[..., 0, 0], s[:, 0, ..., 0], v[:, 0, ..., 0])
            agreement = torch.matmul(u_hat.transpose(3, 4), torch.cat([v] * inputs, dim=1))
            b = b + agreement.squeeze(4).mean(dim=0, keepdim=True)
        return v[:, 0, ..., 0]

    return routing


def detached_with_outputs_first(layer, u_hat):
    x_hat = u_hat.transpose(1, 2)
    detached = x_hat.detach()
    b = Variable(torch.zeros(x_hat.shape[:3]))
    for t in range(3):
        c = F.softmax(b, dim=1)
        s = torch.sum(c[:, :, :, None] * (x_hat if t == 2 else detached), dim=-2, keepdim=True)
        length = torch.norm(s, p=2, dim=-1, keepdim=True)
        v = length**2 / (1 + length**2) / (length + 1e-8) * s
        note(c.transpose(1, 2), s[:, :, 0], v[:, :, 0])
        b = b + torch.sum(v * detached, dim=-1)
    return torch.squeeze(v, dim=-2)


def learned_start_before_the_loop(layer, u_hat):
    batch, inputs, outputs, _ = u_hat.shape
    c = F.softmax(layer.prior)
    v = squash(s := (c.unsqueeze(2) * u_hat).sum(dim=1))
    note(c.expand(batch, -1, -1), s, v)
    b = layer.prior.expand(batch, inputs, outputs)
    for _ in range(3):
        b = b + (u_hat * v.unsqueeze(1)).sum(-1)
        c = F.softmax(b.view(-1, outputs)).view(-1, inputs, outputs, 1)
        v = squash(s := (c * u_hat).sum(dim=1))
        note(c[..., 0], s, v)
    return v


def einsums(layer, u_hat):
    b = u_hat.new_zeros(u_hat.shape[:3])
    for _ in range(3):
        c = nn.Softmax(dim=2)(b)
        s = torch.einsum("bij,bijm->bjm", c, u_hat)
        square = (s**2).sum(dim=-1, keepdim=True)
        v = (square / (1 + square)) * (s / torch.sqrt(square + 1e-8))
        note(c, s, v)
        b = b + torch.einsum("...jm, ...ijm -> ...ij", [v, u_hat])
    b.softmax(dim=2)  # one softmax more than there are iterations
    return v


def matmuls(layer, u_hat):
    votes = u_hat.transpose(1, 2)
    b = torch.zeros_like(votes[..., 0])[:, :, None]
    for _ in range(3):
        c = b.softmax(1)
        v = squash(s := c @ votes)
        note(c[:, :, 0].mT, s[:, :, 0], v[:, :, 0])
        b.data += v @ votes.mT
    return v[:, :, 0]


def batch_and_classes_merged(layer, u_hat):
    batch, inputs, outputs, _ = u_hat.shape
    votes = u_hat.transpose(1, 2).flatten(0, 1)
    b = torch.zeros(batch, outputs, inputs)
    for _ in range(3):
        c = b.softmax(1)
        s = torch.bmm(c.view(-1, 1, inputs), votes).view(batch, outputs, -1)
        note(c.mT, s, v := squash(s))
        b.add_(torch.bmm(votes, v.flatten(0, 1)[..., None]).view_as(b))
    return v


def inputs_on_a_grid(layer, u_hat):
    votes = u_hat.unflatten(1, (2, -1))
    b = torch.zeros(votes.shape[:4])
    for _ in range(3):
        c = b.softmax(-1)
        s = (votes * c[..., None].repeat(1, 1, 1, 1, votes.shape[-1])).sum(1).sum(1)
        note(c.flatten(1, 2), s, v := squash(s))
        b = b + (votes * v[:, None, None]).sum(-1)
    return v


def dimensions_before_outputs(layer, u_hat):
    votes = u_hat.permute(0, 3, 2, 1)
    b = torch.zeros_like(votes[:, :1])
    for _ in range(3):
        c = b.softmax(2)
        v = squash(s := (c * votes).sum(-1), dim=1)
        note(c[:, 0].mT, s.mT, v.mT)
        b = b + (votes * v[..., None]).sum(1, keepdim=True)
    return v.mT


def a_loop_over_classes(layer, u_hat):
    batch, _, outputs, dimensions = u_hat.shape
    b, v = torch.zeros(u_hat.shape[:3]), torch.zeros(batch, outputs, dimensions)
    for _ in range(3):
        c, sums = F.softmax(b, dim=2), []
        for j in range(outputs):
            sums.append((c[:, :, j, None] * u_hat[:, :, j]).sum(dim=1))
            v[:, j] = squash(sums[-1])
            b[:, :, j] += (u_hat[:, :, j] * v[:, None, j]).sum(dim=-1)
        note(c, torch.stack(sums, 1), v)
    return v


def sums_in_a_buffer(layer, u_hat):
    b, s = torch.zeros(u_hat.shape[:3]), torch.zeros_like(u_hat[:, 0])
    for _ in range(3):
        c = F.softmax(b, dim=2)
        for j in range(u_hat.shape[2]):
            s[:, j] = (c[:, None, :, j] @ u_hat[:, :, j])[:, 0]
        note(c, s, v := squash(s))
        b = b + (u_hat * v[:, None]).sum(dim=-1)
    return v


def each_class_routes_alone(layer, u_hat):
    steps = []
    for votes in u_hat.unbind(2):
        b = torch.zeros(votes.shape[:2])
        for _ in range(3):
            c = F.softmax(b, dim=1)
            v = squash(s := (c[..., None] * votes).sum(1))
            steps.append((c, s, v))
            b = b + (votes * v[:, None]).sum(-1)
    for t in range(3):
        c, s, v = (torch.stack(x, 1) for x in zip(*steps[t::3], strict=True))
        note(c.mT, s, v)
    return v


def a_loop_over_images(layer, u_hat):
    steps = []
    for votes in u_hat:
        b = torch.zeros(votes.shape[:2])
        for _ in range(3):
            c = F.softmax(b, dim=1)
            v = squash(s := (c[..., None] * votes).sum(0))
            steps.append((c, s, v))
            b = b + (votes * v).sum(-1)
    for t in range(3):
        c, s, v = (torch.stack(x) for x in zip(*steps[t::3], strict=True))
        note(c, s, v)
    return v


def first_sum_without_a_softmax(first):
    def routing(layer, u_hat):
        s, share = first(u_hat)
        note(torch.full(u_hat.shape[:3], share), s, v := squash(s))
        b = 0
        for _ in range(2):
            b = b + (u_hat * v[:, None]).sum(-1)
            c = b.softmax(2)
            v = squash(s := (c[..., None] * u_hat).sum(1))
            note(c, s, v)
        return v

    return routing


def with_a_bias(bias):
    def routing(layer, u_hat):
        b = torch.zeros(u_hat.shape[:3])
        for _ in range(3):
            c = b.softmax(2)
            s = (c[..., None] * u_hat).sum(1) + bias(layer)
            note(c, s, v := squash(s))
            b = b + (u_hat * v[:, None]).sum(-1)
        return v

    return routing


def agreeing_with_s(layer, u_hat):
    b = torch.zeros(u_hat.shape[:3])
    for _ in range(3):
        c = b.softmax(2)
        s = (c[..., None] * u_hat).sum(1)
        note(c, s, v := squash(s))
        b = b + (u_hat * s[:, None]).sum(-1)
    return v


def b_kept_between_calls(layer, u_hat):
    for _ in range(3):
        c = layer.b.softmax(1)
        v = squash(s := (c[..., None] * u_hat).sum(1))
        note(c.expand(len(s), -1, -1), s, v)
        layer.b += (u_hat * v[:, None]).sum(-1).mean(0)
    return v


def by_hand(b):
    e = torch.exp(b - b.max(dim=2, keepdim=True)[0])
    return e / e.sum(dim=2, keepdim=True)


def guarded_squash(s):
    length = s.norm(dim=-1, keepdim=True)
    return torch.where(length > 0, length**2 / (1 + length**2) * F.normalize(s, dim=-1), 0)


def squash_by_einsum(s):
    square = torch.einsum("bjd,bjd->bj", s, s)
    return torch.einsum("bj,bjd->bjd", square.sqrt() / (1 + square), s)


def squash_in_place(s):
    length = s.norm(dim=-1, keepdim=True)
    return s.clone().mul_(length).div_(1 + length * length)


# Each style, and the codes of its mistakes in a batch of several images.
STYLES = {
    "textbook": (textbook(), []),
    "one iteration": (textbook(iterations=1), []),
    "softmax by hand": (textbook(softmax=by_hand), []),
    "log softmax": (textbook(softmax=lambda b: F.log_softmax(b, 2).exp()), []),
    "guarded squash": (textbook(guarded_squash), []),
    "squash by einsum": (textbook(squash_by_einsum), []),
    "squash in place": (textbook(squash_in_place), []),
    "softmax over inputs": (textbook(softmax=lambda b: b.softmax(1)), ["softmax_over_inputs"]),
    "softmax without dim": (textbook(softmax=F.softmax), ["softmax_over_batch"]),
    "sigmoid": (textbook(softmax=torch.sigmoid), ["wrong_couplings"]),
    "no softmax": (textbook(softmax=lambda b: b + 0.1), ["couplings_do_not_sum"]),
    "misprint": (
        textbook(lambda s: s / (1 + s.square().sum(-1, keepdim=True))),
        ["squash_misprint"],
    ),
    "squash over classes": (textbook(lambda s: squash(s, 1)), ["squash_wrong_axis"]),
    "no squash": (textbook(lambda s: s), ["squash_missing"]),
    "epsilon on s": (with_a_bias(lambda layer: 1e-5), []),
    "halved": (textbook(lambda s: s * s.norm(dim=-1, keepdim=True) / 2), ["wrong_squash"]),
    "relu": (textbook(torch.relu), ["wrong_squash"]),
    "classes first": (classes_before_the_batch(0), []),
    "classes first, once": (classes_before_the_batch(0, iterations=1), []),
    "classes first, over inputs": (classes_before_the_batch(2), ["softmax_over_inputs"]),
    "shared b": (one_b_for_the_batch(lambda b: b.softmax(2), 3), ["b_shared_across_batch"]),
    "three mistakes": (
        one_b_for_the_batch(F.softmax, -1),
        ["softmax_over_inputs", "squash_wrong_axis", "b_shared_across_batch"],
    ),
    "detached": (detached_with_outputs_first, []),
    "learned start": (learned_start_before_the_loop, []),
    "einsum": (einsums, []),
    "matmul": (matmuls, []),
    "bmm": (batch_and_classes_merged, []),
    "grid": (inputs_on_a_grid, []),
    "dimensions first": (dimensions_before_outputs, []),
    "class loop": (a_loop_over_classes, []),
    "buffer": (sums_in_a_buffer, []),
    "classes alone": (each_class_routes_alone, ["softmax_over_inputs"]),
    "image loop": (a_loop_over_images, []),
    "sum, then divide": (first_sum_without_a_softmax(lambda u: (u.sum(1) / 5, 0.2)), []),
    "scale, then sum": (first_sum_without_a_softmax(lambda u: ((0.2 * u).sum(1), 0.2)), []),
    "constant c": (
        first_sum_without_a_softmax(lambda u: ((torch.full((18, 5, 1), 0.2) * u).sum(1), 0.2)),
        [],
    ),
    "mean": (first_sum_without_a_softmax(lambda u: (u.mean(1), 1 / 18)), ["wrong_couplings"]),
    "bias": (with_a_bias(lambda layer: layer.bias), ["bias_added"]),
    "agreement with s": (agreeing_with_s, ["agreement_with_s"]),
}


def wrong_axis():
    """A factory, as the command line names one."""
    return Net(STYLES["softmax over inputs"][0])
