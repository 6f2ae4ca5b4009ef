"""An exact lower bound on recall from a uniform sample of the unread. It assumes nothing of the ranker."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from scipy.special import pdtr

from models_ml.recall.ledger import fewest_to_miss
from models_ml.recall.tails import at_most


@dataclass(frozen=True)
class AuditPlan:
    size: int
    allowed: int  # included citations that the sample may hold and still pass
    chance_to_pass: float | None


@dataclass(frozen=True)
class AuditBound:
    missed_at_most: int
    recall_at_least: float


def error_share(number: int) -> float:
    """The error that a review's audit may spend, counting from 1. All of them together stay under 0.05."""
    if number < 1:
        raise ValueError("Audits are numbered from 1.")
    return 0.05 * 0.5**number


def plan_audit(found: int, pool: int, target: float, alpha: float, remaining: float | None) -> AuditPlan:
    """How many of the `pool` unread to sample in order to show the target.

    Without a forecast of the included `remaining`, this is the smallest sample that can pass. With one, it
    is the sample with the least expected reading, if a failed audit means reading the rest.
    """
    too_many = int(fewest_to_miss(found, target))
    if too_many > pool:
        return AuditPlan(size=0, allowed=0, chance_to_pass=1.0)

    def plan(allowed: int) -> AuditPlan:
        size = bisect_left(
            range(pool), True, key=lambda size: at_most(allowed, pool, too_many + allowed, size)[0] <= alpha
        )
        if size == pool:
            return AuditPlan(size, allowed=pool, chance_to_pass=1.0)
        chance = None if remaining is None else float(pdtr(allowed, remaining * size / pool))
        return AuditPlan(size, allowed, chance)

    if remaining is None:
        return plan(0)
    most = min(pool - too_many, int(2 * remaining) + 2)
    choices = np.unique(np.geomspace(1, most + 1, 24).round().astype(int) - 1).tolist()
    return max(map(plan, choices), key=lambda option: (option.chance_to_pass or 0) * (pool - option.size))


def audit_bound(
    found_before: int, pool: int, size: int, included: int, open_count: int, alpha: float
) -> AuditBound:
    """The bound after screening `size` of a frozen `pool`. Open citations count as included and as missed."""
    hits = included + open_count
    if not (min(found_before, included, open_count) >= 0 and hits <= size <= pool):
        raise ValueError("An audit needs 0 <= included + open <= sample size <= pool.")
    ruled_out = bisect_left(
        range(pool - size + hits + 1),
        True,
        hits,
        key=lambda held: at_most(hits, pool, held, size)[0] <= alpha,
    )
    missed = ruled_out - 1 - included
    found = found_before + included
    return AuditBound(missed, found / (found + missed) if missed else 1.0)
