"""Judge a proposed solution on the caller's own data, trusting nothing about how it was found."""

from dataclasses import dataclass

import numpy as np

from harness.lad.layout import Matrix
from harness.lad.problem import EPSILON, Solution, tilted_loss

# Each entry of Aᵀu must vanish to this share of its column's size. Solutions reach about 1e-16,
# except along directions that were dropped as dependent.
_IMBALANCE = 1e-11
# A computed residual is uncertain by a few units in the last place of its terms.
_ROUNDING = 4 * EPSILON
# Rounding may excuse this share of the loss or, in a fit that is nearly exact, of the labels.
_EXCUSED_LOSS, _EXCUSED_LABELS = 1e-4, 1e-7
REMEDY = (
    "Centre the variables, drop columns that nearly repeat others, and look for rows with huge "
    "entries, such as a code for a missing value."
)


class CertificationError(ArithmeticError):
    """No answer could be shown to be within the tolerance."""


class PrecisionError(CertificationError):
    """The columns are so nearly dependent that float64 cannot hold or check the optimum."""


@dataclass(frozen=True, eq=False)
class Fit:
    """A minimiser of Σ wᵢ|yᵢ − aᵢ·β|, with the evidence that loss − optimum ≤ gap·loss + rounding.

    For a quantile τ, positive residuals count 2τ times, and negative ones 2(1 − τ) times.

    Attributes:
        coef: the minimiser β.
        loss: the weighted sum of absolute residuals, recomputed from `coef` on all rows.
        gap: the relative duality gap between `loss` and the lower bound y·u.
        dual: u, with −2(1 − τ)wᵢ ≤ uᵢ ≤ 2τwᵢ and Aᵀu = 0 to working precision.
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
    A: Matrix,
    y: np.ndarray,
    weight: np.ndarray,
    sizes: np.ndarray,
    solution: Solution,
    *,
    rank: int,
    tolerance: float,
    tilt: float = 0.0,
) -> Fit:
    """The certified fit, or a CertificationError. `sizes` holds Σᵢ wᵢ|aᵢⱼ| for each column.

    Weak duality: any β has loss at least u·(y − Aβ) = y·u.
    """
    coef = solution.coef
    dual = np.minimum(np.maximum(solution.dual, (tilt - 1) * weight), (tilt + 1) * weight)
    imbalance = dual @ A
    if not (np.abs(imbalance) <= _IMBALANCE * sizes).all():
        raise CertificationError("the dual vector is not orthogonal to the columns")
    residual = y - A @ coef
    loss = tilted_loss(residual, weight, tilt)
    # y·u and r·u differ only by rounding. Take the lower, in a form free of cancellation.
    bound = float(dual @ residual + min(0, imbalance @ coef))
    if bound <= 0:
        dual, bound = np.zeros_like(dual), 0.0
    excess, rounding = max(loss - bound, 0.0), 0.0
    if excess > tolerance * loss:
        labels, terms = float(weight @ np.abs(y)), float(sizes @ np.abs(coef))
        rounding = min(excess, _ROUNDING * (labels + terms))
        if rounding > max(_EXCUSED_LOSS * loss, _EXCUSED_LABELS * labels):
            raise PrecisionError(
                f"the terms of the fit are {terms / labels:.0e} times the labels and cancel, so "
                f"rounding hides its loss. {REMEDY}"
            )
    gap = (excess - rounding) / loss if loss else 0.0
    if not (gap <= tolerance and np.isfinite(loss)):
        raise CertificationError(f"the duality gap stayed at {gap:.1e}, above {tolerance:.1e}")
    return Fit(coef, loss, gap, dual, rounding, rank, solution.iterations)
