"""Rejection sampling of d-wise independent variables whose sum avoids half of every period.

Each of t independent variables is uniform over one period with probability c, and is otherwise
drawn from a remainder. If K, the number of uniform ones, is at most d, a fair coin decides whether
to accept. If not, the draw is accepted when its sum falls in the first half of a period. Given any
d of the variables a uniform one is then still free, so acceptance is a fair coin either way.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from flint import fmpq, fmpz
from numpy.typing import NDArray

from harness.gaussian.hermite import check_degree

# c in N(0,1) = c·Uniform[0,1] + (1−c)·remainder, which needs c ≤ φ(1) = 0.24197...
UNIFORM_SHARE = Fraction(6, 25)


def accepts(uniform_count: Any, in_first_half: Any, heads: Any, degree: int) -> Any:
    """The acceptance rule, for one draw or for arrays of draws."""
    return (uniform_count <= degree) & heads | (uniform_count > degree) & in_first_half


def from_uniform_part(rng: np.random.Generator, values: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Which of these Gaussians came from the uniform part: a y in [0,1] did with chance c/φ(y)."""
    uniform = (values >= 0) & (values <= 1)
    density = np.exp(-(values[uniform] ** 2) / 2) / math.sqrt(2 * math.pi)
    uniform[uniform] = rng.random(len(density)) * density < float(UNIFORM_SHARE)
    return uniform


def propose(
    rng: np.random.Generator, size: int, degree: int, summands: int
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """`size` rows of independent standard Gaussians, and which rows are accepted."""
    check_degree(degree)
    values = rng.standard_normal((size, summands))
    uniform_count = from_uniform_part(rng, values).sum(axis=1)
    in_first_half, heads = values.sum(axis=1) % 1 < 0.5, rng.random(size) < 0.5
    return values, accepts(uniform_count, in_first_half, heads, degree)


def miss_probability(degree: int, summands: int) -> fmpq:
    """β = ½·Pr[K ≤ d]: how often the sum of accepted Gaussians is in a second half, exactly."""
    check_degree(degree)
    hit, whole = UNIFORM_SHARE.as_integer_ratio()
    last = min(degree, summands)
    term = total = fmpz(whole - hit) ** last
    for count in range(last):
        term = term * ((summands - count) * hit) // ((count + 1) * (whole - hit))
        total += term
    return fmpq(total * fmpz(whole - hit) ** (summands - last), 2 * fmpz(whole) ** summands)


class FiniteModel:
    """The same sampler on the integers, small enough to enumerate.

    The uniform part is uniform on 0..period−1 and has weight `share`. `remainder` maps integers
    to their probabilities. Weights may be fractions, or polynomials in unknowns.
    """

    def __init__(self, period: int, share: Any, remainder: Mapping[int, Any]) -> None:
        if period < 2 or period % 2:
            raise ValueError(f"the period must be a positive even integer, not {period}")
        self.period = period
        self.atoms = [(value, 1, share / period) for value in range(period)]
        self.atoms += [(value, 0, (1 - share) * weight) for value, weight in remainder.items()]

    def in_first_half(self, total: int) -> bool:
        return 2 * (total % self.period) < self.period

    def proposed(self, summands: int) -> dict[tuple[int, ...], Any]:
        """The probability that each tuple is drawn."""
        law: dict[int, Any] = defaultdict(int)
        for value, _, weight in self.atoms:
            law[value] += weight
        return {row: math.prod(map(law.get, row)) for row in product(law, repeat=summands)}

    def accepted(self, summands: int, degree: int) -> dict[tuple[int, ...], Any]:
        """The probability that each tuple is drawn and accepted. Degree −1 never uses the coin."""
        mass: dict[tuple[int, ...], Any] = defaultdict(int)
        for atoms in product(self.atoms, repeat=summands):
            row, uniform, weights = zip(*atoms, strict=True)
            first_half = self.in_first_half(sum(row))
            sides = sum(accepts(sum(uniform), first_half, heads, degree) for heads in (False, True))
            mass[row] += math.prod(weights) * sides / 2
        return dict(mass)
