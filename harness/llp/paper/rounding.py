"""Hyperplane rounding: from a factor A of the SDP's solution R = A'A to a halfspace."""

import math

import numpy as np

from harness.llp.bags import Bags
from harness.llp.errors import NoCertificateError
from harness.llp.halfspace import Halfspace

FAILURE_PROBABILITY = 1e-12


def random_halfspace(factor: np.ndarray, rng: np.random.Generator) -> Halfspace:
    """h(x) = pos<Ax, g>, for lifted x and a standard Gaussian vector g."""
    return Halfspace.from_lifted(rng.standard_normal(len(factor)) @ factor)


def round_once(bags: Bags, factor: np.ndarray, rng: np.random.Generator) -> Halfspace:
    """The paper's rounding: the better of a random halfspace and its opposite."""
    halfspace = random_halfspace(factor, rng)
    scores = halfspace.scores(bags.points)
    return halfspace if bags.count(scores) >= bags.count(-scores) else -halfspace


def separation_probabilities(bags: Bags, factor: np.ndarray) -> np.ndarray:
    """θ/π for each bag {x, y}, where θ is the angle between Ax and Ay."""
    bags.require_pairs()
    images = bags.lifted @ factor.T
    images /= np.linalg.norm(images, axis=1, keepdims=True)
    u, v = images[bags.first], images[bags.last]
    # Unlike arccos <u, v>, this is accurate near 0 and π.
    return 2 * np.arctan2(np.linalg.norm(u - v, axis=1), np.linalg.norm(u + v, axis=1)) / np.pi


def draw_limit(n_bags: int, failure_probability: float = FAILURE_PROBABILITY) -> int:
    """⌈4m ln(1/η)⌉: enough draws, since each reaches ⌈τ⌉ with probability at least 1/(4m)."""
    return math.ceil(-4 * n_bags * math.log(failure_probability))


def round_until_bound(bags: Bags, factor: np.ndarray, rng: np.random.Generator) -> Halfspace:
    """Redraw until ⌈τ⌉ bags are satisfied. Raises rather than return fewer."""
    bags.require_pairs()
    needed, draws = math.ceil(bags.rounding_bound), draw_limit(len(bags))
    for _ in range(draws):
        halfspace = round_once(bags, factor, rng)
        if bags.satisfied(halfspace) >= needed:
            return halfspace
    raise NoCertificateError(
        f"None of {draws} roundings satisfied {needed} bags: the factor does not solve the SDP."
    )
