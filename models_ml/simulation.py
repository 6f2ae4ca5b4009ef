"""Screen a corpus to its end, with an oracle in the reviewer's place."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from models_ml.corpus import Corpus
from models_ml.learning import Labels, Question, Ranker, Ranking, learn
from models_ml.probes import Pick, plan_queue


@dataclass(frozen=True, eq=False)
class Round:
    """One retrain and what was read before the next."""

    ranking: Ranking
    labels: Labels  # what the ranking was trained on, in the order read
    picks: list[Pick]
    verdicts: list[bool]


def growing_batch(read: int) -> int:
    return max(1, read // 10)


def simulate(
    corpus: Corpus,
    oracle: Callable[[int], bool],
    priors: Sequence[int],
    ranker: Ranker,
    question: Question | None = None,
    probe_share: float = 0.0,
    seed: int = 0,
    batch_size: Callable[[int], int] = growing_batch,
) -> Iterator[Round]:
    """The oracle is asked about a row once, when it is read. The priors are read first."""
    rows = list(dict.fromkeys(priors))
    verdicts = [bool(oracle(row)) for row in rows]
    unread = np.ones(len(corpus), dtype=bool)
    unread[rows] = False
    rng = np.random.default_rng([seed, 1])  # apart from the stream that gives `learn` its random order
    while len(rows) < len(corpus):
        labels = Labels(np.array(rows), np.array(verdicts))
        ranking = learn(corpus, labels, ranker, question, seed)
        count = min(batch_size(len(rows)), len(corpus) - len(rows))
        picks = plan_queue(ranking.scores, unread, count, probe_share, rng)
        picked = [pick.row for pick in picks]
        answers = [bool(oracle(row)) for row in picked]
        yield Round(ranking, labels, picks, answers)
        rows += picked
        verdicts += answers
        unread[picked] = False
