"""What a page must know about a model before it can lay itself out."""

from capsule_core.data.labelled import Labelled
from dashboard.library import offered
from dashboard.live.request import Reply, Request, pixels


def samples(data: Labelled) -> list[Reply]:
    pairs = zip(data.images, data.labels, strict=True)
    return [{"pixels": pixels(image), "label": label} for image, label in pairs]


class About(Request):
    kind = "about"

    def answer(self) -> Reply:
        model = self.chosen
        config, survey = model.network.config, model.survey
        return {
            "name": model.name,
            "models": list(offered()),
            "names": config.class_names,
            "dimensions": config.class_dim,
            "size": config.image_size,
            "window": config.window,
            "grid": config.grid,
            "types": config.primary_types,
            "capsules": config.primary_capsules,
            "iterations": config.iterations,
            "clear": samples(survey.clear) if survey else [],
            "hard": samples(survey.hard) if survey else [],
        }
