"""Fit the forecast and write its parameter file: `python -m benchmarks.recall.fit`."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from itertools import chain

import numpy as np

from benchmarks.recall.regression import design, least_squares, negative_binomial
from benchmarks.recall.runs import Run
from benchmarks.recall.suite import run_groups
from models_ml.recall.remaining import PARAMETER_FILE, Fit, Parameters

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
    return Parameters(regress(runs, HISTORY + SCORES), regress(runs, HISTORY))


def fit_without(review: str, runs: Sequence[Run]) -> Parameters:
    """A fit that sees no run that holds any of this review's records."""
    return fit([run for run in runs if review not in run.trace.sources])


def regress(runs: Sequence[Run], inputs: Sequence[str]) -> Fit:
    samples = [run.sample for run in runs if run.weight]
    table = {name: np.concatenate([sample[name] for sample in samples]) for name in samples[0]}
    counts, weights = table["remaining"], table["weight"]
    rate, shape = negative_binomial(
        design(table, inputs), design(table, SHAPE_INPUTS), table["unread"], counts, weights
    )
    lift = least_squares(design(table, LIFT_INPUTS), table["log_lift"], weights * counts / (counts + 5))
    return Fit(_named(inputs, rate), _named(SHAPE_INPUTS, shape), _named(LIFT_INPUTS, lift))


def _named(names: Sequence[str], values: np.ndarray) -> dict[str, float]:
    return dict(zip(names, values.round(4).tolist(), strict=True))


if __name__ == "__main__":
    text = json.dumps(asdict(fit(list(chain(*run_groups().values())))), indent=2)
    PARAMETER_FILE.write_text(text + "\n", encoding="utf-8")
    print(text)
