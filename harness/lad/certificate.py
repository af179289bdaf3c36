"""Judge a proposed solution on the caller's own data, trusting nothing about how it was found."""

from dataclasses import dataclass

import numpy as np

from harness.lad.problem import EPSILON, Solution

# Each entry of Aᵀu must vanish to this share of its column's size. Solutions reach about 1e-16,
# except along directions that were dropped as dependent.
_IMBALANCE = 1e-11
# A computed residual is uncertain by a few units in the last place of its terms.
_ROUNDING = 4 * EPSILON


class CertificationError(ArithmeticError):
    """No answer could be shown to be within the tolerance."""


@dataclass(frozen=True, eq=False)
class Fit:
    """A minimiser of Σ wᵢ|yᵢ − aᵢ·β|, with the evidence that loss − optimum ≤ gap·loss + rounding.

    Attributes:
        coef: the minimiser β.
        loss: the weighted sum of absolute residuals, recomputed from `coef` on all rows.
        gap: the relative duality gap between `loss` and the lower bound y·u.
        dual: u, with |uᵢ| ≤ wᵢ and Aᵀu = 0 to working precision.
        rounding: zero, unless the residuals are too near rounding error to resolve the gap, as in
            an exact fit. It is then the part of the absolute gap that is put down to rounding,
            which never exceeds 4ε·Σ wᵢ(|yᵢ| + |aᵢ|·|β|).
        rank: the number of directions in which the columns are independent to working precision.
        iterations: the Newton steps behind the answer.
    """

    coef: np.ndarray
    loss: float
    gap: float
    dual: np.ndarray
    rounding: float
    rank: int
    iterations: int


def certify(
    A: np.ndarray,
    y: np.ndarray,
    weight: np.ndarray,
    sizes: np.ndarray,
    solution: Solution,
    *,
    rank: int,
    tolerance: float,
) -> Fit:
    """The certified fit, or a CertificationError. `sizes` holds Σᵢ wᵢ|aᵢⱼ| for each column.

    Weak duality: any β has loss at least u·(y − Aβ) = y·u.
    """
    coef, dual = solution.coef, solution.dual.clip(-weight, weight)
    imbalance = dual @ A
    if not (np.abs(imbalance) <= _IMBALANCE * sizes).all():
        raise CertificationError("the dual vector is not orthogonal to the columns")
    residual = y - A @ coef
    loss = float(weight @ np.abs(residual))
    # y·u and r·u differ only by rounding. Take the lower, in a form free of cancellation.
    bound = float(dual @ residual + min(0, imbalance @ coef))
    if bound <= 0:
        dual, bound = np.zeros_like(dual), 0.0
    excess, rounding = max(loss - bound, 0.0), 0.0
    if excess > tolerance * loss:
        rounding = min(excess, _ROUNDING * float(weight @ np.abs(y) + sizes @ np.abs(coef)))
    gap = (excess - rounding) / loss if loss else 0.0
    if not (gap <= tolerance and np.isfinite(loss)):
        raise CertificationError(f"the duality gap stayed at {gap:.1e}, above {tolerance:.1e}")
    return Fit(coef, loss, gap, dual, rounding, rank, solution.iterations)
