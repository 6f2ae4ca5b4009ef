"""Screening through the cycle, with an oracle in the reviewer's place."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from models_ml.assessed_corpus import assessments_of
from models_ml.assessments import Assessments
from models_ml.corpus import Corpus
from models_ml.cycle import Cycle
from models_ml.learning import Labels, Question, Ranker, Scored, learn
from models_ml.probes import Pick
from models_ml.recall.ledger import Outcome, Selection
from models_ml.recall.readings import NOBODY, Readings
from models_ml.screened import Screened, Settings, StoppedPool

PICKS_BEHIND = 10
SELECTIONS = {"ranked": Selection.POOL, "probe": Selection.PROBE, "random": Selection.RANDOM}


class SimulatedReview:
    """What the database is to a live review: it keeps the votes, and hands them to the cycle."""

    def __init__(
        self, has_abstract: np.ndarray, separate_lists: bool = False, assessments: Assessments | None = None
    ) -> None:
        self._assessments = assessments
        self.has_abstract, self._separate_lists = has_abstract, separate_lists
        self.pool = np.ones(len(has_abstract), dtype=bool)
        self.read = 0
        self._readings = Readings.blank(len(has_abstract))
        self._places = np.full(len(has_abstract), -1)  # by row
        self._pool_version = 0
        self._stopped_pools: list[StoppedPool] = []

    @classmethod
    def of(cls, corpus: Corpus, assessments: np.ndarray | None = None) -> "SimulatedReview":
        outside = None if assessments is None else assessments_of(corpus, assessments)
        return cls(corpus.per_row(lambda shard: shard.words.has_abstract), assessments=outside)

    def vote(
        self,
        row: int,
        includes: bool,
        selection: Selection = Selection.OUTSIDE,
        reader: int = NOBODY,
        *,
        twice: bool = False,
        awaits: bool = False,
    ) -> None:
        read, place = self._readings, self.read
        self._places[row], self.read = place, place + 1
        read.rows[place], read.selections[place], read.always_twice[place] = row, selection, twice
        read.first_readers[place], read.first_includes[place] = reader, includes
        read.outcomes[place] = Outcome.AWAITING if awaits else includes
        if selection != Selection.OUTSIDE:
            read.pool_versions[place] = self._pool_version
            read.from_separate_list[place] = self._separate_lists

    def vote_again(self, row: int, includes: bool, reader: int) -> None:
        read, place = self._readings, self._places[row]
        read.second_readers[place], read.second_includes[place] = reader, includes
        read.outcomes[place] = includes if includes == read.first_includes[place] else Outcome.OPEN

    def settle(self, row: int, includes: bool) -> None:
        self._readings.outcomes[self._places[row]] = includes

    def outcome(self, row: int) -> int:
        return self._readings.outcomes[self._places[row]]

    def grow(self, after_a_stop: bool) -> None:
        """The rows that were kept out of the pool join it."""
        if after_a_stop:
            self._stopped_pools.append(StoppedPool(self.pool, self._pool_version))
        self.pool, self._pool_version = np.ones_like(self.pool), self._pool_version + 1

    def screened(self) -> Screened:
        read = self._readings[np.arange(self.read)]
        awaiting, order = read.outcomes == Outcome.AWAITING, np.argsort(read.rows)
        labels = Labels(read.rows, np.where(awaiting, read.first_includes, read.outcomes))[order]
        return Screened(
            readings=read,
            labels=labels,
            blind_labels=labels[~awaiting[order]],
            pool=self.pool,
            undecided=self.pool & (self._places < 0),
            passed_over=np.zeros_like(self.pool),
            has_abstract=self.has_abstract,
            pool_version=self._pool_version,
            stopped_pools=tuple(self._stopped_pools),
            assessments=self._assessments,
        )


@dataclass(frozen=True, eq=False)
class Batch:
    """One retrain, and what was read before the next."""

    cycle: Cycle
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
    assessments: np.ndarray | None = None,
) -> Iterator[Batch]:
    """The oracle is asked about a row once, when it is read. The priors are read first."""
    review = SimulatedReview.of(corpus, assessments)
    for row in dict.fromkeys(priors):
        review.vote(row, bool(oracle(row)))
    rank = partial(learn, corpus, ranker=ranker, question=question, seed=seed)
    return read_to_the_end(review, oracle, rank, Settings(probe_share=probe_share, seed=seed), batch_size)


def read_to_the_end(
    review: SimulatedReview,
    oracle: Callable[[int], bool],
    rank: Callable[[Labels], Scored],
    settings: Settings,
    batch_size: Callable[[int], int] = growing_batch,
) -> Iterator[Batch]:
    while review.read < review.pool.sum():
        cycle = Cycle(review.screened(), settings, rank)
        picks = next_batch(cycle, batch_size(review.read))
        verdicts = [bool(oracle(pick.row)) for pick in picks]
        for pick, verdict in zip(picks, verdicts, strict=True):
            review.vote(pick.row, verdict, SELECTIONS[pick.route])
        yield Batch(cycle, picks, verdicts)


def next_batch(cycle: Cycle, count: int) -> list[Pick]:
    """Separate lists are read side by side, each to the same share."""
    # A probe takes its worth from the picks behind it, which a live queue has too.
    lists, screened = cycle.picks(count + PICKS_BEHIND), cycle.screened
    if "all" in lists:
        return lists["all"][:count]
    turns = []
    for name, rows in (("abstracts", screened.has_abstract), ("titles", ~screened.has_abstract)):
        size, left = (screened.pool & rows).sum(), (screened.undecided & rows).sum()
        turns += [((place - left) / size, pick) for place, pick in enumerate(lists[name])]
    return [pick for _, pick in sorted(turns, key=lambda turn: turn[0])][:count]
