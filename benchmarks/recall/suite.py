"""The simulated screenings on which the forecast is fitted and checked."""

from dataclasses import dataclass

from benchmarks.recall.derived import HUGE
from benchmarks.recall.traces import Scenario
from benchmarks.reviews import review_names
from models_ml.probes import DEFAULT_PROBE_SHARE

MAIN = "Real reviews"
PROBE_SHARES = (0.0, DEFAULT_PROBE_SHARE, 0.15)
RUNS = range(3)


@dataclass(frozen=True)
class Group:
    weight: float  # in the fit, for all its runs together; a group at 0 is only checked
    scenarios: list[Scenario]


def groups() -> dict[str, Group]:
    names = review_names()
    return {
        MAIN: Group(3, [Scenario(name, run=run) for name in names for run in RUNS]),
        "Words only": Group(2, [Scenario(name, run=run, ranker="words") for name in names for run in RUNS]),
        "A retrain after every decision": Group(0, [Scenario(name, schedule="every") for name in names[:8]]),
        "Rare": Group(1, [Scenario(name, "rare", run) for name in names for run in RUNS[:2]]),
        "Large": Group(0.3, [Scenario(name, "large", schedule="coarse") for name in names[1::3]]),
        "Very large, words only": Group(
            0.1, [Scenario(name, "huge", ranker="words", schedule="coarse") for name in HUGE]
        ),
        "Small, no priors": Group(0.3, [Scenario(name, "small", run) for name in names for run in RUNS[:2]]),
        "Careless reviewers": Group(0.5, [Scenario(name, "careless", 1) for name in names]),
        "After a late import": Group(0.5, [Scenario(name, "grown", 2) for name in names]),
    } | {
        f"Probes at {share:.0%}": Group(0.5, [Scenario(name, probe_share=share) for name in names])
        for share in PROBE_SHARES
        if share != DEFAULT_PROBE_SHARE
    }
