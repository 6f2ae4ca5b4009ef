"""Measures of a reading order, given as the verdicts in the order read. It must hold both kinds."""

import numpy as np


def loss(included: np.ndarray) -> float:
    """1 - ROC AUC: the share of (included, excluded) pairs in which the excluded came first."""
    included = np.asarray(included, dtype=bool)
    return float(np.cumsum(~included)[included].mean() / (~included).sum())


def read_to_reach(included: np.ndarray, recall: float) -> int:
    """How many records are read by the time that this share of the included is found."""
    positions = np.flatnonzero(included) + 1
    needed = int(np.ceil(round(recall * len(positions), 9)))  # 0.55 * 100 is a hair above 55
    return int(positions[needed - 1])


def wss95(included: np.ndarray) -> float:
    """Work saved over random sampling at 95% recall."""
    return 0.95 - read_to_reach(included, 0.95) / len(included)
