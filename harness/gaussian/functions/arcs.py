"""Step functions and trigonometric polynomials on the circle, with the measure dθ/2π."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from harness.gaussian.functions.callables import Floats
from harness.gaussian.functions.steps import Number, finite_number, increasing_edges


@dataclass(frozen=True, init=False)
class ArcFunction:
    """The function of θ equal to values[i] from edges[i], included, to the next edge round.

    Edges are in turns, θ/2π in [0, 1), so that the usual ones are exact fractions.
    """

    edges: tuple[Number, ...]
    values: tuple[Number, ...]

    def __init__(self, edges: Iterable[Any], values: Iterable[Any]) -> None:
        object.__setattr__(self, "edges", increasing_edges(edges))
        object.__setattr__(self, "values", tuple(map(finite_number, values)))
        if not self.edges or len(self.values) != len(self.edges):
            raise ValueError(
                f"each arc needs an edge and a value, but there are {len(self.edges)} edges "
                f"and {len(self.values)} values"
            )
        if self.edges[0] < 0 or self.edges[-1] >= 1:
            raise ValueError("edges are fractions of a turn and must lie in [0, 1)")

    @classmethod
    def alternating(cls, edges: Iterable[Any]) -> "ArcFunction":
        """+1 after the least edge, then changing sign at each. The edges are taken modulo 1."""
        edges = sorted(finite_number(edge) % 1 for edge in edges)
        if len(edges) % 2:
            raise ValueError(f"signs cannot alternate round an odd number of edges, {len(edges)}")
        return cls(edges, [(-1) ** k for k in range(len(edges))])

    @classmethod
    def square_wave(cls, frequency: int) -> "ArcFunction":
        """sign(sin(frequency·θ))."""
        return cls.alternating(Fraction(k, 2 * frequency) for k in range(2 * frequency))

    def __call__(self, theta: ArrayLike) -> Floats:
        turns = np.asarray(theta, dtype=float) / (2 * np.pi) % 1
        arcs = np.searchsorted(np.array(self.edges, dtype=float), turns, side="right") - 1
        return np.where(np.isnan(turns), np.nan, np.array(self.values, dtype=float)[arcs])

    @property
    def sup_norm(self) -> Number:
        return max(max(self.values), -min(self.values))

    def at_turn(self, turn: Number) -> Number:
        """The exact value at θ = 2π·turn."""
        return self.values[bisect_right(self.edges, turn % 1) - 1]

    def sensitivity(self, *, turns: Any) -> Fraction:
        """Pr[f(θ) ≠ f(θ + δ)] for uniform θ and δ = 2π·turns, exactly."""
        shift = Fraction(finite_number(turns))
        cuts = sorted({(Fraction(edge) - s) % 1 for edge in self.edges for s in (0, shift)})
        arcs = pairwise([*cuts, cuts[0] + 1])
        return Fraction(sum(b - a for a, b in arcs if self.at_turn(a) != self.at_turn(a + shift)))


@dataclass(frozen=True, eq=False)
class TrigPolynomial:
    """Σ cosines[n]·cos nθ + sines[n]·sin nθ over n = 0..degree."""

    cosines: Floats
    sines: Floats

    def __post_init__(self) -> None:
        if np.ndim(self.cosines) != 1 or np.shape(self.cosines) != np.shape(self.sines):
            raise ValueError("cosines and sines must be vectors of one length")

    @classmethod
    def fejer(cls, degree: int) -> "TrigPolynomial":
        """The Fejér kernel: non-negative, with mean 1 and the peak degree + 1 at θ = 0."""
        cosines = 2 - 2 * np.arange(degree + 1) / (degree + 1)
        cosines[0] = 1
        return cls(cosines, np.zeros(degree + 1))

    @property
    def degree(self) -> int:
        return len(self.cosines) - 1

    def __call__(self, theta: ArrayLike) -> Floats:
        z = np.exp(1j * np.asarray(theta, dtype=float))
        return np.polynomial.polynomial.polyval(z, self.cosines - 1j * np.array(self.sines)).real

    def derivative(self, order: int = 1) -> "TrigPolynomial":
        """The derivative in θ."""
        factors = 1j ** (order % 4) * np.arange(self.degree + 1.0) ** order
        spectrum = (self.cosines - 1j * np.array(self.sines)) * factors
        return TrigPolynomial(spectrum.real, -spectrum.imag)
