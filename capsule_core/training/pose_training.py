"""Training the network of poses, on upright digits only.

Shapes: B digits, P parts of each, G guesses.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from torch import Generator, Tensor
from torch.nn.functional import cross_entropy

from capsule_core.data.labelled import Labelled
from capsule_core.errors import InputError
from capsule_core.formats.checkpoint import POSES_FILE, read_tensors, save_model, write_tensors
from capsule_core.model.poses.geometry import (
    closeness,
    compose,
    half_turned,
    in_units,
    scale,
    squared_distance,
    squared_gaps,
)
from capsule_core.model.poses.network import PoseNet
from capsule_core.model.poses.parts import SCALES, blurred, directed, look
from capsule_core.model.poses.voting import DIGITS
from capsule_core.training.muon import muon_step
from capsule_core.training.pose_batches import NO_DIGIT, Batch, make_batch, with_pen_digits

STATE_FILE = "state.safetensors"
PARTS = 12  # of each digit. A step on many digits with few parts teaches more than the reverse
RATE, WARM_UP, COOL_DOWN = 3e-3, 50, 0.7  # the last is a share of the steps
PEN_SHARE = 0.35  # of a batch, where there are pen digits
SHARPNESS = 30  # turns presences into logits
NOTHING = 0.3  # the presence that a digit must beat, and that a tangle must stay below
POSE_WEIGHT, SCALE_WEIGHT = 0.35, 2.0  # of those losses, beside that of the class
SCALE_NOISE = 0.04  # so that W copes with a gauge that is a little off
HARDEST = 5  # a digit that was misread is drawn up to this many times as often


@dataclass(frozen=True)
class PoseRecipe:
    steps: int = 7500
    batch_size: int = 128
    seed: int = 0


def losses(net: PoseNet, batch: Batch, scale_noise: Tensor) -> tuple[Tensor, Tensor]:
    """The total loss, and each image's loss (B,) for its class."""
    ink = blurred(batch.images)
    scales = net.gauge(ink, batch.places)
    parts = directed(ink, batch.places, (scales.detach() * scale_noise.exp()).clamp(*SCALES))
    W, strength = net.voter(net.voter.hidden(look(ink, parts)))
    votes = compose(parts[:, :, None, None], W)  # (B, P, 10, G, 4)

    # The true pose is known, because the digit is upright and we put it where it is. The right
    # class must pile up there, or its parts could learn to agree that it is upside down.
    is_digit, true = batch.labels != NO_DIGIT, batch.poses[:, None]
    is_own = batch.labels[:, None] == torch.arange(len(DIGITS))  # (B, 10)
    starts = torch.where(is_own[..., None], true, _densest(votes.detach(), strength.detach(), true))
    presence = _presence(votes, strength, starts, scale(true))  # (B, 10)

    # Two more answers compete with the digits: no digit, and the right one upside down.
    own = (torch.arange(len(votes))[:, None], slice(None), (batch.labels * is_digit)[:, None])
    own_votes, own_strength = votes[own].transpose(1, 2), strength[own].transpose(1, 2)
    has_an_up = ~torch.isin(batch.labels, torch.tensor([0, 1, 8, NO_DIGIT]))[:, None]
    upside_down = _presence(own_votes, own_strength, half_turned(true), scale(true)) * has_an_up
    answers = torch.cat([presence, torch.full_like(upside_down, NOTHING), upside_down], 1)
    class_loss = cross_entropy(SHARPNESS * answers, batch.labels, reduction="none")

    pose_loss = squared_distance(own_votes[:, :, 0], true[:, None]).amin(-1).log1p().mean(1)
    scale_loss = (scales / scale(true)).log().abs().mean(1)
    total = class_loss + is_digit * (POSE_WEIGHT * pose_loss + SCALE_WEIGHT * scale_loss)
    return total.mean(), class_loss.detach()


def _densest(votes: Tensor, strength: Tensor, true: Tensor) -> Tensor:
    """Each class's vote (B, 10, 4) that has the most others near it, at the true pose's scale."""
    strongest = votes.take_along_dim(strength.argmax(-1)[..., None, None], 3)
    starts = strongest[:, :, :, 0].transpose(1, 2)  # (B, 10, P, 4)
    votes, strength = votes.transpose(1, 2).flatten(2, 3), strength.transpose(1, 2).flatten(2)
    d2 = squared_gaps(in_units(starts), in_units(votes)) / scale(true)[..., None, None].square()
    density = closeness(d2) @ strength[..., None]
    return starts.take_along_dim(density.argmax(2, keepdim=True), 2)[:, :, 0]


