"""What the checker reports, and its words for each cause."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

CAUSES = {
    "votes_not_finite": "The votes hold NaN or infinity, so the mistake comes before routing. A "
    "squash that divides by a length of zero does this.",
    "not_finite": "This is where NaN or infinity first appears.",
    "start_depends_on_example": "b starts differently for each example. It is probably kept from "
    "an earlier call, or drawn at random: set it to zero at the start of every call.",
    "b_recorded_late": "b was recorded after its update. Record it at the start of each "
    "iteration, before the softmax.",
    "b_recorded_once": "Every recorded b is the same, though c changes. b is probably updated in "
    "place: record a copy of it.",
    "softmax_over_inputs": "The softmax runs over the inputs i. It should run over the outputs j, "
    "so that each input's couplings sum to 1. Mending it makes s about I / J times as long, which "
    "often saturates the lengths, so scale W to match.",
    "softmax_over_batch": "The softmax runs over the examples of the batch. It should run over "
    "the outputs j.",
    "softmax_over_all": "The softmax runs over all pairs at once. It should run over the outputs "
    "j, for each input alone.",
    "softmax_over_one": "Every coupling is 1, as from a softmax over an axis of length 1. It "
    "should run over the outputs j.",
    "softmax_not_normalised": "c is exp(b). Divide it by its sum over the outputs j.",
    "softmax_missing": "c is b itself: the softmax is missing.",
    "softmax_overflow": "exp(b) overflowed. Subtract each input's largest b before taking it.",
    "couplings_do_not_sum": "Each input's couplings should be positive and sum to 1 over the "
    "outputs j.",
    "wrong_couplings": "c is not the softmax of b over the outputs j.",
    "sum_unweighted": "The votes are added up without their couplings. Weight each by its own "
    "c[i, j].",
    "sum_is_mean": "The weighted votes are averaged over the inputs. They should be added up.",
    "sum_scaled": "s is the weighted sum times a constant.",
    "bias_added": "The same vector is added to s every time. Some networks learn such a bias on "
    "purpose, but Procedure 1 has none.",
    "wrong_sum": "s is not the sum over the inputs i of c[i, j] times the vote.",
    "squash_misprint": "The squash has ‖s‖ in its numerator, as the lecture misprints it, so a "
    "length never passes 0.5. It should have ‖s‖².",
    "squash_not_squared": "The squash gives the length ‖s‖ / (1 + ‖s‖). It should give "
    "‖s‖² / (1 + ‖s‖²).",
    "squash_not_unit": "The squash scales s itself. It should scale the unit vector s / ‖s‖.",
    "squash_only_unit": "Every v has length 1. Scale it by ‖s‖² / (1 + ‖s‖²).",
    "squash_missing": "v is about as long as s: the squash is missing.",
    "squash_wrong_axis": "The squash measures length along the wrong axis. It should measure each "
    "output's own vector, over its dimensions.",
    "softmax_over_lengths": "The lengths went through a softmax. They are used as they are, and "
    "need not sum to 1.",
    "squash_nan_at_zero": "The squash divides by a length of zero. squash(0) should be 0: add a "
    "small epsilon, or cancel one ‖s‖.",
    "wrong_squash": "v should point the way s does, with the length ‖s‖² / (1 + ‖s‖²).",
    "s_too_short": "s is too short to judge the squash: an epsilon could move v this far, though "
    "not in this pattern. Check again with a larger W, or after some training.",
    "b_not_updated": "b never changes, so nothing is routed. Add the agreement û · v to it.",
    "b_overwritten": "b is replaced by the agreement. The agreement should be added to it.",
    "b_shared_across_batch": "The whole batch shares one b, so an image's answer depends on the "
    "others. Give b a batch axis, and do not average the agreement over it.",
    "agreement_subtracted": "The agreement is subtracted from b. It should be added.",
    "agreement_with_s": "The agreement is measured against s. It should be û · v, after the "
    "squash.",
    "agreement_is_cosine": "The agreement is a cosine. It should be the plain dot product û · v.",
    "agreement_scaled": "The agreement is multiplied by a constant before it is added to b.",
    "wrong_update": "In Procedure 1, b grows by this example's own agreement û · v. If the "
    "example comes from a batch, the batch may share one b.",
    "cannot_confirm": "The cause may lie in what the trace lacks ({missing}). Give b, c, s and v "
    "for every iteration to find the line.",
}

# What may be said after a cause.
ASIDES = {
    "last_only": "Only the last iteration differs.",
    "short": "s is too short to tell which squash this is.",
    "later": "This depends on the layer before, so mend that one first and diagnose again.",
}

OTHER_RULE = "This is another rule, and not a faulty Procedure 1."
DIFFERENCES = {
    "attention": "Its couplings come from the votes' agreement with each other, as in attention.",
    "start": "Its first couplings are worked out from the input, and do not start even.",
    "one_pass": "It routes in one pass, with no loop.",
    "leak": "Its softmax has one more output, into which a voter can leak.",
    "couplings": "Its couplings are not made by a softmax over the outputs alone.",
    "mean": "Its s is a weighted mean of the votes, as in EM and self-routing, and not their sum.",
    "weights": "It weights each vote by more than its coupling.",
    "sum": "Its s is more than the weighted sum of the votes.",
    "exponential": "Its squash gives the length 1 − exp(−‖s‖), as in Efficient-CapsNet.",
    "squash": "Its outputs do not get their lengths from the paper's squash.",
    "late_squash": "It squashes only in its last iteration.",
    "unsquashed": "Its outputs are not squashed.",
    "direction": "It measures agreement with each output's direction alone, as k-means does.",
    "distance": "It measures agreement by the distance from a vote to the output.",
    "update": "It does not update b by adding û · v.",
}


@dataclass(frozen=True, repr=False)
class Finding:
    code: str
    message: str
    line: int  # of Procedure 1; the votes are its line 1
    iteration: int  # from 0
    expected: float
    got: float
    details: dict[str, str | int | float]  # for a page to word it in another language
    layer: int | None = None  # from diagnose: its place in the report's layers

    @classmethod
    def at(
        cls,
        code: str,
        line: int,
        iteration: int,
        quantity: str,
        expected: float,
        got: float,
        example: int | None = None,
        missing: str = "",
        asides: Sequence[str] = (),
    ) -> Self:
        """``missing`` names the inputs of the line that the trace did not come with."""
        digits = next((n for n in range(4, 10) if f"{expected:.{n}g}" != f"{got:.{n}g}"), 4)
        details: dict[str, str | int | float] = {
            "quantity": quantity,
            "expected": f"{expected:.{digits}g}",
            "got": f"{got:.{digits}g}",
            "example": example or 0,
        }
        if missing:
            details["missing"] = missing
        where = f"Line {line} of Procedure 1, iteration {iteration + 1}"
        where += "" if example is None else f", example {example}"
        numbers = (
            "{quantity} is {got}" if line == 1 else "expected {quantity} = {expected}, got {got}"
        )
        message = f"{where}: {numbers}. {CAUSES[code]}".format_map(details)
        if asides:
            message = " ".join([message, *(ASIDES[each] for each in asides)])
            details["also"] = " ".join(f"asides.{each}" for each in asides)
        return cls(code, message, line, iteration, expected, got, details)

    @classmethod
    def of_other_rule(cls, differences: Sequence[str], line: int = 2) -> Self:
        """No number is wrong, so none is expected."""
        message = " ".join([OTHER_RULE, *(DIFFERENCES[each] for each in differences)])
        also = " ".join(f"differences.{each}" for each in differences)
        return cls("other_rule", message, line, 0, math.nan, math.nan, {"also": also})

    def __str__(self) -> str:
        return self.message

    def __repr__(self) -> str:
        return f"Finding({self.code}: {self.message})"
