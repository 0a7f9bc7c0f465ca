"""The Model page: what a model is, how it was trained, and what it gets wrong."""

from capsule_core.checkpoint import DEFAULT_MODEL, read_notes
from capsule_core.network import parameter_count
from dashboard.answers.about import samples
from dashboard.figures import training
from dashboard.figures.style import Style
from dashboard.live.request import Reply, Request

_CURVES = ("loss", "error_rate", "reconstruction_error", "largest_coupling")


class Card(Request):
    kind = "card"

    def answer(self) -> Reply:
        model = self.chosen
        config, survey, notes = model.network.config, model.survey, read_notes(model.path)
        style = Style(self.language, self.theme, config.class_names)
        reply: Reply = {
            "hash": model.hash,
            "isDefault": model.name == DEFAULT_MODEL,
            "parameters": parameter_count(model.network),
            "config": config,
            "recipe": notes.recipe,
            "curves": [],
        }
        if best := notes.best:
            reply["kept"] = best.step
            reply["curves"] = [
                training.curve(style, name, notes.history, best.step) for name in _CURVES
            ]
        if survey:
            count = int(survey.confusion.sum())
            wrong = count - int(survey.confusion.trace())
            reply["survey"] = {
                "split": survey.split,
                "count": count,
                "wrong": wrong,
                "errorRate": wrong / count,
                "reconstructionError": survey.reconstruction_error,
                "largestCoupling": survey.largest_coupling,
                "counts": survey.confusion,
                "confusion": training.confusion(style, survey.confusion),
                "mistakes": [
                    sample | {"read": read}
                    for sample, read in zip(
                        samples(survey.mistakes), survey.mistaken_for, strict=True
                    )
                ],
            }
        return reply
