"""``capsule-lab evaluate``."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

from torch import Tensor

from capsule_core.data.data_set import DataFolder
from capsule_core.data.files import Split
from capsule_core.data.holdout import hold_out
from capsule_core.data.labelled import Labelled
from capsule_core.data.mnist import mnist_folder
from capsule_core.data.pen import check_reads_digits, read_pen_split, rendered
from capsule_core.errors import InputError
from capsule_core.fast.memory import reuse_large_blocks
from capsule_core.formats.checkpoint import (
    find_model,
    holds_poses,
    load_model,
    read_notes,
    weights_hash,
)
from capsule_core.formats.survey import save_survey
from capsule_core.formats.training_notes import Notes
from capsule_core.ink.padding import with_margin
from capsule_core.model.config import DIGITS, CapsNetConfig
from capsule_core.model.network import CapsNet
from capsule_core.model.recipe import Recipe
from capsule_core.own_network.routing_table import RoutingScores, measure_routing
from capsule_core.training.devices import checked_device
from capsule_core.training.evaluation import Scores, Tally, evaluate, make_survey
from capsule_core.training.voting import STRONGEST, VoteScores, VoteTally
from dashboard.cli import evaluate_poses


def run(arguments: Namespace) -> int:
    reuse_large_blocks()
    if holds_poses(arguments.model):
        return evaluate_poses.run(arguments)
    if arguments.symbol_data:
        raise InputError("bad_flag", "--symbol-data applies only to a network of poses.")
    path = find_model(arguments.model)
    model, notes = load_model(path).to(checked_device(arguments.device)), read_notes(path)
    config = model.config
    labels = notes.labels or tuple(map(str, range(config.classes)))

    strokes = None
    if arguments.pen_data:
        check_reads_digits(config, labels)
        strokes = rendered(read_pen_split(arguments.pen_data).test)
    data = arguments.data or default_data(config, labels)
    folder = DataFolder(data, _warn, arguments.emnist, arguments.label, tell=_warn)
    validation, test = _unseen_images(folder, config, labels, notes, arguments.save)
    if arguments.save and validation is None:
        raise InputError(
            "no_training_data",
            f"A survey needs the data that the model was trained on, and {folder.path} holds "
            "only test images.",
        )

    if arguments.save and test:
        test = list(test)  # the survey reads it again
    votes = VoteTally(model)
    tally = Tally(model, votes)
    routing = _measure(model, test or filter(None, [validation]), tally, arguments.routing)
    pen = evaluate(model, strokes) if strokes else None
    if arguments.json:
        report = {
            "model": weights_hash(model),
            "test": asdict(tally.scores) if test else None,
            "validation": None if test else asdict(tally.scores),
            "pen": asdict(pen) if pen else None,
            "median_largest_coupling": tally.largest_coupling,
            "votes": asdict(votes.scores),
        } | ({"routing": asdict(routing)} if routing else {})
        print(json.dumps(report, indent=2))
    else:
        _row("Model", weights_hash(model))
        _row("Test error" if test else "Validation error", _error(tally.scores))
        _row("Reconstruction error", f"{tally.scores.reconstruction_error:.2f}")
        _row("Median largest coupling", f"{tally.largest_coupling:.3f}")
        if pen:
            _row("Error on held-out writers", _error(pen))
        _vote_rows(votes.scores, min(STRONGEST, config.primary_capsules))
        if routing:
            for n, accuracy in enumerate(routing.accuracy, 1):
                _row(f"Accuracy after iteration {n}", f"{accuracy:.2%}")
            _row("Routing changed the winner", f"in {routing.winner_changed:,} images")
    if arguments.save and validation:
        survey = make_survey(model, validation, Labelled.joined(test) if test else None)
        _warn(f"The survey is {save_survey(survey, path)}")
    return 0


def _measure(
    model: CapsNet, parts: Iterable[Labelled], tally: Tally, table: Path | None
) -> RoutingScores | None:
    """In one pass over the data, which is read as it is needed."""

    def batches() -> Iterator[tuple[Tensor, Tensor]]:
        for part in parts:
            tally.add(part)
            yield from ((each.images, each.labels) for each in part.parts(32))

    if table:
        return measure_routing(model, batches(), table)
    for part in parts:
        tally.add(part)
    return None


def default_data(config: CapsNetConfig, labels: tuple[str, ...]) -> Path:
    # Fashion-MNIST numbers its classes as MNIST does, so nothing later would notice the mix-up.
    if not config.ink or labels != DIGITS:
        raise InputError("no_data", "This is not a model of MNIST's digits. Give its --data.")
    return mnist_folder()


def _unseen_images(
    folder: DataFolder, config: CapsNetConfig, labels: tuple[str, ...], notes: Notes, both: bool
) -> tuple[Labelled | None, Iterable[Labelled] | None]:
    """(validation, test in parts). Unless ``both`` are wanted, a test split is enough."""

    def read(split: Split) -> Iterable[Labelled]:
        parts = folder.parts(split, config.frame_size, config.ink, labels)
        return (Labelled(with_margin(part.pixels, config), part.labels) for part in parts)

    test = read("t10k") if "t10k" in folder.splits else None
    if "train" not in folder.splits or (test and not both):
        return None, test
    train = folder.read("train", config.frame_size, config.ink, labels)
    train = Labelled(with_margin(train.pixels, config), train.labels) if config.margin else train
    if folder.is_unsplit and train.fingerprint() != notes.data:
        _warn(
            f"{folder.path} is not the set that the model was trained on, so all of it counts as "
            "test data. Any picture that is in both makes the error too low."
        )
        return None, train.parts()
    return hold_out(train, (notes.recipe or Recipe()).validation_share)[1], test


def _warn(text: str) -> None:
    print(text, file=sys.stderr)  # standard output may be JSON


def _row(name: str, value: str) -> None:
    print(f"{name:<29}{value}")


def _vote_rows(votes: VoteScores, voters: int) -> None:
    if votes.winner_cosine is not None:
        _row(
            f"Cosine of {voters} strongest votes",
            f"{votes.winner_cosine:.2f} for the winner, "
            f"{votes.runner_up_cosine:.2f} for the runner-up",
        )
    error, baseline = votes.decoded_vote_error, votes.mean_image_error
    ratio = f" ({error / baseline:.2f} times that of the class's mean image)" if baseline else ""
    _row("Error of one decoded vote", f"{error:.2f}{ratio}")
    _row("Voters for half the support", f"{votes.half_support_voters} in the median image")
    _row("Routing changes the winner", f"in {votes.routing_changes_winner:.2%} of images")


def _error(scores: Scores) -> str:
    return f"{scores.error_rate:.2%} ({scores.mistakes} of {scores.count})"
