"""Which terms of a polynomial are independent on the data, whatever floating point makes of them.

The square of a 0/1 variable adds nothing, and nor does sin² beside cos² and 1. But a fourth power
that three huge rows make look dependent does add something. A fit may leave out only the first kind.
"""

import numpy as np
from flint import nmod_mat
from scipy import linalg

from harness.gaussian.hermite import multi_indices
from harness.lad.dependence import compressed, equilibrated, typical_sizes
from harness.lad.layout import row_sizes
from harness.lad.problem import EPSILON
from harness.regression.features import HermiteFeatures

_PRIME = 2_147_483_629  # products of two residues fit in 64 bits
_LEAST_EXPONENT = -1073
_SPARE_ROWS = 32
_SAMPLE, _BLOCK_ROWS = 500, 2048
# A term this near the span of the earlier ones may be a relation between the variables.
_SUSPECT = 1e-12
# It is one if a nudge of this relative size takes every point clearly further from it.
_NUDGE, _CLEARLY, _NUDGES = 1e-9, 100, 6


def independent_terms(
    features: HermiteFeatures, X: np.ndarray, A: np.ndarray, rank: int
) -> np.ndarray:
    """The columns of A = `features.matrix(X)` that no earlier ones explain.

    `rank` of them are known to be independent. Each test is run only while more than that are left.
    """
    points = X[:, features.variables]
    powers = multi_indices(points.shape[1], features.degree)
    distinct = 1 + np.count_nonzero(np.diff(np.sort(points.T)), axis=1)
    terms = np.flatnonzero((powers < distinct).all(axis=1))
    if len(terms) > max(rank, 1):
        terms = terms[_exactly_independent(points, powers[terms])]
    # Candidates from a sample mostly do, and cost much less.
    for step in sorted({1, 1 + len(X) // (_SAMPLE + 4 * len(terms))}, reverse=True):
        if len(terms) > rank:
            terms = _without_rounded_relations(features, X, A, slice(None, None, step), terms)
    return terms


def _exactly_independent(points: np.ndarray, powers: np.ndarray) -> list[int]:
    """Floats are fractions, so the monomials' matrix can be reduced exactly, modulo a prime.

    Only a few rows are reduced. Rows that break one of their relations join them, until none does.
    """
    residues, products = _residues(points.T), _products(powers)
    batch, rng = len(powers) + _SPARE_ROWS, np.random.default_rng(0)
    chosen, doubtful = np.zeros(0, dtype=int), np.arange(len(points))
    while len(doubtful):
        chosen = np.append(chosen, rng.choice(doubtful, min(batch, len(doubtful)), replace=False))
        pivots, relation = _reduced(_monomials(residues[:, chosen], products).T, rng)
        if len(pivots) == len(powers):
            break
        blocks = np.array_split(doubtful, 1 + len(doubtful) // _BLOCK_ROWS)
        sums = [_dot(relation, _monomials(residues[:, block], products)) for block in blocks]
        doubtful = doubtful[np.concatenate(sums) != 0]
    return pivots


def _reduced(matrix: np.ndarray, rng: np.random.Generator) -> tuple[list[int], np.ndarray]:
    """The columns that no earlier ones explain, and a random vector of the null space."""
    echelon, rank = nmod_mat(*matrix.shape, matrix.ravel().tolist(), _PRIME).rref()
    pivots: list[int] = []
    for column in range(matrix.shape[1]):
        if len(pivots) < rank and int(echelon[len(pivots), column]):
            pivots.append(column)
    null: np.ndarray = rng.integers(_PRIME, size=matrix.shape[1:])
    null[pivots] = 0
    sums = echelon * nmod_mat(null[:, None].tolist(), _PRIME)
    null[pivots] = [int(-entry) for entry in sums.entries()[:rank]]
    return pivots, null


def _dot(vector: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """The product modulo the prime, in two halves so that no sum overflows."""
    high, low = (np.einsum("i,ij", half, matrix) % _PRIME for half in np.divmod(vector, 2**16))
    return (high * 2**16 + low) % _PRIME


def _residues(points: np.ndarray) -> np.ndarray:
    """The integers x·2^1126, modulo the prime."""
    mantissa, exponent = np.frexp(np.ascontiguousarray(points))
    least, most = int(exponent.min()), int(exponent.max())
    twos = np.array([pow(2, e - _LEAST_EXPONENT, _PRIME) for e in range(least, most + 1)])
    return np.ldexp(mantissa, 53).astype(np.int64) % _PRIME * twos[exponent - least] % _PRIME


def _products(powers: np.ndarray) -> list[tuple[int, int]]:
    """Each monomial after the constant as (an earlier one, a variable to multiply it by)."""
    variables = powers[1:].argmax(axis=1)
    lowered = powers[1:] - np.eye(powers.shape[1], dtype=powers.dtype)[variables]
    place = {row.tobytes(): index for index, row in enumerate(powers)}
    return [(place[row.tobytes()], v) for row, v in zip(lowered, variables, strict=True)]


def _monomials(residues: np.ndarray, products: list[tuple[int, int]]) -> np.ndarray:
    values = np.ones((1 + len(products), residues.shape[1]), dtype=np.int64)
    for row, (earlier, variable) in zip(values[1:], products, strict=True):
        np.multiply(values[earlier], residues[variable], out=row)
        row -= row // _PRIME * _PRIME  # several times as fast as %
    return values


def _without_rounded_relations(
    features: HermiteFeatures, X: np.ndarray, A: np.ndarray, rows: slice, terms: np.ndarray
) -> np.ndarray:
    """Drop each relation that the points satisfy up to their own rounding, with its multiples.

    A fit that used one would fit the rounding errors, with coefficients near 1e16. Candidates are
    found on `rows`.
    """
    powers = multi_indices(len(features.variables), features.degree)
    balanced = equilibrated(A[rows])
    lengths = np.maximum(np.linalg.norm(balanced, axis=0), 1e-300)
    whole = compressed(balanced, np.ones(len(balanced)), 1 / lengths)
    units = typical_sizes(A[rows]) * lengths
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
