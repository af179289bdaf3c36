"""The approximating polynomial, for use in floating point and in Arb."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest

import numpy as np
from flint import arb, arb_poly, ctx
from numpy.typing import ArrayLike, NDArray

from harness.gaussian.approximation.moments import power_form, precision
from harness.gaussian.hermite import hermite_sequence


@dataclass(frozen=True, repr=False, eq=False)
class Polynomial:
    """base(x) + Σ c_k·h_k(√stretch·x), with h_k the orthonormal Hermite polynomials.

    In L2 the stretch is 1. In L1 it is 2: the best polynomial is then so large in the tails that
    its plain Hermite coefficients would lose every digit by degree 100, while these stay small.
    """

    coefficients: tuple[arb, ...] = ()
    base: arb_poly = field(default_factory=arb_poly)
    stretch: int = 2
    bits: int = 192

    def __call__(self, x: ArrayLike) -> NDArray[np.float64]:
        points = np.asarray(x, dtype=float)
        total = np.polyval([float(c) for c in reversed(self.base.coeffs())], points)
        terms = hermite_sequence(np.sqrt(self.stretch) * points, len(self.coefficients))
        for coefficient, term in zip(self.coefficients, terms, strict=False):
            total = total + float(coefficient) * term
        return total

    def __repr__(self) -> str:
        return f"<polynomial of degree at most {max(len(self.coefficients) - 1, self.base.degree(), 0)}>"

    @property
    def precision(self) -> int:
        """The working precision at which `exact` can be evaluated without loss."""
        return precision(len(self.coefficients), self.bits)

    @cached_property
    def exact(self) -> arb_poly:
        """The polynomial in powers of x, with exact binary coefficients."""
        if not self.coefficients:
            return self.base
        with ctx.workprec(self.precision):
            total = self.base + power_form(self.coefficients, arb(self.stretch).sqrt())
            return arb_poly([c.mid() for c in total.coeffs()])

    def plus(self, change: Iterable[float], unit: arb) -> Polynomial:
        """The polynomial with unit·change added to its coefficients."""
        with ctx.workprec(self.bits):
            pairs = zip_longest(self.coefficients, map(float, change), fillvalue=0)
            return replace(self, coefficients=tuple((c + unit * d).mid() for c, d in pairs))
