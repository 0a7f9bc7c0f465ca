"""What a page must know about a model before it can lay itself out, and the model's W."""

import torch
from torch import Tensor

from capsule_core.data.labelled import Labelled
from capsule_core.experiments import shipped
from capsule_core.formats.checkpoint import read_notes
from dashboard.calls.call import Call, Reply
from dashboard.models.library import Model, offered
from dashboard.models.own_model import own_model
from dashboard.models.training_runs import PREFIX
from dashboard.models.wire import Binary, as_source


def samples(data: Labelled, partners: Tensor | None) -> list[Reply]:
    labels = data.labels[:, None] if partners is None else torch.stack([data.labels, partners], 1)
    pairs = zip(data.images, labels.tolist(), strict=True)
    return [{"pixels": as_source(image), "label": own[0], "labels": own} for image, own in pairs]


def model_names() -> list[str]:
    own = own_model(None)
    return [own.name, *offered()] if own else [*offered()]


class About(Call):
    def answer(self, model: Model) -> Reply:
        config, survey = model.network.config, model.survey
        agreement = shipped.agreement() if config.has_parts else None
        recipe = read_notes(model.path).recipe if model.path else None
        return {
            "name": model.name,
            "hash": model.hash,
            "isTemporary": model.name.startswith(PREFIX),
            "models": [*dict.fromkeys([*model_names(), model.name])],  # a temporary one too
            "names": config.class_names,
            "dimensions": config.class_dim,
            "size": config.image_size,
            "windows": model.network.windows,
            "capsules": config.primary_capsules,
            "iterations": config.iterations,
            "hasParts": config.has_parts,
            "hasVoteLoss": bool(recipe and recipe.decoded_votes),
            "loops": model.network.rule.loops and config.iterations > 1,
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


class Weights(Call):
    """Asked once, so that choosing a pair need ask nothing. Checkpoints hold half precision too."""

    untrained: bool = False

    def answer(self, model: Model) -> Reply:
        network = model.untrained if self.untrained else model.network
        return {"W": Binary(network.W.half().flatten(1))}
