"""How many included citations are unread, and how deep they lie: a regression on the signals."""

import json
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import betainc, nbdtrik

from models_ml.recall.signals import Moments

PARAMETER_FILE = Path(__file__).with_name("forecast.json")


@dataclass(frozen=True, eq=False)
class Remaining:
    """Negative binomial counts, cut off at the number of unread."""

    mean: np.ndarray
    shape: np.ndarray
    unread: np.ndarray
    lift: np.ndarray  # the odds of meeting one by any depth, as a multiple of those in random order

    def quantile(self, level: float) -> np.ndarray:
        count = nbdtrik(level, self.shape, self.shape / (self.shape + self.mean))
        return np.clip(np.ceil(count - 1e-9), 0, self.unread).astype(np.int64)

    def at_least(self, count: np.ndarray) -> np.ndarray:
        return np.where(
            count > self.unread, 0, betainc(count, self.shape, self.mean / (self.shape + self.mean))
        )

    def share_met(self, depth: np.ndarray) -> np.ndarray:
        """The share of them that reading this share of the unread will meet."""
        return self.lift * depth / (1 + (self.lift - 1) * depth)

    def depth_to_meet(self, share: np.ndarray) -> np.ndarray:
        return share / (self.lift - (self.lift - 1) * share)


@dataclass(frozen=True)
class Fit:
    """Weights of the signals in three logarithms. `rate` is the share of included among the unread."""

    rate: Mapping[str, float]
    shape: Mapping[str, float]
    lift: Mapping[str, float]

    def predict(self, moments: Moments) -> Remaining:
        """NaN wherever a signal that it needs is missing."""
        rate, shape, lift = (
            np.exp(sum(weight * moments.signals.get(name, np.nan) for name, weight in weights.items()))
            for weights in (self.rate, self.shape, self.lift)
        )
        # A random sample measures the rate directly, so it updates the gamma distribution behind the counts.
        rate = (shape + moments.sampled_hits) / (shape / np.minimum(rate, 1) + moments.sampled)
        mean, shape = rate * moments.unread + 1e-9, shape + moments.sampled_hits
        return Remaining(mean, shape, moments.unread, np.maximum(lift, 1))


@dataclass(frozen=True)
class Parameters:
    with_scores: Fit
    without_scores: Fit

    def predict(self, moments: Moments) -> Remaining:
        best, fallback = self.with_scores.predict(moments), self.without_scores.predict(moments)
        pairs = zip(astuple(fallback), astuple(best), strict=True)
        return Remaining(*(np.where(np.isnan(best.mean), *pair) for pair in pairs))


@cache
def fitted_parameters() -> Parameters:
    """As written by `python -m benchmarks.recall.fit`."""
    saved = json.loads(PARAMETER_FILE.read_text(encoding="utf-8"))
    return Parameters(**{name: Fit(**fit) for name, fit in saved.items()})
