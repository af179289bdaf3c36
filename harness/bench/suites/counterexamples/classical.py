"""Classical inequalities on which the search was tuned."""

import itertools
import math
from typing import Any

import numpy as np
from scipy.linalg import hilbert
from scipy.special import bdtr, entr, ndtr, rel_entr

from harness import arrays, integers, reals
from harness.bench.suites.counterexamples.statement import Sides, sharp
from harness.strategies import polynomials, probability_vectors

# Holds the extreme points of T₄ and T₅, on which the two classical bounds are already true.
NODES = np.cos(np.linspace(0, np.pi, 41))
CHEBYSHEV = np.polynomial.chebyshev.chebvander(NODES, 5)
HILBERT = hilbert(12)
HILBERT_NORM = np.linalg.norm(HILBERT, 2)
CESARO = np.tril(np.ones((25, 25))) / np.arange(1, 26)[:, None]
CESARO_NORM = np.linalg.norm(CESARO, 2)
SIGNS = np.array(list(itertools.product((-1, 1), repeat=6)))
ORDERS = np.arange(1, 21)
SPECTRUM = np.linspace(1, 9, 10)

# Analysis


@sharp(1e-4, x=reals(0, math.pi / 2))
def jordan(x: float) -> Sides:
    return 2 * x / math.pi, math.sin(x)


@sharp(1e-2, p=polynomials(5))
def markov_derivative(p: Any) -> Sides:
    return abs(CHEBYSHEV[:, :5] @ p.deriv().coef).max(), 25 * abs(CHEBYSHEV @ p.coef).max()


@sharp(1e-4, x=reals(0, 100))
def gibbs_overshoot(x: float) -> Sides:
    return np.sin(ORDERS * x) @ (1 / ORDERS), np.sin(ORDERS * math.pi / 21) @ (1 / ORDERS)


@sharp(1e-3, x=arrays(25, 0, 1))
def hardy(x: np.ndarray) -> Sides:
    return np.linalg.norm(CESARO @ x), CESARO_NORM * np.linalg.norm(x)


@sharp(1e-3, x=arrays(10, -1, 1))
def wirtinger(x: np.ndarray) -> Sides:
    steps = np.diff(x, prepend=0, append=0)
    return 4 * math.sin(math.pi / 22) ** 2 * (x @ x), steps @ steps


@sharp(1e-3, x=arrays(6, -5, 5))
def rastrigin(x: np.ndarray) -> Sides:
    y = x - np.array([1.3, -2.1, 0.4, 3.3, -0.8, 2.6])
    return np.sum(10 * np.cos(2 * np.pi * y) - y * y), 60


@sharp(1e-4, a=reals(0.01, 100), b=reals(0.01, 100), c=reals(0.01, 100))
def weighted_nesbitt(a: float, b: float, c: float) -> Sides:
    b, c = 2 * b, 7 * c
    return 1.5, a / (b + c) + b / (a + c) + c / (a + b)


@sharp(1e-3, c=arrays(4, -2, 2))
def monic_minimax(c: np.ndarray) -> Sides:
    return 1 / 8, abs(np.polyval([1, *c], NODES)).max()


@sharp(1e-3, x=arrays(20, -1, 1))
def weighted_holder(x: np.ndarray) -> Sides:
    return np.cos(ORDERS) @ x, abs(np.cos(ORDERS) * ORDERS).max() * (abs(x) @ (1 / ORDERS))


# Probability


@sharp(1e-4, t=reals(0, 50))
def gaussian_tail(t: float) -> Sides:
    return t * ndtr(-t), 0.16997120747990366


@sharp(1e-4, p=probability_vectors(20))
def gibbs_variational(p: np.ndarray) -> Sides:
    energy = np.sin(ORDERS)
    return entr(p).sum() + p @ energy, math.log(np.exp(energy).sum())


@sharp(1e-3, p=probability_vectors(4, 1e-3), q=probability_vectors(4, 1e-3))
def pinsker(p: np.ndarray, q: np.ndarray) -> Sides:
    return abs(p - q).sum() ** 2 / 2, rel_entr(p, q).sum()


@sharp(1e-3, a=arrays(6, -1, 1))
def khintchine(a: np.ndarray) -> Sides:
    return np.linalg.norm(a), math.sqrt(2) * abs(SIGNS @ a).mean()


@sharp(1e-4, p=probability_vectors(6), x=arrays(6, 0, 1))
def popoviciu(p: np.ndarray, x: np.ndarray) -> Sides:
    return p @ (x - p @ x) ** 2, 1 / 4


@sharp(1e-3, p=reals(0, 1), s=reals(-20, 20))
def hoeffding_lemma(p: float, s: float) -> Sides:
    return math.log((1 - p) * math.exp(-s * p) + p * math.exp(s * (1 - p))), s * s / 8


@sharp(1e-2, n=integers(1, 60), p=reals(0.01, 0.99))
def berry_esseen_binomial(n: int, p: float) -> Sides:
    """Schulz's constant, which the ratio approaches from below as n grows."""
    k, deviation = np.arange(n + 1), math.sqrt(n * p * (1 - p))
    exact, normal = bdtr(k, n, p), ndtr((k - n * p) / deviation)
    distance = max((exact - normal).max(), normal[0], (normal[1:] - exact[:-1]).max())
    constant = (math.sqrt(10) + 3) / (6 * math.sqrt(2 * math.pi))
    return distance, constant * (p * p + (1 - p) ** 2) / deviation


@sharp(5e-3, x=arrays(15, -1, 1))
def mean_and_median(x: np.ndarray) -> Sides:
    return abs(x.mean() - np.sort(x)[7]), math.sqrt(7 / 8) * x.std()


# Linear algebra


@sharp(1e-3, x=arrays(12, -1, 1))
def hilbert_form(x: np.ndarray) -> Sides:
    return x @ HILBERT @ x, HILBERT_NORM * (x @ x)


@sharp(1e-3, a=arrays((4, 4), -1, 1))
def hadamard_determinant(a: np.ndarray) -> Sides:
    return np.linalg.det(a), 16


@sharp(1e-2, a=arrays((5, 5), -1, 1))
def barba_determinant(a: np.ndarray) -> Sides:
    return np.linalg.det(a), 48


@sharp(1e-3, a=arrays((3, 3), -1, 1), b=arrays((3, 3), -1, 1))
def bottcher_wenzel(a: np.ndarray, b: np.ndarray) -> Sides:
    return np.sum((a @ b - b @ a) ** 2), 2 * np.sum(a * a) * np.sum(b * b)


@sharp(1e-4, x=arrays(10, -1, 1))
def kantorovich(x: np.ndarray) -> Sides:
    return (x * x @ SPECTRUM) * (x * x @ (1 / SPECTRUM)), 100 / 36 * (x @ x) ** 2


@sharp(1e-3, a=arrays((4, 4), -1, 1))
def frobenius_below_nuclear(a: np.ndarray) -> Sides:
    a = a + np.arange(16).reshape(4, 4) % 3 / 4
    return np.linalg.norm(a), np.linalg.norm(a, "nuc")


@sharp(1e-3, a=arrays((3, 3), -1, 1))
def symmetric_or_skew(a: np.ndarray) -> Sides:
    return np.linalg.norm(a, 2), max(np.linalg.norm(a + a.T, 2), np.linalg.norm(a - a.T, 2))
