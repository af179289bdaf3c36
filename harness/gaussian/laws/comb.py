"""The comb: a law that matches d Gaussian moments and lives on the first halves of short periods.

It is the law of α·(X_1 + ... + X_t) for the d-wise independent Gaussians of `dwise`, with α = 1/√t.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, fmpq
from numpy.typing import ArrayLike, NDArray
from scipy.stats import norm

from harness.gaussian.balls import ball_cdf, ball_sqrt
from harness.gaussian.functions.steps import StepFunction
from harness.gaussian.hermite import check_degree
from harness.gaussian.laws.dwise import UNIFORM_SHARE, miss_probability, propose

# The least multiple for which Chernoff's bound gives Pr[K ≤ d] ≤ e^{−(d+1)}.
SUMMANDS_PER_DEGREE = 12
# Beyond this degree the binomial coefficients of the density overflow a float.
MAX_DENSITY_DEGREE = 200
# Fourier inversion: the density is below 1e-30 outside ±_REACH, and its transform has fallen
# by the factor _NEGLIGIBLE before the unscaled frequency _CUTOFF.
_REACH, _CUTOFF, _NEGLIGIBLE = 12.0, 20.0, 1e-18


def coin_transform(uniform: Any, gaussian: Any, degree: int, summands: int) -> Any:
    """E[e^{iωS}; K ≤ d] for the sum S of a proposal: the part that the coin decides.

    `uniform` is c·(e^{iω} − 1)/(iω) and `gaussian` is e^{−ω²/2}, in any arithmetic.
    """
    remainder = gaussian - uniform
    return sum(
        math.comb(summands, count) * uniform**count * remainder ** (summands - count)
        for count in range(min(degree, summands) + 1)
    )


@dataclass(frozen=True)
class Comb:
    """The comb that matches the Gaussian moments up to `degree`."""

    degree: int

    def __post_init__(self) -> None:
        check_degree(self.degree)

    @property
    def summands(self) -> int:
        """t."""
        return SUMMANDS_PER_DEGREE * (int(self.degree) + 1)

    @property
    def period(self) -> float:
        """α."""
        return 1 / math.sqrt(self.summands)

    def miss_probability(self) -> fmpq:
        """β, the comb's mass on all the second halves."""
        return miss_probability(self.degree, self.summands)

    def hard_function(self, k: int) -> StepFunction:
        """F: +1 on the first k/2 second halves to the right of 0, and −1 elsewhere."""
        _check_even(k)
        return StepFunction.alternating(self.period / 2 * np.arange(1, k + 1), last=-1)

    def hard_mass(self, k: int) -> arb:
        """The Gaussian measure of the set where F = +1."""
        _check_even(k)
        half = 1 / (2 * ball_sqrt(self.summands))
        return sum((-1) ** j * ball_cdf(j * half) for j in range(1, k + 1))

    def sample(self, rng: np.random.Generator, size: int) -> NDArray[np.float64]:
        """`size` independent draws, by rejection."""
        rows = max(1, 2**20 // self.summands)
        sums = [np.empty(0)]
        while (missing := size - sum(map(len, sums))) > 0:
            values, accepted = propose(rng, min(rows, 2 * missing + 64), self.degree, self.summands)
            sums.append(values.sum(axis=1)[accepted])
        return self.period * np.concatenate(sums)[:size]

    def density(self, x: ArrayLike) -> NDArray[np.float64]:
        """2φ − L on the first halves and L on the second, to an absolute error of about 1e-16.

        L is the part of φ that the coin decides.
        """
        points = np.asarray(x, dtype=float)
        coin = self._coin_density(points)
        return np.where(points / self.period % 1 < 0.5, 2 * norm.pdf(points) - coin, coin)

    def quadrature(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Points and weights for ∫ dx: a Gauss-Legendre rule on each half period."""
        nodes, weights = np.polynomial.legendre.leggauss(8)
        half = self.period / 2
        cells = np.arange(-math.ceil(_REACH / half), math.ceil(_REACH / half))
        points = half * np.add.outer(cells, (nodes + 1) / 2)
        return points.ravel(), np.tile(half / 2 * weights, len(cells))

    def _coin_density(self, x: NDArray[np.float64]) -> NDArray[np.float64]:
        """Invert the transform by the midpoint rule, which is exact up to far-off copies of L."""
        if self.degree > MAX_DENSITY_DEGREE:
            raise ValueError(f"the density needs degree ≤ {MAX_DENSITY_DEGREE}, not {self.degree}")
        step = math.pi / _REACH
        frequencies = np.arange(step / 2, _CUTOFF / self.period, step)
        omega = self.period * frequencies
        uniform = float(UNIFORM_SHARE) * np.expm1(1j * omega) / (1j * omega)
        transform = coin_transform(uniform, np.exp(-(omega**2) / 2), self.degree, self.summands)
        terms = np.flatnonzero(abs(transform) > _NEGLIGIBLE * abs(transform[0])).max() + 1
        phase = np.exp(-0.5j * step * x)
        waves = phase * np.polynomial.polynomial.polyval(phase**2, transform[:terms])
        return np.where(abs(x) < _REACH, step / math.pi * waves.real, 0.0)


def _check_even(k: int) -> None:
    if k < 2 or k % 2:
        raise ValueError(f"the number of sign changes must be even and positive, not {k}")
