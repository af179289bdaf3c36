"""Ready domains for common objects: finite structures, and images of boxes of numbers.

A size may be the name of another argument, as in `for_all(n=integers(2, 8), a=psd_matrices("n"))`.
"""

import math
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.polynomial import Chebyshev, HermiteE, Legendre

from harness.domains.boxes import SMALLEST_NORMAL, Arrays, arrays
from harness.domains.graphs import graphs as graphs
from harness.domains.graphs import trees as trees
from harness.domains.permutations import permutations as permutations
from harness.domains.protocol import Domain, Empty
from harness.domains.sized import sized
from harness.domains.subsets import subsets as subsets
from harness.domains.tables import boolean_functions as boolean_functions
from harness.domains.tables import set_families as set_families
from harness.gaussian.functions.steps import StepFunction
from harness.mistakes import ClaimError

_BASES: dict[str, Any] = {"chebyshev": Chebyshev, "legendre": Legendre, "hermite": HermiteE}
# Products of a few entries above this size cannot underflow.
_NEGLIGIBLE = SMALLEST_NORMAL**0.125
_ROUNDING = 1e-12


@sized(Arrays, "degree")
def polynomials(
    degree: Any, basis: Literal["chebyshev", "legendre", "hermite"] = "chebyshev"
) -> Domain:
    """NumPy series of at most this degree, with coefficients in [−1, 1] in an orthogonal basis.

    Extremal polynomials have huge monomial coefficients, which a search in that basis misses.
    The Hermite basis is the one that is orthonormal under the standard Gaussian.
    """
    if basis not in _BASES:
        raise ClaimError(f"unknown basis {basis!r}: choose {', '.join(_BASES)}")
    _require(degree >= 0, f"a degree is at least 0, not {degree}", Empty)
    norms = np.ones(degree + 1)
    if basis == "hermite":
        norms[1:] = np.cumprod(np.sqrt(np.arange(1, degree + 1)))
    return arrays(degree + 1, -1, 1).map(
        lambda coefficients: _BASES[basis](_flushed(coefficients) / norms),
        f"polynomials({degree}, {basis!r})",
    )


@sized(Arrays, "m", "n")
def frames(m: Any, n: Any) -> Domain:
    """m × n arrays with orthonormal rows."""
    _require(1 <= m <= n, f"{m} orthonormal rows do not fit in {n} dimensions", Empty)

    def orthonormalize(entries: np.ndarray) -> np.ndarray:
        q, r = np.linalg.qr(_flushed(entries).T)
        return (q * np.where(np.diag(r) < 0, -1, 1)).T  # these signs make the map continuous

    return arrays((m, n), -1, 1).map(
        orthonormalize,
        f"frames({m}, {n})",
        lambda u: np.shape(u) == (m, n) and np.allclose(np.inner(u, u), np.eye(m)),
    )


@sized(Arrays, "n")
def psd_matrices(n: Any, least_eigenvalue: float = 0) -> Domain:
    """s·LLᵀ + least_eigenvalue·I, for lower triangular L with entries in [−1, 1].

    The scale s is often 1, and reaches from 10⁻¹²⁵ to 10¹²⁵.
    """
    _require(least_eigenvalue >= 0, "psd_matrices needs least_eigenvalue ≥ 0")
    _require(n >= 1, "psd_matrices needs n ≥ 1", Empty)
    lower = np.tril_indices(n)

    def square(entries: np.ndarray) -> np.ndarray:
        factor = np.zeros((n, n))
        factor[lower] = _flushed(entries[1:])
        matrix = _scale(entries[0]) * (factor @ factor.T)
        # Beside a large matrix, rounding must not take an eigenvalue below a positive bound.
        lost = n * _ROUNDING * matrix.max() if least_eigenvalue else 0
        return matrix + (least_eigenvalue + lost * (lost > _ROUNDING)) * np.eye(n)

    def is_member(a: Any) -> bool:
        symmetric = np.shape(a) == (n, n) and np.allclose(a, np.transpose(a))
        allowed = least_eigenvalue - _ROUNDING * max(1, np.max(a))
        return symmetric and np.linalg.eigvalsh(a)[0] >= allowed

    title = f"psd_matrices({n}, {least_eigenvalue})" if least_eigenvalue else f"psd_matrices({n})"
    return _Scaled(1 + len(lower[0]), -1, 1).map(square, title, is_member)


@sized(Arrays, "n")
def probability_vectors(n: Any, least: float = 0) -> Domain:
    """Arrays of n numbers, each at least `least`, that sum to 1."""
    _require(
        n >= 1 and 0 <= n * least <= 1, f"{n} numbers of at least {least} cannot sum to 1", Empty
    )

    def normalize(weights: np.ndarray) -> np.ndarray:
        weights = _flushed(weights)
        shares = weights / weights.sum() if weights.any() else np.full(n, 1 / n)
        return least + (1 - n * least) * shares

    def is_member(p: Any) -> bool:
        return np.shape(p) == (n,) and min(p) >= least - _ROUNDING and math.isclose(sum(p), 1)

    title = f"probability_vectors({n}, {least})" if least else f"probability_vectors({n})"
    return arrays(n, 0, 1).map(normalize, title, is_member)


@sized(Arrays, "jumps")
def step_functions(
    jumps: Any = 4, lo: float = -3, hi: float = 3, *, boolean: bool = False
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


def _scale(coordinate: float) -> float:
    """1 up to ½, and then 10, 10⁸, 10²⁷, 10⁶⁴ and 10¹²⁵ at the tenths."""
    return float(10 ** round(math.copysign(max(10 * abs(coordinate) - 5, 0) ** 3, coordinate), 9))


class _Scaled(Arrays):
    """The first entry gives a scale, for which the ends are not simple."""

    def simplified(self, point: np.ndarray, accept: Callable[[Any], bool]) -> np.ndarray:
        point = super().simplified(point, accept)
        milder = (np.r_[math.copysign(tenths / 10, point[0]), point[1:]] for tenths in range(6, 10))
        return next((x for x in milder if abs(x[0]) < abs(point[0]) and accept(x)), point)


def _flushed(entries: np.ndarray) -> np.ndarray:
    return np.where(abs(entries) < _NEGLIGIBLE, 0.0, entries)


def _require(condition: bool, message: str, error: type[ClaimError] = ClaimError) -> None:
    if not condition:
        raise error(message)
