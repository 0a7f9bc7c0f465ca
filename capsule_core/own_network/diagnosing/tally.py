"""One layer's measures, which grow batch by batch in a memory that does not."""

from collections import Counter, defaultdict
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn.functional import normalize, pad

from capsule_core.analysis.silence import silent
from capsule_core.own_network.checking.numbers import masked_inputs
from capsule_core.own_network.diagnosing.report import LayerReport
from capsule_core.routing.trace import Trace
from capsule_core.training.voting import STRONGEST, mean_cosine, support, voters_for_half

SATURATED = 0.9  # a length, at which the squash has a tenth of its steepest slope


class LayerTally:
    def __init__(self) -> None:
        self._sums: defaultdict[str, float] = defaultdict(float)
        self._weights: defaultdict[str, float] = defaultdict(float)
        self._halves: Counter[int] = Counter()
        self._longest: Tensor | None = None
        self._last_c = torch.zeros(0)  # of the input before this batch

    def count(self, name: str, values: Tensor, weights: Tensor | None = None) -> None:
        """Towards a mean. NaN has a finding of its own, and is left out here."""
        weights = (torch.ones_like(values) if weights is None else weights).float()
        self._sums[name] += float((values.float() * weights).nansum())
        self._weights[name] += float(weights.where(values == values, 0).nansum())

    def mean(self, name: str) -> float | None:
        return self._sums[name] / self._weights[name] if self._weights[name] else None

    def add(self, trace: Trace, inputs: int, voter_lengths: Tensor | None) -> None:
        """A batch of so many inputs. ``voter_lengths`` is (examples, I), if they are known."""
        self._trace, self._places = trace[:0], len(trace) // inputs
        is_real = ~masked_inputs(trace.b, trace.c)
        if voter_lengths is not None:  # texts of different lengths have different numbers of voters
            longest = (voter_lengths.float() * is_real).nan_to_num(torch.inf).amax(dim=0)
            before = longest[:0] if self._longest is None else self._longest
            size = max(len(longest), len(before))
            self._longest = torch.maximum(*(pad(x, (0, size - len(x))) for x in (longest, before)))
        loudness = trace.u_hat.norm(dim=-1).mean(dim=-1) if voter_lengths is None else voter_lengths
        self._add_couplings(trace.c[:, -1].float(), loudness * is_real, is_real)
        self._add_votes(trace)

        lengths = trace.lengths.float()
        self.count("mean_length", lengths[:, -1])
        self.count("winner_length", lengths[:, -1].reshape(inputs, -1).amax(dim=1))
        self.count("saturated", lengths[:, -1] > SATURATED)
        first_s = trace.s[:, 0].float().norm(dim=-1)
        self.count("first_s", first_s)
        # Some rules squash only at the end, and their first lengths are those of s.
        self.count("saturated_at_first", first_s**2 / (1 + first_s**2) > SATURATED)
        first = first_s if trace.weight is None else lengths[:, 0]
        self.count("routing_changes_winner", first.argmax(1) != lengths[:, -1].argmax(1))

    def _add_couplings(self, c: Tensor, loudness: Tensor, is_real: Tensor) -> None:
        shares, outputs, places = normalize(c, p=1, dim=-1, eps=1e-30), c.shape[-1], self._places
        from_even = (shares - 1 / outputs).abs().sum(dim=-1) / 2
        self.count("unevenness", from_even / (1 - 1 / outputs), loudness)

        # Each place is compared with the same place of the input before.
        shares = shares.masked_fill(~is_real[..., None], torch.nan)
        known = [self._last_c] if self._last_c.shape == shares[:places].shape else []
        if len(before := torch.cat([*known, shares[:-places]])):
            moved = (shares[-len(before) :] - before).abs().sum(dim=-1) / 2
            self.count("variation", moved, loudness[-len(before) :])
        self._last_c = shares[-places:].clone()

    def _add_votes(self, trace: Trace) -> None:
        examples, voters = torch.arange(len(trace)), trace.u_hat.shape[1]
        ranked = trace.lengths[:, -1].float().topk(2).indices.T
        weights = trace.c if trace.weight is None else trace.weight
        for_winner = trace.u_hat[examples, :, ranked[0]].float()
        supports = support(for_winner, weights[:, -1].float(), trace.v[:, -1].float(), ranked[0])
        self._halves.update(voters_for_half(supports).tolist())
        strongest = supports.topk(min(STRONGEST, voters)).indices
        for name, outputs in zip(("winner_cosine", "runner_up_cosine"), ranked, strict=True):
            votes = trace.u_hat[examples[:, None], strongest, outputs[:, None]]
            self.count(name, mean_cosine(votes.float()))

    def report(self, gradient: float | None) -> LayerReport:
        trace, longest, counts = self._trace, self._longest, sorted(self._halves.items())
        below = accumulate(count for _, count in counts)
        halves = (
            n for (n, _), m in zip(counts, below, strict=True) if 2 * m >= self._halves.total()
        )

        def known(name: str) -> float:
            return torch.nan if (mean := self.mean(name)) is None else mean

        return LayerReport(
            name=trace.layer,
            hidden=trace.hidden,
            voters=trace.u_hat.shape[1] if longest is None else len(longest),
            outputs=trace.u_hat.shape[2],
            places=self._places,
            iterations=trace.iterations,
            unevenness=known("unevenness"),
            variation=self.mean("variation"),
            answers_changed=known("answers_changed"),
            accuracy_if_even=self.mean("accuracy_if_even"),
            winner_cosine=self.mean("winner_cosine"),
            runner_up_cosine=self.mean("runner_up_cosine"),
            half_support_voters=next(halves),
            routing_changes_winner=known("routing_changes_winner"),
            longest=None if longest is None else longest.tolist(),
            silent=[] if longest is None else silent(longest),
            mean_length=known("mean_length"),
            winner_length=known("winner_length"),
            saturated=known("saturated"),
            gradient=gradient,
        )
