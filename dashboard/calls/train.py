"""The Train page's calls. Neither waits for training: the page asks until its frame is there."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from capsule_core.errors import InputError
from capsule_core.formats.training_notes import Validation
from capsule_core.training.playground import FRAMES, HELD_OUT, Choices, margin_loss_of
from dashboard.calls.call import Call, Reply
from dashboard.models import training_runs
from dashboard.models.library import Model, open_model
from dashboard.models.wire import Binary


def run_numbers(choices: Choices, frames: Sequence[Validation], place: int = 0) -> Reply:
    return {
        "steps": FRAMES,
        "heldOut": HELD_OUT,
        "place": place,
        "frames": [
            {
                "model": training_runs.model_name(choices, n),
                "step": entry.step,
                "loss": margin_loss_of(entry),
                "accuracy": 1 - entry.error_rate,
                "coupling": entry.largest_coupling,
            }
            for n, entry in enumerate(frames)
        ],
    }


class TrainCall(Call):
    choices: Choices = Choices()
    frame: Annotated[int, Field(ge=0)] = 0  # the last frame that is wanted

    def answer(self, model: Model) -> Reply:
        frames, place = training_runs.runs().ask(self.choices, min(self.frame, len(FRAMES) - 1))
        if len(frames) == 1:
            training_runs.warm_up()
        # Loaded in this lane, the newest network will not hold up the lane of the pens.
        open_model(training_runs.model_name(self.choices, len(frames) - 1))
        return run_numbers(self.choices, frames, place)


class Checkpoint(Call):
    """The file of a network from the Train page. The server's other models may be private."""

    def answer(self, model: Model) -> Reply:
        if not (model.path and model.name.startswith(training_runs.PREFIX)):
            raise InputError("bad_request", f"{model.name} was not trained on the Train page.")
        return {"content": Binary(model.path.read_bytes())}
