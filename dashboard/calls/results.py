"""What was measured beforehand. No answer here depends on a drawing."""

from typing import Literal

from capsule_core.analysis.silence import silent
from capsule_core.formats.checkpoint import read_notes
from capsule_core.formats.training_notes import Notes
from capsule_core.model.network import parameter_count
from dashboard.calls.about import samples
from dashboard.calls.call import Call, Reply
from dashboard.charts.palette import Theme
from dashboard.models.library import Model
from dashboard.text import Language


class Results(Call):
    of: Literal["claims", "card", "poses"]
    # Of the claims' charts.
    language: Language = "en"
    theme: Theme = "light"

    def answer(self, model: Model) -> Reply:
        if self.of == "claims":
            from dashboard.charts.evidence import claims_evidence  # its statistics load slowly

            return claims_evidence(self.language, self.theme)
        if self.of == "poses":
            return {"poses": model.real_poses}
        return _card(model)


def _card(model: Model) -> Reply:
    """What a model is, how it was trained, and what it gets wrong."""
    survey, notes = model.survey, read_notes(model.path) if model.path else Notes()
    best = notes.best
    return {
        "parameters": parameter_count(model.network),
        "config": model.network.config,
        "recipe": notes.recipe,
        "kept": best and best.step,
        "keepsLast": notes.keeps_last,
        "reconstructs": notes.reconstructs,
        "fineTuning": notes.fine_tuning,
        "history": notes.history,
        "survey": survey
        and {
            "split": survey.split,
            "reconstructionError": survey.reconstruction_error,
            "largestCoupling": survey.largest_coupling,
            "counts": survey.confusion,
            "mistakes": samples(survey.mistakes, survey.mistakes_partners),
            "mistakenFor": survey.mistaken_for,
            "silence": None
            if (longest := survey.longest_voters) is None
            else {"longest": longest, "silent": silent(longest), "count": survey.voters_heard_on},
        },
    }
