"""Bags that a known halfspace satisfies, for claims, tests and benchmarks."""

from collections.abc import Callable

import numpy as np

from harness.llp.bags import Bags
from harness.llp.halfspace import Halfspace

Sample = tuple[np.ndarray, Halfspace]
OFFSET = 0.3


def _unit_halfspace(d: int, rng: np.random.Generator) -> Halfspace:
    normal = rng.standard_normal(d)
    return Halfspace(normal / np.linalg.norm(normal), OFFSET)


def _gaussian(n: int, d: int, rng: np.random.Generator) -> Sample:
    return rng.standard_normal((n, d)), _unit_halfspace(d, rng)


def _heavy_tailed(n: int, d: int, rng: np.random.Generator) -> Sample:
    return rng.standard_cauchy((n, d)), _unit_halfspace(d, rng)


def _badly_scaled(n: int, d: int, rng: np.random.Generator) -> Sample:
    points, truth = _gaussian(n, d, rng)
    scale, shift = rng.permutation(np.logspace(-4, 4, d)), rng.uniform(-100, 100, d)
    return (points + shift) * scale, Halfspace(truth.coef / scale, OFFSET - truth.coef @ shift)


def _monotone_or(n: int, d: int, rng: np.random.Generator) -> Sample:
    width = min(d, max(2, d // 10))
    points = rng.random((n, d)) < 1 - 0.5 ** (1 / width)  # the OR holds for half the points
    return points.astype(float), Halfspace(1.0 * (rng.permutation(d) < width), -0.5)


def _lattice(n: int, d: int, rng: np.random.Generator) -> Sample:
    """Small integers: points repeat, some lie on the boundary, and floats are exact."""
    points = rng.integers(-3, 4, (n, d))
    normal = rng.choice([-3.0, -2.0, -1.0, 1.0, 2.0, 3.0], d)
    return points.astype(float), Halfspace(normal, float(rng.integers(-1, 2)))


FAMILIES: dict[str, Callable[[int, int, np.random.Generator], Sample]] = {
    "gaussian": _gaussian,
    "heavy-tailed": _heavy_tailed,
    "badly-scaled": _badly_scaled,
    "monotone-or": _monotone_or,
    "lattice": _lattice,
}


def planted_bags(
    n_bags: int,
    dimension: int,
    rng: np.random.Generator,
    *,
    family: str = "gaussian",
    size: int = 2,
    n_split: int | None = None,
    margin: float | None = None,
) -> tuple[Bags, Halfspace]:
    """Bags of random points from one of `FAMILIES`, and the halfspace that labelled them.

    With `n_split`, exactly so many bags are split evenly and the others are monochromatic.
    With `margin`, every second bag is moved to between one and two margins from the boundary,
    which no linear map can undo.
    """
    if family not in FAMILIES:
        raise ValueError(f"Unknown family {family!r}. Choose from {', '.join(FAMILIES)}.")
    if n_split is not None and not 0 <= n_split <= (n_bags if size > 1 else 0):
        raise ValueError(f"Cannot split {n_split} of {n_bags} bags of size {size}.")
    n = n_bags * size
    points, truth = FAMILIES[family](n if n_split is None else 4 * n + 200, dimension, rng)
    if n_split is not None:
        positives = np.append([size // 2] * n_split, size * rng.integers(2, size=n_bags - n_split))
        wanted = rng.permuted(np.arange(size) < positives[:, None], axis=1).ravel()
        labels = truth.labels(points)
        rows = np.empty(n, dtype=int)
        for label in (0, 1):
            rows[wanted == label] = np.resize(np.flatnonzero(labels == label), sum(wanted == label))
        points = points[rows]
    if margin is not None:
        near = np.arange(n) // size % 2 == 0
        scores, norm = truth.scores(points[near]), np.linalg.norm(truth.coef)
        targets = np.where(scores > 0, 1, -1) * rng.uniform(1, 2, len(scores)) * margin * norm
        points[near] += np.outer(targets - scores, truth.coef / norm**2)
    return Bags.labelled(points, truth.labels(points), np.full(n_bags, size)), truth


def tight_family(n_bags: int, n_split: int, cosine: float = 2.0**-20) -> tuple[Bags, np.ndarray]:
    """Pairs, and a solution of their SDP that hyperplane rounding can barely use.

    The points are the 2m unit vectors, so every labelling is a halfspace. Their images under
    the factor are orthogonal across bags, and have product ±`cosine` inside one.
    """
    split = np.arange(n_bags) < n_split
    bags = Bags(np.eye(2 * n_bags), np.full(n_bags, 2), np.where(split, 1, 2))
    factor = np.eye(2 * n_bags, 2 * n_bags + 1)
    factor[bags.first, bags.last] = np.where(split, -cosine, cosine)
    factor[bags.last, bags.last] = np.sqrt(1 - cosine**2)
    return bags, factor
