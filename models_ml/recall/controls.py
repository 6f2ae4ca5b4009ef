"""Recall against depth, read from the ranks of known included papers (McNamee et al. 2017)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr

from models_ml.recall.tails import TAIL, share_interval

TARGETS = (0.8, 0.9, 0.95)
MAX_POINTS = 200


@dataclass(frozen=True)
class DepthCurve:
    points: list[tuple[int, float, float | None, float | None]]  # depth, recall, low, high
    depths: dict[float, tuple[int, int | None, int | None]]  # target: depth, low, high


def depth_curve(control_scores: ArrayLike, pool_scores: ArrayLike, random: bool) -> DepthCurve:
    """Depth counts the pool's citations that rank at or above a control; controls are no part of the pool.

    Papers that a team already knew are the easy ones, so only `random` controls get 90% intervals.
    """
    pool = np.sort(pool_scores)
    depths = np.sort(len(pool) - np.searchsorted(pool, control_scores)).tolist()
    count = len(depths)
    if not count:
        return DepthCurve([], {})
    steps = np.unique(np.quantile(depths, np.linspace(0, 1, MAX_POINTS), method="nearest")).tolist()
    reached = np.searchsorted(depths, steps, side="right").tolist()
    points = [
        (depth, hits / count, *(share_interval(hits, count) if random else (None, None)))
        for depth, hits in zip(steps, reached, strict=True)
    ]
    return DepthCurve(points, {target: _depth_for(target, depths, len(pool), random) for target in TARGETS})


def _depth_for(
    target: float, depths: list[int], pool: int, random: bool
) -> tuple[int, int | None, int | None]:
    estimate = depths[math.ceil(round(target * len(depths), 9)) - 1]
    if not random:
        return estimate, None, None
    # The number of controls above the true depth is binomial. Too few controls bound it by the whole pool.
    above = bdtr(np.arange(len(depths) + 1), len(depths), target)
    low, high = np.searchsorted(above, [TAIL, 1 - TAIL])
    bounds = [0, *depths, pool]
    return estimate, bounds[low], bounds[high + 1]
