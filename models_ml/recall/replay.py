"""A whole simulated screening, with the recall statements as they stood after each record."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from models_ml.recall.evidence import evidence_from
from models_ml.recall.ledger import Draw, Ledger
from models_ml.recall.signals import Retrain

if TYPE_CHECKING:
    from models_ml.simulation import Round


@dataclass(frozen=True, eq=False)
class Replay:
    rows: np.ndarray  # in the order read
    ledger: Ledger
    retrains: Sequence[Retrain]


def draws_of(step: "Round") -> list[Draw]:
    from_top = Draw.RANDOM if step.ranking.basis == "random" else Draw.POOL
    return [Draw.PROBE if pick.route == "probe" else from_top for pick in step.picks]


def replay(rounds: Iterable["Round"], priors: Sequence[int], included: np.ndarray) -> Replay:
    """Run the rounds to their end. `priors` are distinct rows, and `included` holds every row's label."""
    rows, draws, retrains = list(priors), [Draw.OUTSIDE] * len(priors), []
    unread = np.ones(len(included), dtype=bool)
    for step in rounds:
        unread[step.labels.rows] = False
        if evidence := evidence_from(step.ranking, step.labels, unread):
            retrains.append((len(rows), evidence.signals()))
        rows += [pick.row for pick in step.picks]
        draws += draws_of(step)
    ledger = Ledger(included[rows].astype(np.int8), np.array(draws, dtype=np.int8), len(included))
    return Replay(np.array(rows), ledger, retrains)
