"""Measuring a model on labelled images, and making its survey."""

from array import array
from dataclasses import dataclass

import torch
from torch import Tensor

from capsule_core.data.labelled import Labelled, turns
from capsule_core.errors import InputError
from capsule_core.formats.checkpoint import weights_hash
from capsule_core.formats.survey import Survey
from capsule_core.formats.training_notes import Validation
from capsule_core.model.losses import margin_loss, reconstruction_loss
from capsule_core.model.network import CapsNet
from capsule_core.training.voting import HEARD, VoteTally

_BATCH = 128

# How many images a survey keeps.
CLEAR_PER_CLASS = 3
HARD = 20
MISTAKES_PER_CELL = 12
MISTAKES = 1000
POSES_PER_CLASS = 500


@dataclass(frozen=True)
class Scores:
    count: int
    mistakes: int
    margin_loss: float
    reconstruction_error: float  # summed over pixels, decoding the longest capsule

    @property
    def error_rate(self) -> float:
        return self.mistakes / self.count


@dataclass(frozen=True)
class Readout:
    v: Tensor  # (N, J, D)
    predictions: Tensor  # (N,)
    scores: Scores
    largest_coupling: float  # the median image's, in the last iteration

    def as_validation(self, step: int, alpha: float, pen: Scores | None = None) -> Validation:
        return Validation(
            step=step,
            loss=self.scores.margin_loss + alpha * self.scores.reconstruction_error,
            error_rate=self.scores.error_rate,
            reconstruction_error=self.scores.reconstruction_error,
            largest_coupling=self.largest_coupling,
            pen_error_rate=pen.error_rate if pen else None,
        )


class Tally:
    """Scores that grow part by part, so that the data need never be in memory at once."""

    def __init__(self, model: CapsNet, votes: VoteTally | None = None) -> None:
        """Every image is added to ``votes`` as well."""
        self._model, self._votes = model, votes
        self._mistakes, self._margin, self._reconstruction = 0, 0.0, 0.0
        self._couplings = array("f")

    def add(self, data: Labelled) -> Tensor:
        """Measure more images, and return their v."""
        if not data:
            raise InputError("too_little_data", "There are no images to measure.")
        if data.labels.max() >= (classes := self._model.config.classes):
            raise InputError(
                "bad_labels",
                f"The data has class {data.labels.max()}, and the model has only "
                f"{classes} classes.",
            )
        return torch.cat([self._batch(data[n : n + _BATCH]) for n in range(0, len(data), _BATCH)])

    @torch.no_grad()
    def _batch(self, batch: Labelled) -> Tensor:
        model = self._model
        images, labels = batch.images.to(model.W.device), batch.labels.to(model.W.device)
        u = model.primary_capsules(images)
        v, c = model.outputs(u)
        if self._votes:
            self._votes.add(images, labels, u, v, c)
        self._couplings.extend(c.amax(dim=(1, 2)).tolist())
        self._mistakes += int((v.norm(dim=-1).argmax(dim=-1) != labels).sum())
        self._margin += len(batch) * float(margin_loss(v, labels))
        self._reconstruction += len(batch) * float(reconstruction_loss(model.decode(v), images))
        return v.cpu()

    @property
    def scores(self) -> Scores:
        count = len(self._couplings)
        return Scores(count, self._mistakes, self._margin / count, self._reconstruction / count)

    @property
    def largest_coupling(self) -> float:
        """How visible routing is: the median image's largest c_ij in the last iteration."""
        return float(torch.frombuffer(self._couplings, dtype=torch.float32).median())


def read_out(model: CapsNet, data: Labelled, votes: VoteTally | None = None) -> Readout:
    tally = Tally(model, votes)
    v = tally.add(data)
    return Readout(v, v.norm(dim=-1).argmax(dim=-1), tally.scores, tally.largest_coupling)


def evaluate(model: CapsNet, data: Labelled) -> Scores:
    return read_out(model, data).scores


def make_survey(model: CapsNet, validation: Labelled, test: Labelled | None = None) -> Survey:
    """Measure on ``test``, or on ``validation`` where there is none."""
    data = validation if test is None else test
    classes = model.config.classes
    votes = VoteTally(model)
    readout = read_out(model, data, votes)
    cells = data.labels * classes + readout.predictions
    longest, second = readout.v.norm(dim=-1).topk(2).values.T

    wrong = (readout.predictions != data.labels).nonzero()[:, 0]
    turn = turns(cells[wrong])
    # Every cell gets its first mistake before any gets its second, so the cap empties few cells.
    count = min(int((turn < MISTAKES_PER_CELL).sum()), MISTAKES)
    shown = wrong[turn.argsort(stable=True)[:count]].sort().values

    # Sliders and analyses are scaled by the poses, so these never come from test data.
    posed = validation[turns(validation.labels) < POSES_PER_CLASS]
    return Survey(
        model=weights_hash(model),
        split="validation" if test is None else "test",
        confusion=cells.bincount(minlength=classes**2).view(classes, classes),
        reconstruction_error=readout.scores.reconstruction_error,
        largest_coupling=readout.largest_coupling,
        clear=data[turns(data.labels) < CLEAR_PER_CLASS],
        hard=data[(longest - second).argsort(stable=True)[:HARD]],
        mistakes=data[shown],
        mistaken_for=readout.predictions[shown],
        poses=read_out(model, posed).v[torch.arange(len(posed)), posed.labels].float(),
        pose_labels=posed.labels,
        half_support_voters=votes.scores.half_support_voters,
        routing_changes_winner=votes.scores.routing_changes_winner,
        longest_voters=votes.longest,
        voters_heard_on=min(len(data), HEARD),
    )
