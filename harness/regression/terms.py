"""Which terms of a polynomial are independent on the data, whatever floating point makes of them.

The square of a 0/1 variable adds nothing, and nor does sin² beside cos² and 1. But a fourth power
that three huge rows make look dependent does add something. A fit may leave out only the first kind.
"""

import numpy as np
from flint import nmod_mat
from scipy import linalg, sparse

from harness.gaussian.hermite import multi_indices
from harness.lad.dependence import compressed, equilibrated, typical_sizes
from harness.lad.gram import row_blocks
from harness.lad.layout import row_sizes
from harness.lad.problem import EPSILON
from harness.regression.features import HermiteFeatures

_PRIME = 2_147_483_629  # products of two residues fit in 64 bits
_LEAST_EXPONENT = -1073
_COPIES, _SPARE_ROWS = 3, 32
# A term this near the span of the earlier ones may be a relation between the variables.
_SUSPECT = 1e-12
# It is one if a nudge of this relative size takes every point clearly further from it.
_NUDGE, _CLEARLY, _NUDGES = 1e-9, 100, 6


def independent_terms(features: HermiteFeatures, X: np.ndarray, rank: int) -> np.ndarray:
    """The columns of `features.matrix(X)` that no earlier ones explain.

    `rank` of them are known to be independent. Each test is run only while more than that are left.
    """
    points = X[:, features.variables]
    powers = multi_indices(points.shape[1], features.degree)
    distinct = 1 + np.count_nonzero(np.diff(np.sort(points, axis=0), axis=0), axis=0)
    terms = np.flatnonzero((powers < distinct).all(axis=1))
    if len(terms) > rank:
        terms = terms[_exactly_independent(points, powers[terms])]
    if len(terms) > rank:
        terms = _without_rounded_relations(features, X, powers, terms)
    return terms


def _exactly_independent(points: np.ndarray, powers: np.ndarray) -> list[int]:
    """Floats are fractions, so the monomials' matrix can be reduced exactly, modulo a prime."""
    sketch = _sketch(len(points), 2 * len(powers) + _SPARE_ROWS)
    residues = _residues(points)
    sums = sum(
        sketch[:, rows] @ _monomials(residues[rows], powers) % _PRIME
        for rows in row_blocks(len(points), len(powers))
    )
    reduced, rank = nmod_mat(np.asarray(sums).tolist(), _PRIME).rref()
    pivots: list[int] = []
    for column in range(len(powers)):
        if len(pivots) < rank and int(reduced[len(pivots), column]):
            pivots.append(column)
    return pivots


def _sketch(rows: int, size: int) -> sparse.csc_array:
    """Random sums of rows. Twice as many sums as there are columns keep every independence."""
    if rows <= size:
        return sparse.eye_array(rows, dtype=np.int64, format="csc")
    rng, entries = np.random.default_rng(0), _COPIES * rows
    factors, places = rng.integers(1, 2**14, entries), rng.integers(size, size=entries)
    return sparse.csc_array((factors, places, _COPIES * np.arange(rows + 1)), shape=(size, rows))


def _residues(points: np.ndarray) -> np.ndarray:
    """The integers x·2^1126, modulo the prime."""
    mantissa, exponent = np.frexp(points)
    least, most = int(exponent.min()), int(exponent.max())
    twos = np.array([pow(2, e - _LEAST_EXPONENT, _PRIME) for e in range(least, most + 1)])
    return np.ldexp(mantissa, 53).astype(np.int64) % _PRIME * twos[exponent - least] % _PRIME


def _monomials(residues: np.ndarray, powers: np.ndarray) -> np.ndarray:
    values = np.ones((len(powers), len(residues)), dtype=np.int64)
    for variable, exponents in zip(residues.T, powers.T, strict=True):
        for power in range(exponents.max()):
            product = values[exponents > power] * variable
            values[exponents > power] = product - product // _PRIME * _PRIME  # faster than %
    return values.T


def _without_rounded_relations(
    features: HermiteFeatures, X: np.ndarray, powers: np.ndarray, terms: np.ndarray
) -> np.ndarray:
    """Drop each relation that the points satisfy up to their own rounding, with its multiples.

    A fit that used one would fit the rounding errors, with coefficients near 1e16.
    """
    A = features.matrix(X)
    balanced = equilibrated(A)
    lengths = np.maximum(np.linalg.norm(balanced, axis=0), 1e-300)
    whole, units = compressed(balanced, np.ones(len(A)), 1 / lengths), typical_sizes(A) * lengths
    while True:
        triangle = linalg.qr(whole[:, terms], mode="r")[0]
        if not (last := int((np.abs(triangle.diagonal()) < _SUSPECT).argmax())):
            return terms
        relation = np.zeros(len(powers))
        relation[terms[:last]] = linalg.solve_triangular(
            triangle[:last, :last], triangle[:last, last]
        )
        relation[terms[last]] = -1
        if not _holds_to_rounding(features, X, A, relation / units):
            return terms
        terms = terms[(powers[terms] < powers[terms[last]]).any(axis=1)]


def _holds_to_rounding(
    features: HermiteFeatures, X: np.ndarray, A: np.ndarray, relation: np.ndarray
) -> bool:
    """Whether every point lies within about 1e-11 of where this polynomial changes sign."""
    with np.errstate(divide="ignore"):
        at_points = np.abs(A @ relation) + EPSILON * row_sizes(A, 1 / np.abs(relation))
    points, sizes = X[:, features.variables], np.zeros(X.shape)
    sizes[:, features.variables] = np.minimum(
        np.abs(points - features.center) + features.scale, np.abs(points) + typical_sizes(points)
    )
    rng, doubtful = np.random.default_rng(0), np.arange(len(X))
    for _ in range(_NUDGES):
        nudge = _NUDGE * sizes[doubtful] * rng.uniform(-2, 2, (len(doubtful), X.shape[1]))
        nudged = features.evaluate(X[doubtful] + nudge, relation)
        doubtful = doubtful[np.abs(nudged) <= _CLEARLY * at_points[doubtful]]
        if not len(doubtful):
            return True
    return False
