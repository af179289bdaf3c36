"""A dictatorship test and a reduction from Label Cover: our reconstruction, not the paper's own.

The test T(k, M) has a block of k coordinates for each of M labels. In each block, independently,
a fair coin picks one of the bag's two points. That point gets a unit vector or all ones, each
with probability 1/(k + 1), and the other gets zeros. Every bag is declared split.
"""

from dataclasses import dataclass

import numpy as np

from harness.llp.bags import Bags
from harness.llp.halfspace import Halfspace

MAX_ENUMERATED = 10**6


def block_outcomes(k: int) -> np.ndarray:
    """The equally likely values of one block, indexed by outcome, point and position."""
    patterns = np.vstack([np.eye(k, dtype=int), np.ones(k, dtype=int)])
    owned = np.stack([patterns, 0 * patterns], axis=1)
    return np.concatenate([owned, owned[:, ::-1]])


def split_bags(points: np.ndarray) -> Bags:
    m = len(points) // 2
    return Bags(points.astype(float), np.full(m, 2), np.full(m, 1))


def _from_blocks(blocks: np.ndarray) -> Bags:
    """Blocks are indexed by bag, label, point and position."""
    return split_bags(blocks.transpose(0, 2, 1, 3).reshape(2 * len(blocks), -1))


def dictatorship_bags(k: int, n_labels: int) -> Bags:
    """All (2k + 2)^M bags of T(k, M). Label i and position v have coordinate ik + v."""
    outcomes = block_outcomes(k)
    if (m := len(outcomes) ** n_labels) > MAX_ENUMERATED:
        raise ValueError(f"T({k}, {n_labels}) has {m} bags: use sampled_dictatorship_bags.")
    return _from_blocks(outcomes[np.indices([len(outcomes)] * n_labels).reshape(n_labels, m).T])


def sampled_dictatorship_bags(k: int, n_labels: int, n_bags: int, rng: np.random.Generator) -> Bags:
    """Independent bags of T(k, M)."""
    return _from_blocks(rng.choice(block_outcomes(k).astype(np.int8), (n_bags, n_labels)))


def monotone_or(coordinates: np.ndarray, dimension: int) -> Halfspace:
    return Halfspace(np.isin(np.arange(dimension), coordinates).astype(float), -0.5)


@dataclass(frozen=True, eq=False)
class LabelCover:
    """Constraint c joins the k vertices `scopes[c]`, and holds if their projections agree.

    Its v-th vertex, when labelled a, projects to `projections[c, v, a]`.
    """

    n_vertices: int
    n_projected: int
    scopes: np.ndarray
    projections: np.ndarray


def planted_label_cover(
    n_vertices: int, n_constraints: int, k: int, n_labels: int, rng: np.random.Generator
) -> tuple[LabelCover, np.ndarray]:
    """Random two-to-one projections, and a labelling under which all constraints hold."""
    n_projected = (n_labels + 1) // 2
    labelling = rng.integers(n_labels, size=n_vertices)
    scopes = np.array([rng.choice(n_vertices, k, replace=False) for _ in range(n_constraints)])
    maps = rng.permuted(np.tile(np.arange(n_labels) // 2, (n_constraints, k, 1)), axis=2)
    planted = np.take_along_axis(maps, labelling[scopes][..., None], axis=2)
    agreed = rng.integers(n_projected, size=(n_constraints, 1, 1))
    projections = (maps - planted + agreed) % n_projected
    return LabelCover(n_vertices, n_projected, scopes, projections), labelling


def reduce_label_cover(cover: LabelCover) -> Bags:
    """One copy of the test for each constraint. Vertex u and label a have coordinate u·labels + a.

    The coordinate of a constraint's v-th vertex with label a copies the test's coordinate for
    the projection of a and position v. The coordinates of the other vertices are zero.
    """
    n_constraints, k, n_labels = cover.projections.shape
    test = dictatorship_bags(k, cover.n_projected).points
    points = np.zeros((n_constraints, len(test), cover.n_vertices, n_labels))
    for copy, scope, projections in zip(points, cover.scopes, cover.projections, strict=True):
        copy[:, scope] = test[:, projections * k + np.arange(k)[:, None]]
    return split_bags(points.reshape(-1, cover.n_vertices * n_labels))
