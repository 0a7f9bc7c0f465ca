"""What a page must know about a model before it can lay itself out, and the model's W."""

from typing import get_args

import torch
from torch import Tensor

from capsule_core.data.labelled import Labelled
from capsule_core.experiments import shipped
from capsule_core.formats.checkpoint import read_notes
from capsule_core.routing.rule import find_rule
from capsule_core.training.playground import RuleName
from dashboard.calls.call import Call, Reply
from dashboard.models.library import Model, offered
from dashboard.models.own_model import OwnModel, own_model
from dashboard.models.training_runs import PREFIX
from dashboard.models.wire import Binary, as_source


def samples(data: Labelled, partners: Tensor | None) -> list[Reply]:
    labels = data.labels[:, None] if partners is None else torch.stack([data.labels, partners], 1)
    pairs = zip(data.images, labels.tolist(), strict=True)
    return [{"pixels": as_source(image), "label": own[0], "labels": own} for image, own in pairs]


def description(model: Model | OwnModel) -> Reply:
    """The one description of a model, ours or someone's own. Its sizes are read off a trace."""
    sample, survey, is_ours = model.sample, model.survey, isinstance(model, Model)
    has_parts = isinstance(model, Model) and model.network.config.has_parts
    agreement = shipped.agreement() if has_parts else None
    recipe = read_notes(model.path).recipe if model.path else None
    served = own_model(None)
    names = [served.name, *offered()] if served else [*offered()]
    return {
        "name": model.name,
        "cannot": [] if is_ours else ["decode", "weights"],
        "hash": model.hash,
        "isTemporary": model.name.startswith(PREFIX),
        "models": [*dict.fromkeys([*names, model.name])],  # a temporary one too
        "names": sample.class_names,
        "dimensions": sample.v.shape[-1],
        "size": model.image_size,
        "windows": sample.windows if is_ours else None,
        "capsules": sample.u_hat.shape[1],
        "iterations": sample.iterations,
        "rule": sample.rule.description(),
        "comparedRules": {name: {"loops": find_rule(name).loops} for name in get_args(RuleName)},
        "hasParts": has_parts,
        "hasVoteLoss": bool(recipe and recipe.decoded_votes),
        "loops": sample.rule.loops and sample.iterations > 1,
        "digits": model.digits,
        "clear": samples(survey.clear, survey.clear_partners) if survey else [],
        "hard": samples(survey.hard, survey.hard_partners) if survey else [],
        "measured": survey
        and {
            "errorRate": 1 - float(survey.confusion.trace() / survey.confusion.sum()),
            "largestCoupling": survey.largest_coupling,
            "halfSupportVoters": survey.half_support_voters,
            "routingChangesWinner": survey.routing_changes_winner,
        },
        "agreement": agreement if agreement and agreement.model == model.hash else None,
        "warning": model.warning,
    }


class About(Call):
    def answer(self, model: Model) -> Reply:
        return description(model)


class Weights(Call):
    """All of W at once, so that choosing a pair needs no call. In half precision, as on disk."""

    untrained: bool = False

    def answer(self, model: Model) -> Reply:
        network = model.untrained if self.untrained else model.network
        return {"W": Binary(network.W.half().flatten(1))}
