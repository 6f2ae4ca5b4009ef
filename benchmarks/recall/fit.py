"""Fit the forecast and write its parameter file: `python -m benchmarks.recall.fit`."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import logit

from benchmarks.recall.regression import design, least_squares, negative_binomial
from benchmarks.recall.traces import Trace, trace
from models_ml.recall.forecast import judge
from models_ml.recall.ledger import fewest_to_miss
from models_ml.recall.remaining import PARAMETER_FILE, Fit, Parameters
from models_ml.recall.signals import Moments, moments

TARGET = 0.95
# The stop threshold is the largest at which at most this share of held-out runs miss the target.
MISSES_ALLOWED = 0.04
MOMENTS_PER_RUN = 25

HISTORY = ("constant", "size", "share_read", "share_unread", "hits", "recent_rate", "probe_surprise")
INPUTS = {"with_scores": (*HISTORY, "overlap", "separation"), "without_scores": HISTORY}
SHAPE_INPUTS = ("constant", "share_read", "hits")
LIFT_INPUTS = ("constant", "share_read", "share_unread", "hits", "recent_rate")


@dataclass(frozen=True, eq=False)
class Run:
    """A trace, with the forecast's inputs and the truth after each record."""

    trace: Trace

    @cached_property
    def moments(self) -> Moments:
        return moments(self.trace.ledger, np.arange(1, self.trace.ledger.read + 1), self.trace.retrains())

    @cached_property
    def remaining(self) -> np.ndarray:
        return self.trace.ledger.found - self.moments.found

    def short_of(self, target: float) -> np.ndarray:
        return self.remaining >= fewest_to_miss(self.moments.found, target)

    @cached_property
    def sample(self) -> dict[str, np.ndarray]:
        """Evenly spaced moments to fit on; neighbouring ones would say the same."""
        signals, unread = self.moments.signals, self.moments.unread
        usable = np.flatnonzero(
            np.isfinite(signals.get("overlap", np.nan))
            & (self.moments.drawn >= 10)
            & (self.moments.share_read >= 0.02)
            & (unread > 0)
        )
        steps = (np.arange(MOMENTS_PER_RUN) + 0.5) / MOMENTS_PER_RUN
        chosen = usable[(steps * len(usable)).astype(int)]
        hits = np.flatnonzero(self.trace.ledger.outcomes)
        depths = [logit((hits[hits > at] - at - 0.5) / unread[at]) for at in chosen]
        return {name: values[chosen] for name, values in signals.items()} | {
            "unread": unread[chosen],
            "remaining": self.remaining[chosen],
            "log_lift": np.array([-depth.mean() if len(depth) else 0 for depth in depths]),
        }


def regress(runs: Sequence[Run], inputs: Sequence[str]) -> Fit:
    """A fit that has no stop threshold yet."""
    table = {name: np.concatenate([run.sample[name] for run in runs]) for name in runs[0].sample}
    counts, weights = table["remaining"], np.ones(len(table["remaining"]))
    rate, shape = negative_binomial(
        design(table, inputs), design(table, SHAPE_INPUTS), table["unread"], counts, weights
    )
    lift = least_squares(design(table, LIFT_INPUTS), table["log_lift"], weights * counts / (counts + 5))
    return Fit(_named(inputs, rate), _named(SHAPE_INPUTS, shape), _named(LIFT_INPUTS, lift), stop_below=0)


def _named(names: Sequence[str], values: np.ndarray) -> dict[str, float]:
    return dict(zip(names, values.round(4).tolist(), strict=True))
