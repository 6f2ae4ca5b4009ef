"""The forecast's regression, by weighted maximum likelihood."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import digamma

RIDGE = 1e-3
MAX_STEPS = 200


def design(signals: Mapping[str, np.ndarray], names: Sequence[str]) -> np.ndarray:
    """The first name is the constant."""
    return np.column_stack([signals[name] for name in names])


def least_squares(inputs: np.ndarray, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    weights = weights / weights.sum()
    return _step(inputs, weights * values, weights, np.zeros(inputs.shape[1]))


def negative_binomial(
    rate_inputs: np.ndarray,
    shape_inputs: np.ndarray,
    exposure: np.ndarray,
    counts: np.ndarray,
    weights: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Coefficients for the logarithms of mean / exposure and of the shape, by Fisher scoring."""
    weights = weights / weights.sum()
    rate = least_squares(rate_inputs, np.log((counts + 0.5) / exposure), weights * (counts + 0.5))
    shape = np.zeros(shape_inputs.shape[1])
    for _ in range(MAX_STEPS):
        mean, k = exposure * np.exp(rate_inputs @ rate), np.exp(shape_inputs @ shape)
        p = k / (k + mean)
        by_shape = k * (digamma(counts + k) - digamma(k) + np.log(p) + (mean - counts) / (k + mean))
        rate_step = _step(rate_inputs, weights * p * (counts - mean), weights * p * mean, rate)
        shape_step = _step(shape_inputs, weights * by_shape, weights * by_shape**2, shape)
        longest = max(np.abs(rate_step).max(), np.abs(shape_step).max())
        rate, shape = rate + rate_step / max(1, longest), shape + 0.7 * shape_step / max(1, longest)
        if longest < 3e-3:
            return rate, shape
    raise ArithmeticError("The regression did not converge.")


def _step(inputs: np.ndarray, slope: np.ndarray, curvature: np.ndarray, current: np.ndarray) -> np.ndarray:
    penalty = RIDGE * (np.arange(len(current)) > 0)
    return np.linalg.solve(
        (inputs.T * curvature) @ inputs + np.diag(penalty), inputs.T @ slope - penalty * current
    )
