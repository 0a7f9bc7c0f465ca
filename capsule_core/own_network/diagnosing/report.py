"""What a diagnosis holds, and the short table in which it prints itself."""

import textwrap
from dataclasses import dataclass, field

from capsule_core.analysis.silence import LONG
from capsule_core.own_network.checking import Finding
from capsule_core.routing.trace import Trace

_WIDTH = 100  # characters


@dataclass(frozen=True)
class LayerReport:
    """Means are over the inputs. What could not be measured is None."""

    name: str
    hidden: bool
    voters: int
    outputs: int
    places: int  # at which it routes: more than 1 for a convolutional layer
    iterations: int
    # In these two, a voter counts in proportion to its length.
    unevenness: float  # of the last c: 0 if it is even, and 1 if each voter has chosen one output
    variation: float | None  # the share of a voter's c that moves from one input to the next
    answers_changed: float  # the share of the network's final answers, with c held even
    accuracy_if_even: float | None
    # These four are as in VoteScores, with the longest output as the winner.
    winner_cosine: float | None
    runner_up_cosine: float | None
    half_support_voters: int
    routing_changes_winner: float
    longest: list[float] | None = field(repr=False)  # the greatest length of each voter
    silent: list[int] = field(repr=False)  # the voters that are never long
    mean_length: float  # of the outputs
    winner_length: float
    saturated: float  # the share of the outputs that are longer than 0.9
    gradient: float | None  # at W, of the true class's lead over the others; the root mean square


@dataclass(frozen=True, repr=False)
class Report:
    name: str  # of the module's class
    count: int  # of the inputs
    accuracy: float | None
    layers: list[LayerReport]  # from the input's side
    findings: list[Finding]
    examples: list[list[Trace]]  # for each of the first few inputs, a trace of each layer

    def __repr__(self) -> str:
        accuracy = "" if self.accuracy is None else f", accuracy {self.accuracy:.1%}"
        columns = [_column(layer) for layer in self.layers]
        rows = [[name, *(each[name] for each in columns)] for name in columns[0]]
        rows = [row for row in rows if any(cell != "–" for cell in row[1:])]
        widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
        table = [
            name.ljust(widths[0]) + "".join(map(str.rjust, cells, [n + 3 for n in widths[1:]]))
            for name, *cells in rows
        ]
        findings = [
            textwrap.fill(f"[{each.code}] {self.layers[each.layer or 0].name}: {each}", _WIDTH)
            for each in self.findings
        ]
        head = f"{self.name} on {self.count:,} input{'s' * (self.count != 1)}{accuracy}"
        return "\n".join([head, *table, "", *(findings or ["Nothing wrong was found."])])


def _column(layer: LayerReport) -> dict[str, str]:
    def number(value: float | None, form: str) -> str:
        return "–" if value is None else format(value, form)

    places = f" at {layer.places} places" * (layer.places > 1)
    return {
        "Layer": layer.name,
        "Voters to outputs": f"{layer.voters:,} to {layer.outputs:,}{places}",
        "Distance of c from even (0 to 1)": number(layer.unevenness, ".3f"),
        "Answers changed with c held even": number(layer.answers_changed, ".1%"),
        "Accuracy with c held even": number(layer.accuracy_if_even, ".1%"),
        "Change of c between inputs (0 to 1)": number(layer.variation, ".3f"),
        "Cosine of strong votes, winner": number(layer.winner_cosine, ".2f"),
        "Cosine of strong votes, runner-up": number(layer.runner_up_cosine, ".2f"),
        "Voters for half the support": number(layer.half_support_voters, ","),
        "Routing changes the winner": number(layer.routing_changes_winner, ".1%"),
        f"Silent voters (never {LONG} long)": "–"
        if layer.longest is None
        else f"{len(layer.silent):,}",
        "Mean length of an output": number(layer.mean_length, ".3g"),
        "Length of the longest": number(layer.winner_length, ".3g"),
        "Gradient at W": number(layer.gradient, ".1e"),
    }
