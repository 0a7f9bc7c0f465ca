"""The overlap model's survey, whose samples are pairs and whose counts are of digits."""

from collections.abc import Iterable

import torch
from torch import Tensor

from capsule_core.data.labelled import Labelled, turns
from capsule_core.experiments.contenders import outputs
from capsule_core.experiments.examples import Examples, found
from capsule_core.experiments.job import largest_couplings
from capsule_core.experiments.pair_measures import decode_each, mean, squared_error
from capsule_core.formats.checkpoint import weights_hash
from capsule_core.formats.survey import Survey
from capsule_core.model.network import CapsNet
from capsule_core.training.evaluation import CLEAR_PER_CLASS, HARD, POSES_PER_CLASS, read_out
from capsule_core.training.voting import HEARD, VoteTally

_MISTAKES_PER_CELL = 3
_VOTED_PAIRS = 2000  # on which the votes are measured


def read_as(lengths: Tensor, labels: Tensor) -> Tensor:
    """(N, 2): each digit itself if it was found, or else a class that was named in its place."""
    longest = lengths.topk(2).indices
    crossed = (longest.flip(1) == labels).any(dim=1, keepdim=True)
    return torch.where(crossed, longest.flip(1), longest)


def make_pair_survey(network: CapsNet, validation: Examples, tests: Iterable[Examples]) -> Survey:
    rows = []
    for test in tests:
        v = outputs(network, test.images)
        errors = squared_error(decode_each(network, v, test.labels), test.parts)
        rows.append(((255 * test.images).round().byte(), test.labels, v.norm(dim=-1), errors))
    pixels, labels, lengths, errors = map(torch.cat, zip(*rows, strict=True))
    classes, read = network.config.classes, read_as(lengths, labels)
    cells = labels * classes + read

    # A sample's label is that of its first digit, or of the digit that was missed.
    samples = Labelled(pixels, labels[:, 0])
    right = found(lengths, labels).all(dim=1).nonzero()[:, 0]
    clear = right[turns(labels[right, 0]) < CLEAR_PER_CLASS]
    _, second, third = lengths.topk(3).values.T
    hard = (second - third).argsort(stable=True)[:HARD]
    image, digit = (read != labels).nonzero().T
    kept = turns(cells[image, digit]) < _MISTAKES_PER_CELL
    image, digit = image[kept], digit[kept]

    votes = VoteTally(network, digits=2)
    read_out(network, samples[:_VOTED_PAIRS], votes)
    pose_labels = validation.labels[:, 0]
    posed = turns(pose_labels) < POSES_PER_CLASS
    return Survey(
        model=weights_hash(network),
        split="test",
        confusion=cells.flatten().bincount(minlength=classes**2).view(classes, classes),
        reconstruction_error=mean(errors),
        largest_coupling=float(largest_couplings(network, samples[:256].images).median()),
        clear=samples[clear],
        hard=samples[hard],
        mistakes=Labelled(pixels[image], labels[image, digit]),
        mistaken_for=read[image, digit],
        poses=outputs(network, validation.images)[posed, pose_labels[posed]],
        pose_labels=pose_labels[posed],
        half_support_voters=votes.scores.half_support_voters,
        routing_changes_winner=votes.scores.routing_changes_winner,
        longest_voters=votes.longest,
        voters_heard_on=min(len(samples), HEARD),
        clear_partners=labels[clear, 1],
        hard_partners=labels[hard, 1],
        mistakes_partners=labels[image, 1 - digit],
    )
