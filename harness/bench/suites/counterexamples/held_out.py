"""Statements about numbers that were written after tuning. Tuning on them would spoil them."""

import itertools
import math

import numpy as np
from scipy.spatial.distance import pdist
from scipy.special import ndtr

from harness import arrays, integers, reals
from harness.bench.suites.counterexamples.statement import Sides, sharp
from harness.strategies import frames, probability_vectors, psd_matrices

TRIPLES = np.array(list(itertools.combinations(range(5), 3))).T
FIVE = np.arange(1, 6)
SPECTRUM = np.array([3.0, 1, 4, 9, 2, 6])
FACTOR = np.cos(np.arange(196.0) ** 1.5).reshape(14, 14)
CORNERS = np.array(list(itertools.product((-1, 1), repeat=14)))
FARTHEST_CORNER = np.linalg.norm(CORNERS @ FACTOR, axis=1).max()
FIXED = FACTOR[:3, :3] @ FACTOR[:3, :3].T
PRICES = np.array([2.0, 3, 5, 7, 11, 13, 17, 19])


def _directions(x: np.ndarray) -> np.ndarray:
    """Of the rows, which are moved a little so that none is zero."""
    x = x + np.array([0, 0, 1e-3 / math.pi])
    return x / np.linalg.norm(x, axis=1)[:, None]


# Geometry


@sharp(1e-4, x=arrays((7, 3), -1, 1))
def thomson_seven_charges(x: np.ndarray) -> Sides:
    """The pentagonal bipyramid, which is the best known arrangement."""
    return 1 / np.sum(1 / (pdist(_directions(x)) + 1e-30)), 1 / 14.452977414


@sharp(5e-3, x=arrays((5, 2), 0, 1))
def heilbronn_five_points(x: np.ndarray) -> Sides:
    a, b, c = (x @ [1, 1j])[TRIPLES]
    return abs(((b - a).conj() * (c - a)).imag).min() / 2, math.sqrt(3) / 9


@sharp(5e-3, x=arrays((7, 3), -1, 1))
def tammes_seven_points(x: np.ndarray) -> Sides:
    return pdist(_directions(x)).min(), 1.2568705


@sharp(1e-2, x=arrays((6, 3), -1, 1))
def equiangular_lines(x: np.ndarray) -> Sides:
    x = _directions(x)
    return 1 / math.sqrt(5), abs(np.triu(x @ x.T, 1)).max()


# Analysis and probability


@sharp(1e-3, x=arrays(5, 0, math.pi))
def michalewicz(x: np.ndarray) -> Sides:
    return np.sin(x) @ np.sin(FIVE * x * x / math.pi) ** 20, 4.68765818


@sharp(1e-4, x=arrays(4, -500, 500))
def schwefel(x: np.ndarray) -> Sides:
    return x @ np.sin(np.sqrt(abs(x))), 4 * 418.98288728


@sharp(1e-4, x=reals(1))
def logarithm_below_a_small_power(x: float) -> Sides:
    return math.log(x), 100 / math.e * x**0.01


@sharp(1e-4, n=integers(1, 10**9), p=reals(0, 1))
def one_success(n: int, p: float) -> Sides:
    return n * p * math.exp(n * math.log1p(-p)) if p < 1 else 0.0, 1 / math.e


@sharp(1e-4, a=reals(-30, 30), width=reals(0.01, 100))
def gaussian_mass_of_an_interval(a: float, width: float) -> Sides:
    return ndtr(a - 7 + width) - ndtr(a - 7), width / math.sqrt(2 * math.pi)


@sharp(1e-4, p=probability_vectors(8, 1e-3))
def titu(p: np.ndarray) -> Sides:
    return PRICES.sum() ** 2, PRICES**2 @ (1 / p)


# Linear algebra


@sharp(1e-3, u=frames(2, 6))
def wielandt(u: np.ndarray) -> Sides:
    form = u * SPECTRUM @ u.T
    return form[0, 1] ** 2, (8 / 10) ** 2 * form[0, 0] * form[1, 1]


@sharp(1e-3, x=arrays(14, -1, 1))
def farthest_corner(x: np.ndarray) -> Sides:
    return np.linalg.norm(x @ FACTOR), FARTHEST_CORNER


@sharp(1e-3, a=psd_matrices(3))
def bhatia_kittaneh(a: np.ndarray) -> Sides:
    return math.sqrt(np.linalg.norm(a @ FIXED, 2)), np.linalg.norm(a + FIXED, 2) / 2
