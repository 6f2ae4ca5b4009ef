"""Fit the forecast and write its parameter file: `python -m benchmarks.recall.fit`."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import chain

import numpy as np

from benchmarks.recall.regression import design, least_squares, negative_binomial
from benchmarks.recall.runs import Run
from benchmarks.recall.suite import run_groups
from models_ml.recall.remaining import PARAMETER_FILE, Fit, Parameters

# The share of the fit's own runs that may miss the target. Unseen reviews need room below the promised 5%.
MISSES_ALLOWED = 0.03

HISTORY = (
    "constant",
    "size",
    "share_read",
    "share_unread",
    "hits",
    "found_otherwise",
    "recent_rate",
    "probe_surprise",
)
SCORES = ("overlap", "separation")
SHAPE_INPUTS = ("constant", "share_read", "hits", "found_otherwise", "recent_rate")
LIFT_INPUTS = ("constant", "share_read", "share_unread", "hits", "recent_rate")


def fit(runs: Sequence[Run]) -> Parameters:
    return Parameters(
        *(with_threshold(regress(runs, inputs), runs) for inputs in (HISTORY + SCORES, HISTORY))
    )


def fit_without(review: str, runs: Sequence[Run]) -> Parameters:
    """Neither the weights nor the stop threshold see a run that holds any of this review's records."""
    return fit([run for run in runs if review not in run.trace.sources])


def regress(runs: Sequence[Run], inputs: Sequence[str]) -> Fit:
    """A fit that has no stop threshold yet."""
    samples = [run.sample for run in runs if run.weight]
    table = {name: np.concatenate([sample[name] for sample in samples]) for name in samples[0]}
    counts, weights = table["remaining"], table["weight"]
    rate, shape = negative_binomial(
        design(table, inputs), design(table, SHAPE_INPUTS), table["unread"], counts, weights
    )
    lift = least_squares(design(table, LIFT_INPUTS), table["log_lift"], weights * counts / (counts + 5))
    return Fit(_named(inputs, rate), _named(SHAPE_INPUTS, shape), _named(LIFT_INPUTS, lift), stop_below=0)


def with_threshold(fitted: Fit, runs: Sequence[Run]) -> Fit:
    risks = [run.least_risk_while_short(Parameters(fitted, fitted)) for run in runs if run.sets_threshold]
    return replace(fitted, stop_below=round(float(np.quantile(risks, MISSES_ALLOWED)), 4))


def _named(names: Sequence[str], values: np.ndarray) -> dict[str, float]:
    return dict(zip(names, values.round(4).tolist(), strict=True))


if __name__ == "__main__":
    text = json.dumps(asdict(fit(list(chain(*run_groups().values())))), indent=2)
    PARAMETER_FILE.write_text(text + "\n", encoding="utf-8")
    print(text)
