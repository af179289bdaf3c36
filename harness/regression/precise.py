"""Polynomials whose terms cancel too much for float64, as they do at a row of huge values.

The fit runs on H·T, where H holds the Hermite features and T makes the columns orthonormal. T has
as many bits as the cancellation takes, and so have the final coefficients. A row is evaluated in
floats if that is accurate, and in Arb if not.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb, arb_mat, ctx, fmpq
from scipy import linalg

from harness.gaussian.hermite import hermite_sequence, multi_indices
from harness.lad import PrecisionError
from harness.lad.dependence import compressed
from harness.lad.gram import row_blocks
from harness.lad.problem import EPSILON
from harness.regression.features import HermiteFeatures

# A round of whitening resolves directions down to this size, and leaves smaller ones to the next.
_RESOLVED = 1e-14
_GOOD_CONDITION = 1e3
_ROUNDS = 40
_SPARE_BITS = 160
_ACCURACY = 1e-11
# In multiplications of Arb's, which takes about a minute over so many.
_MOST_WORK, _WORK_PER_ENTRY = 3e9, 150


@dataclass(frozen=True, eq=False)
class PrecisePolynomial:
    """Σ coefⱼ·Hⱼ over the Hermite features `terms`. Errors below `negligible` do not matter."""

    features: HermiteFeatures
    terms: np.ndarray
    coef: tuple[Fraction, ...]
    bits: int
    negligible: float

    def __call__(self, X: np.ndarray) -> np.ndarray:
        with ctx.workprec(self.bits):
            column = arb_mat([[fmpq(c.numerator, c.denominator)] for c in self.coef])
            return _Product(self.features, self.terms, column).at(X, self.negligible)[0][:, 0]


@dataclass(frozen=True, eq=False)
class PreciseBasis:
    """`matrix` = H·`transform` on the training rows, accurate and well conditioned."""

    features: HermiteFeatures
    terms: np.ndarray
    transform: arb_mat
    bits: int
    matrix: np.ndarray

    def polynomial(self, coef: np.ndarray, negligible: float) -> PrecisePolynomial:
        with ctx.workprec(self.bits):
            exact = (self.transform * arb_mat(coef[:, None].tolist())).mid().entries()
        fractions = (int(m) * Fraction(2) ** int(e) for m, e in map(arb.man_exp, exact))
        return PrecisePolynomial(self.features, self.terms, tuple(fractions), self.bits, negligible)


def precise_basis(
    features: HermiteFeatures, terms: np.ndarray, X: np.ndarray, row_scale: np.ndarray
) -> PreciseBasis:
    """Whiten again and again, each time from values that are correct to float64."""
    count, matrix = len(terms), features.matrix(X)[:, terms]
    transform, largest = arb_mat(np.eye(count).tolist()), np.abs(matrix).max(axis=0) + 1
    work = 0.0
    for _ in range(_ROUNDS):
        step, is_final = _whitening_step(matrix, row_scale)
        with np.errstate(over="ignore", invalid="ignore"):
            growth = (largest @ np.abs(_floats(transform)) @ np.abs(step)).max()
        if not np.isfinite(growth):
            break
        bits = _SPARE_BITS + max(0, math.ceil(math.log2(growth * row_scale.max())))
        with ctx.workprec(bits):
            transform = (transform * arb_mat(step.tolist())).mid()
            product = _Product(features, terms, transform)
            matrix, spent = product.at(X, 0.0, most_work=_MOST_WORK - work - count**3)
        work += spent + count**3
        if is_final:
            return PreciseBasis(features, terms, transform, bits, matrix)
    raise _out_of_reach(features)


def _whitening_step(matrix: np.ndarray, row_scale: np.ndarray) -> tuple[np.ndarray, bool]:
    """A triangular matrix that whitens as far as float64 can see, and whether that is all the way."""
    scale = 1 / np.maximum(np.abs(matrix * row_scale[:, None]).max(axis=0), 1e-300)
    triangle = compressed(matrix, row_scale, scale)
    lengths = np.maximum(np.linalg.norm(triangle, axis=0), 1.0)
    identity = np.eye(len(scale))
    upper = np.linalg.qr(np.vstack([triangle / lengths, _RESOLVED * identity]), mode="r")
    inverse = linalg.solve_triangular(upper, identity)
    return inverse * (scale / lengths)[:, None], bool(np.abs(inverse).max() < _GOOD_CONDITION)


@dataclass(frozen=True, eq=False)
class _Product:
    """H·factor, at Arb's current precision wherever floats will not do."""

    features: HermiteFeatures
    terms: np.ndarray
    factor: arb_mat

    def at(
        self, X: np.ndarray, negligible: float, most_work: float = math.inf
    ) -> tuple[np.ndarray, float]:
        """Its rows at these points, and the work that they took in Arb."""
        rounded = _floats(self.factor)
        values, doubtful = np.empty((len(X), rounded.shape[1])), np.empty(len(X), dtype=bool)
        for rows in row_blocks(len(X), len(rounded)):
            H = self.features.matrix(X[rows])[:, self.terms]
            with np.errstate(over="ignore", invalid="ignore"):
                values[rows] = H @ rounded
                # A feature near its root is uncertain by more than its own size suggests.
                error = EPSILON * (np.abs(H) + 1) @ np.abs(rounded).max(axis=1)
                allowed = _ACCURACY * np.abs(values[rows]).max(axis=1) + negligible
            doubtful[rows] = ~(error < allowed)
        points, places = np.unique(X[doubtful], axis=0, return_inverse=True)
        work = len(points) * (rounded.size + _WORK_PER_ENTRY * len(rounded))
        if work > most_work:
            raise _out_of_reach(self.features)
        if len(points):
            parts = [self._in_arb(points[rows]) for rows in row_blocks(len(points), len(rounded))]
            values[doubtful] = np.concatenate(parts)[places.ravel()]
        return values, work

    def _in_arb(self, X: np.ndarray) -> np.ndarray:
        features, exact = self.features, np.frompyfunc(arb, 1, 1)
        z = (exact(X[:, features.variables]) - exact(features.center)) / exact(features.scale)
        ones = np.full(z.shape, arb(1))
        sequence = hermite_sequence(z, features.degree, weight=ones, sqrt=lambda k: arb(k).sqrt())
        hermite = np.stack(list(sequence), axis=2)
        H = np.full((len(X), len(self.terms)), arb(1))
        for variable, powers in enumerate(multi_indices(z.shape[1], features.degree)[self.terms].T):
            H[:, powers > 0] *= hermite[:, variable, powers[powers > 0]]
        return _floats(arb_mat(*H.shape, H.ravel().tolist()).mid() * self.factor)


def _floats(matrix: arb_mat) -> np.ndarray:
    return np.fromiter(map(float, matrix.entries()), float).reshape(matrix.nrows(), -1)


def _out_of_reach(features: HermiteFeatures) -> PrecisionError:
    return PrecisionError(
        f"the polynomials of degree {features.degree} are too nearly dependent on this data for "
        "float64, and the fit is too large for higher precision. Lower the degree, transform "
        "skewed variables, or remove rows with huge entries, such as a code for a missing value."
    )
