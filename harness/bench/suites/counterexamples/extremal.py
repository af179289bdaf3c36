"""Extremal problems on which the search was tuned."""

import itertools
import math

import networkx as nx
import numpy as np
from scipy.spatial.distance import pdist
from scipy.special import entr, factorial

from harness import arrays, reals
from harness.bench.suites.counterexamples.statement import Sides, sharp
from harness.strategies import (
    boolean_functions,
    frames,
    graphs,
    probability_vectors,
    psd_matrices,
    subsets,
)

# Riesz's interpolation formula for degree 6 needs only values on this grid.
ANGLES = np.outer(np.arange(48) * np.pi / 24, np.arange(1, 7))
FIVE = np.arange(1, 6)
GOLDEN = (1 + math.sqrt(5)) / 2
ICOSAHEDRON = np.array(
    [np.roll([0, a, b * GOLDEN], k) for a in (-1, 1) for b in (-1, 1) for k in range(3)]
) / math.hypot(1, GOLDEN)
ICOSAHEDRON_DISTANCES = pdist(ICOSAHEDRON).sum()
TABLE = np.sin(np.arange(144.0) ** 2).reshape(12, 12)
TABLE_CUT_NORM = abs(np.array(list(itertools.product((-1, 1), repeat=12))) @ TABLE).sum(1).max()
GRAM = TABLE[:3, :3] @ TABLE[:3, :3].T / 3 + 0.2 * np.eye(3)


def _on_sphere(angles: np.ndarray) -> np.ndarray:
    u, v = angles.T
    return np.column_stack([np.cos(u) * np.cos(v), np.sin(u) * np.cos(v), np.sin(v)])


# Analysis


@sharp(1e-4, a=reals(1.5, 9), b=reals(0.1, 40), p=reals(1.2, 5))
def young(a: float, b: float, p: float) -> Sides:
    q = p / (p - 1)
    return a * b, a**p / p + b**q / q


@sharp(5e-3, c=arrays((2, 6), -1, 1), constant=reals(-1, 1))
def bernstein_derivative(c: np.ndarray, constant: float) -> Sides:
    cos, sin, orders = np.cos(ANGLES), np.sin(ANGLES), np.arange(1, 7)
    slope = cos @ (orders * c[1]) - sin @ (orders * c[0])
    return abs(slope).max(), 6 * abs(constant + cos @ c[0] + sin @ c[1]).max()


@sharp(1e-3, corners=arrays((8, 2), -1, 1))
def isoperimetric_octagon(corners: np.ndarray) -> Sides:
    z = corners @ [1, 1j]
    area = (z.conj() @ np.roll(z, 1)).imag / 2
    return 32 * math.tan(math.pi / 8) * abs(area), abs(z - np.roll(z, 1)).sum() ** 2


@sharp(1e-4, x=reals(-10, 10), y=reals(-10, 10))
def shubert(x: float, y: float) -> Sides:
    first, second = (FIVE @ np.cos((FIVE + 1) * t + FIVE) for t in (x, y))
    return -first * second, 186.73090883102384


@sharp(5e-3, angles=arrays((6, 2), -4, 4))
def tammes_six_points(angles: np.ndarray) -> Sides:
    return pdist(_on_sphere(angles)).min(), math.sqrt(2)


@sharp(1e-4, angles=arrays((12, 2), -4, 4))
def twelve_points_far_apart(angles: np.ndarray) -> Sides:
    return pdist(_on_sphere(angles)).sum(), ICOSAHEDRON_DISTANCES


@sharp(5e-3, x=arrays((6, 2), 0, 1))
def six_points_in_a_square(x: np.ndarray) -> Sides:
    return pdist(x).min(), math.sqrt(13) / 6


# Probability


@sharp(1e-3, p=probability_vectors(5, 0.05), x=arrays(5, -3, 3))
def cantelli(p: np.ndarray, x: np.ndarray) -> Sides:
    centred = x + FIVE - p @ (x + FIVE)
    variance = p @ centred**2
    return p[0] * (variance + centred[0] ** 2), variance


@sharp(1e-2, p=arrays(5, 0, 1))
def le_cam(p: np.ndarray) -> Sides:
    law = np.ones(1)
    for chance in p:
        law = np.convolve(law, [1 - chance, chance])
    poisson = math.exp(-p.sum()) * p.sum() ** np.arange(6) / factorial(np.arange(6))
    return np.maximum(law - poisson, 0).sum(), p @ p


@sharp(1e-4, p=probability_vectors(9))
def channel_capacity(p: np.ndarray) -> Sides:
    """Input 0 is sent as it is, and each of the others is confused with its neighbour."""
    received = np.r_[p[0], (p[1:] + np.roll(p[1:], 1)) / 2]
    return entr(received).sum() - (1 - p[0]) * math.log(2), math.log(5)


@sharp(1e-3, x=arrays(25, -1, 1))
def samuelson(x: np.ndarray) -> Sides:
    x = x + TABLE[:5, :5].ravel() / 3
    return abs(x - x.mean()).max(), math.sqrt(24) * x.std()


# Linear algebra


@sharp(1e-4, q=frames(5, 5))
def von_neumann_trace(q: np.ndarray) -> Sides:
    return np.sum(TABLE[:5, :5] * q), np.linalg.norm(TABLE[:5, :5], "nuc")


@sharp(1e-4, a=psd_matrices(3, 0.1))
def minkowski_determinant(a: np.ndarray) -> Sides:
    roots = np.cbrt(np.linalg.det(np.array([a, GRAM, a + GRAM])))
    return roots[0] + roots[1], roots[2]


@sharp(1e-4, angles=arrays((4, 2), -4, 4))
def tsirelson(angles: np.ndarray) -> Sides:
    a, b, c, d = _on_sphere(angles)
    return a @ (c + d) + b @ (c - d), 2 * math.sqrt(2)


@sharp(1e-3, x=arrays(12, -1, 1), y=arrays(12, -1, 1))
def cut_norm(x: np.ndarray, y: np.ndarray) -> Sides:
    return x @ TABLE @ y, TABLE_CUT_NORM


# Finite structures


@sharp(1e-2, g=graphs(5, 10))
def moore_bound(g: nx.Graph) -> Sides:
    """Without triangles and squares, ten vertices carry at most the Petersen graph's 15 edges."""
    a = nx.to_numpy_array(g)
    paths = np.triu(a @ a, 1)
    return g.size() - np.sum(paths * a) / 3 - np.sum(paths * (paths - 1)) / 4, 15


@sharp(1e-3, g=graphs(4, 10, connected=True))
def graph_energy(g: nx.Graph) -> Sides:
    return abs(np.linalg.eigvalsh(nx.to_numpy_array(g))).sum(), 20


@sharp(1e-2, s=subsets(20))
def no_progression_of_three(s: frozenset[int]) -> Sides:
    return len(s) - sum(2 * b - a in s for a, b in itertools.combinations(sorted(s), 2)), 9


@sharp(1e-2, f=boolean_functions(6))
def code_of_distance_three(f: np.ndarray) -> Sides:
    words = np.argwhere(f < 0)
    return len(words) - np.sum(pdist(words, "cityblock") < 3), 8
