"""Tail probabilities and exact intervals for counts."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, gammaln

# Every two-sided interval in the product is a 90% one.
TAIL = 0.05


def at_most(hits: ArrayLike, population: ArrayLike, marked: ArrayLike, drawn: ArrayLike) -> np.ndarray:
    """The hypergeometric distribution function, for one-dimensional arrays.

    scipy's own factorises into primes, which is too slow to run on every suffix after every decision.
    """
    hits, population, marked, drawn = np.broadcast_arrays(
        *(np.atleast_1d(value).astype(float) for value in (hits, population, marked, drawn))
    )
    # Terms shrink fast away from the mean, so always sum the tail that lies on the far side of it.
    flip = hits * population > marked * drawn
    hits = np.where(flip, drawn - hits - 1, hits)
    marked = np.where(flip, population - marked, marked)
    tail = np.zeros(hits.shape)
    possible = (hits >= np.maximum(0, drawn + marked - population)) & (marked >= 0) & (marked <= population)
    if possible.any():
        tail[possible] = _lower_tail(hits[possible], population[possible], marked[possible], drawn[possible])
    return np.where(flip, 1 - tail, tail)


def _lower_tail(
    hits: np.ndarray, population: np.ndarray, marked: np.ndarray, drawn: np.ndarray
) -> np.ndarray:
    last_term = np.exp(
        _log_choose(marked, hits)
        + _log_choose(population - marked, drawn - hits)
        - _log_choose(population, drawn)
    )
    variance_bound = np.minimum.reduce([hits, marked - hits, drawn - hits]).max() + 1
    steps = hits[:, None] - np.arange(int(7 * np.sqrt(variance_bound)) + 10)
    ratios = np.maximum(steps, 0) * np.maximum((population - marked - drawn)[:, None] + steps, 0)
    ratios /= (marked[:, None] - steps + 1) * (drawn[:, None] - steps + 1)
    return np.minimum(1, last_term * (1 + np.cumprod(ratios, axis=1).sum(axis=1)))


def _log_choose(n: np.ndarray, k: np.ndarray) -> np.ndarray:
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)


def share_interval(hits: float, trials: float) -> tuple[float, float]:
    """The Clopper-Pearson interval."""
    low = betaincinv(hits, trials - hits + 1, TAIL) if hits > 0 else 0
    high = betaincinv(hits + 1, trials - hits, 1 - TAIL) if hits < trials else 1
    return float(low), float(high)