def _presence(votes: Tensor, strength: Tensor, starts: Tensor, size: Tensor) -> Tensor:
    """Move each class's pile to the mean of the votes near it, and give its parts' mean fit."""

    def fit(pile: Tensor) -> Tensor:  # (B, P, classes, G)
        return strength * closeness(squared_distance(votes, pile))

    pile = starts[:, None, :, None]
    with torch.no_grad():
        for _ in range(2):
            weight = fit(pile)[..., None] + 1e-12
            pile = (weight * votes).sum((1, 3), keepdim=True) / weight.sum((1, 3), keepdim=True)
            # A mean of axes is shorter than they are, and the votes would learn to shrink with it.
            stretch = size[..., None, None] / scale(pile)
            pile = torch.cat([pile[..., :2], pile[..., 2:] * stretch[..., None]], -1)
    return fit(pile).amax(-1).mean(1)  # a part counts with its best guess


class PoseRun:
    def __init__(self, recipe: PoseRecipe, digits: Labelled, pen: Labelled | None = None) -> None:
        self.recipe, self.step = recipe, 0
        self.data = with_pen_digits(digits, pen) if pen else digits
        self.chance = torch.full((len(self.data),), (1 - PEN_SHARE) / len(digits))
        if pen:
            self.chance[len(digits) :] = PEN_SHARE / len(pen)
        self.difficulty = torch.zeros(len(self.data))
        with torch.random.fork_rng():
            torch.manual_seed(recipe.seed)
            self.net = PoseNet()
        # Muon for the hidden layers' matrices, and Adam for the rest.
        weights = dict(self.net.named_parameters())
        self.matrices = [w for name, w in weights.items() if w.ndim == 2 and "hidden" in name]
        self.momenta = [torch.zeros_like(matrix) for matrix in self.matrices]
        self.others = [w for w in weights.values() if all(w is not x for x in self.matrices)]
        self.adam = torch.optim.AdamW(self.others, RATE, weight_decay=0.02, fused=True)

    def train(self) -> Iterator[float]:
        """Yields each step's loss. A step's randomness depends on its number alone."""
        while self.step < self.recipe.steps:
            random = Generator().manual_seed(self.recipe.seed * 1_000_003 + self.step)
            chance = self.chance * (1 + (HARDEST - 1) * self.difficulty)
            chosen = torch.multinomial(chance, self.recipe.batch_size, True, generator=random)
            batch = make_batch(self.data[chosen], PARTS, random)
            noise = SCALE_NOISE * torch.randn(len(chosen), 1, generator=random)
            loss, missed = losses(self.net, batch, noise)
            missed = missed.clamp(max=1) * (batch.labels != NO_DIGIT)
            self.difficulty[chosen] = self.difficulty[chosen].lerp(missed, 0.5)
            self._descend(loss)
            self.step += 1
            yield loss.item()

    def _descend(self, loss: Tensor) -> None:
        left = 1 - self.step / self.recipe.steps
        rate = RATE * min((self.step + 1) / WARM_UP, 1, left / COOL_DOWN)
        self.net.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.net.parameters(), 2.0)
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()
        for matrix, momentum in zip(self.matrices, self.momenta, strict=True):
            muon_step(matrix, momentum, rate, torch.float32)

    def save(self, folder: Path) -> None:
        """The network as it is now, and all that is needed to go on."""
        state = {f"net.{name}": weight for name, weight in self.net.state_dict().items()}
        state |= {f"momentum.{n}": momentum for n, momentum in enumerate(self.momenta)}
        for n, moments in self.adam.state_dict()["state"].items():
            state |= {f"adam.{n}.{name}": values for name, values in moments.items()}
        state["difficulty"] = self.difficulty
        write_tensors(folder / STATE_FILE, state, "run of poses", step=self.step, run=self._facts())
        save_model(self.net, folder / POSES_FILE, step=self.step, **self._facts())

    def resume(self, folder: Path) -> None:
        if not (folder / STATE_FILE).is_file():
            raise InputError("no_run", f"{folder} holds no run to resume.")
        state, header = read_tensors(folder / STATE_FILE, "run of poses")
        if header["run"] != self._facts():
            message = f"The run in {folder} began with other data or flags: {header['run']}."
            raise InputError("other_run", message)

        def under(prefix: str) -> dict[str, Tensor]:
            return {k.removeprefix(prefix): v for k, v in state.items() if k.startswith(prefix)}

        self.net.load_state_dict(under("net."))
        self.momenta = [state[f"momentum.{n}"] for n in range(len(self.momenta))]
        moments = {n: each for n in range(len(self.others)) if (each := under(f"adam.{n}."))}
        self.adam.load_state_dict(self.adam.state_dict() | {"state": moments})
        self.difficulty, self.step = state["difficulty"], header["step"]

    def _facts(self) -> dict[str, object]:
        return {**asdict(self.recipe), "data": self.data.fingerprint()}
