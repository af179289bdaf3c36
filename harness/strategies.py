"""Ready domains for common objects.

Each is the image of a box of numbers, so the optimizer moves through it as well as hypothesis.
"""

import math
from typing import Any, Literal

import numpy as np
from numpy.polynomial import Chebyshev, HermiteE, Legendre

from harness.domains.boxes import SMALLEST_NORMAL, arrays
from harness.domains.protocol import Domain
from harness.gaussian.functions.steps import StepFunction
from harness.mistakes import ClaimError

_BASES: dict[str, Any] = {"chebyshev": Chebyshev, "legendre": Legendre, "hermite": HermiteE}
# Products of a few entries above this size cannot underflow.
_NEGLIGIBLE = SMALLEST_NORMAL**0.125
_ROUNDING = 1e-12


def polynomials(
    degree: int, basis: Literal["chebyshev", "legendre", "hermite"] = "chebyshev"
) -> Domain:
    """NumPy series of at most this degree, with coefficients in [−1, 1] in an orthogonal basis.

    Extremal polynomials have huge monomial coefficients, which a search in that basis misses.
    The Hermite basis is the one that is orthonormal under the standard Gaussian.
    """
    if basis not in _BASES:
        raise ClaimError(f"unknown basis {basis!r}: choose {', '.join(_BASES)}")
    _require(degree >= 0, f"a degree is at least 0, not {degree}")
    norms = np.ones(degree + 1)
    if basis == "hermite":
        norms[1:] = np.cumprod(np.sqrt(np.arange(1, degree + 1)))
    return arrays(degree + 1, -1, 1).map(
        lambda coefficients: _BASES[basis](_flushed(coefficients) / norms),
        f"polynomials({degree}, {basis!r})",
    )


def frames(m: int, n: int) -> Domain:
    """m × n arrays with orthonormal rows."""
    _require(1 <= m <= n, f"{m} orthonormal rows do not fit in {n} dimensions")

    def orthonormalize(entries: np.ndarray) -> np.ndarray:
        q, r = np.linalg.qr(_flushed(entries).T)
        return (q * np.where(np.diag(r) < 0, -1, 1)).T  # these signs make the map continuous

    return arrays((m, n), -1, 1).map(
        orthonormalize,
        f"frames({m}, {n})",
        lambda u: np.shape(u) == (m, n) and np.allclose(np.inner(u, u), np.eye(m)),
    )


def psd_matrices(n: int, least_eigenvalue: float = 0) -> Domain:
    """LLᵀ + least_eigenvalue·I, for lower triangular L with entries in [−1, 1]."""
    _require(n >= 1 and least_eigenvalue >= 0, "psd_matrices needs n ≥ 1, least_eigenvalue ≥ 0")
    lower = np.tril_indices(n)

    def square(entries: np.ndarray) -> np.ndarray:
        factor = np.zeros((n, n))
        factor[lower] = _flushed(entries)
        return factor @ factor.T + least_eigenvalue * np.eye(n)

    def is_member(a: Any) -> bool:
        symmetric = np.shape(a) == (n, n) and np.allclose(a, np.transpose(a))
        return symmetric and np.linalg.eigvalsh(a)[0] >= least_eigenvalue - _ROUNDING

    title = f"psd_matrices({n}, {least_eigenvalue})" if least_eigenvalue else f"psd_matrices({n})"
    return arrays(len(lower[0]), -1, 1).map(square, title, is_member)


def probability_vectors(n: int, least: float = 0) -> Domain:
    """Arrays of n numbers, each at least `least`, that sum to 1."""
    _require(n >= 1 and 0 <= n * least <= 1, f"{n} numbers of at least {least} cannot sum to 1")

    def normalize(weights: np.ndarray) -> np.ndarray:
        weights = _flushed(weights)
        shares = weights / weights.sum() if weights.any() else np.full(n, 1 / n)
        return least + (1 - n * least) * shares

    def is_member(p: Any) -> bool:
        return np.shape(p) == (n,) and min(p) >= least - _ROUNDING and math.isclose(sum(p), 1)

    title = f"probability_vectors({n}, {least})" if least else f"probability_vectors({n})"
    return arrays(n, 0, 1).map(normalize, title, is_member)


def step_functions(
    jumps: int = 4, lo: float = -3, hi: float = 3, *, boolean: bool = False
) -> Domain:
    """StepFunctions with at most this many jumps, all in [lo, hi].

    Their values lie in [−1, 1], or are ±1 if `boolean`.
    """
    _require(jumps >= 1 and -math.inf < lo < hi < math.inf, "give jumps ≥ 1 and finite lo < hi")

    def assemble(entries: np.ndarray) -> StepFunction:
        entries = _flushed(entries)
        edges = np.unique(np.clip((lo + hi) / 2 + (hi - lo) / 2 * entries[:jumps], lo, hi))
        values: Any = entries[jumps : jumps + len(edges) + 1]
        if boolean:
            values = np.where(values < 0, -1, 1)
        changes = values[1:] != values[:-1]
        return StepFunction(edges[changes].tolist(), values[np.r_[True, changes]].tolist())

    title = f"step_functions({jumps}, {lo}, {hi}{', boolean=True' if boolean else ''})"
    return arrays(2 * jumps + 1, -1, 1).map(assemble, title)


def _flushed(entries: np.ndarray) -> np.ndarray:
    return np.where(abs(entries) < _NEGLIGIBLE, 0.0, entries)


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise ClaimError(message)
