"""With 5% of the included wrongly excluded, how many does a second look bring back in its first 50?

python -m benchmarks.second_look [--ranker NAME]
"""

import argparse

import numpy as np

from benchmarks.reviews import SIMULATED_RANKERS, Review, load_review, review_names
from models_ml.catalog import DEFAULT_RANKER
from models_ml.insights import doubtful_exclusions
from models_ml.learning import Labels, Ranker, learn
from models_ml.rankers import make_ranker

FLIPPED_SHARE = 0.05
LISTED = 50
REPEATS = 3


def _measure(review: Review, ranker: Ranker) -> np.ndarray:
    """The labels flipped, those listed, and those that a random list would hold, summed over the repeats."""
    corpus, counts = review.corpus(ranker.uses_vectors), np.zeros(3)
    included = np.flatnonzero(review.included)
    for seed in range(REPEATS):
        count = max(1, round(FLIPPED_SHARE * len(included)))
        flipped = np.random.default_rng(seed).choice(included, count, replace=False)
        rows = np.arange(len(corpus))
        labels = Labels(rows, review.included & ~np.isin(rows, flipped))
        doubted = doubtful_exclusions(learn(corpus, labels, ranker), labels)
        counts += count, np.isin(flipped, doubted[:LISTED]).sum(), count * LISTED / len(doubted)
    return counts


def _line(name: str, counts: np.ndarray) -> str:
    flipped, listed, by_chance = counts
    return f"{name:30} {flipped:7.0f} {listed:7.0f} {listed / flipped:7.0%} {by_chance / flipped:9.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ranker", choices=SIMULATED_RANKERS, default=DEFAULT_RANKER)
    ranker = make_ranker(parser.parse_args().ranker)
    print(f"{'review':30} {'flipped':>7} {'listed':>7} {'share':>7} {'by chance':>9}")
    total = np.zeros(3)
    for name in review_names():
        counts = _measure(load_review(name), ranker)
        total += counts
        print(_line(name, counts), flush=True)
    print(_line("all", total))


if __name__ == "__main__":
    main()
