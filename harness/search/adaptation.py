"""The evolution strategy with covariance matrix adaptation, in the unit cube (Hansen, 2016).

It compares values and never subtracts them, so kinks, steps and undefined regions do not stop it.
It needs some hundreds of evaluations for each coordinate, and finds one local minimum.
"""

import math
from collections.abc import Callable

import numpy as np

SMALLEST_STEP = 1e-10


def adapt(
    objective: Callable[[np.ndarray], float],
    mean: np.ndarray,
    step: float,
    rng: np.random.Generator,
) -> None:
    """Until the steps vanish or the objective raises."""
    n = mean.size
    brood = 4 + int(3 * math.log(n))
    weights = np.log((brood + 1) / 2) - np.log(np.arange(1, brood // 2 + 1))
    weights /= weights.sum()
    mass = 1 / (weights @ weights)
    # The rates at which the two paths, and the covariance, forget.
    step_rate, path_rate = (mass + 2) / (n + mass + 5), 4 / (n + 4)
    by_path, by_brood = 2 / ((n + 1.3) ** 2 + mass), 2 * (mass - 1) / ((n + 2) ** 2 + mass)
    step_path, path, covariance = np.zeros(n), np.zeros(n), np.eye(n)
    while True:
        variances, axes = np.linalg.eigh(covariance)
        lengths = np.sqrt(variances.clip(variances[-1] * 1e-14))
        if not SMALLEST_STEP < step * lengths[-1] < 10:
            return
        noise = rng.normal(size=(brood, n)) @ axes.T
        moves = noise @ (axes * lengths) @ axes.T
        # Beyond a face the cube is mirrored, so that a minimum on it is a kink like any other.
        values = [objective(1 - abs((mean + step * move) % 2 - 1)) for move in moves]
        best = np.argsort(values, kind="stable")[: len(weights)]
        mean = mean + step * weights @ moves[best]
        step_path = _blended(step_path, mass**0.5 * weights @ noise[best], step_rate)
        path = _blended(path, mass**0.5 * weights @ moves[best], path_rate)
        covariance *= 1 - by_path - by_brood
        covariance += (
            by_path * np.outer(path, path) + by_brood * (moves[best].T * weights) @ moves[best]
        )
        step *= math.exp(min(1, step_rate / (1 + step_rate) * (step_path @ step_path / n - 1) / 2))


def _blended(path: np.ndarray, move: np.ndarray, rate: float) -> np.ndarray:
    """If the moves are random, the path stays standard normal."""
    return (1 - rate) * path + math.sqrt(rate * (2 - rate)) * move
