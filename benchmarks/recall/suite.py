"""The simulated screenings on which the forecast is fitted and checked."""

from functools import partial

from tqdm import tqdm

from benchmarks.recall.derived import HUGE, real_review
from benchmarks.recall.runs import Run
from benchmarks.recall.traces import Scenario, trace
from benchmarks.reviews import review_names
from models_ml.recall.forecast import CHECKED_PROBE_SHARE

MAIN = "Default settings"
WORDS = "Words only"
OTHER_PROBE_SHARES = {f"Probes at {share:.0%}": share for share in (0.0, CHECKED_PROBE_SHARE)}


def scenario_groups() -> dict[str, tuple[float, list[Scenario]]]:
    """Each group's weight in the fit, for all its runs together. A group at 0 is only checked."""
    names, words = review_names(), partial(Scenario, ranker="words")
    return {
        MAIN: (3, [Scenario(name, run=run) for run in range(3) for name in names]),
        "Rare": (1, [Scenario(name, "rare") for name in names]),
        "Large": (0.4, [Scenario(name, "large", schedule="coarse") for name in names[1::3]]),
        "A retrain after every decision": (0, [Scenario(name, schedule="every") for name in names[:8]]),
        WORDS: (2, [words(name, run=run) for run in range(3) for name in names]),
        "Words, small, no priors": (0.3, [words(name, "small", run) for run in range(2) for name in names]),
        "Words, careless reviewers": (0.5, [words(name, "careless", 1) for name in names]),
        "Words, after a late import": (0.5, [words(name, "grown", 2) for name in names]),
        "Words, with a pilot and an audit": (0, [words(name, "audited", 1) for name in names]),
        "Words, from the question": (
            0,
            [words(name, "asked") for name in names if real_review(name).question],
        ),
        "Words, very large": (0.1, [words(name, "huge", schedule="coarse") for name in HUGE]),
    } | {
        group: (0.5, [words(name, probe_share=share) for name in names])
        for group, share in OTHER_PROBE_SHARES.items()
    }


def run_groups() -> dict[str, list[Run]]:
    groups = {
        group: [
            Run(trace(scenario), weight / len(scenarios))
            for scenario in tqdm(scenarios, desc=group, disable=None, leave=False)
        ]
        for group, (weight, scenarios) in scenario_groups().items()
    }
    resumed = [Run(run.trace.resumed(), 1 / len(groups[MAIN])) for run in groups[MAIN]]
    return groups | {"Resumed from imported decisions": resumed}
