"""Mehrotra's interior-point method on an orthonormal basis of the columns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg


class CertificationError(ArithmeticError):
    """No answer could be proved to be within the tolerance."""


@dataclass(frozen=True)
class Fit:
    """A minimiser with its dual vector u: |uᵢ| ≤ wᵢ and Aᵀu = 0, so y·u bounds every loss."""

    coef: np.ndarray
    loss: float
    gap: float
    dual: np.ndarray
    iterations: int


def least_absolute_deviations(
    A: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None, *, tolerance: float = 1e-7
) -> Fit:
    """Minimise Σ wᵢ|yᵢ − aᵢ·β| to a relative duality gap of at most `tolerance`."""
    y = np.asarray(y, dtype=float)
    weight = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, dtype=float)
    X, y = np.asarray(A, dtype=float) * weight[:, None], y * weight
    norms = np.linalg.norm(X, axis=0)
    norms[norms == 0] = 1
    Q, R, order = linalg.qr(X / norms, mode="economic", pivoting=True)
    rank = int(np.sum(np.abs(R.diagonal()) > 1e-13))
    Q, R, order = Q[:, :rank], R[:rank, :rank], order[:rank]
    beta = Q.T @ y
    r = y - Q @ beta
    a, s = np.ones(len(y)), np.ones(len(y))
    w = np.maximum(r, 0) + np.abs(r).mean()
    z = w - r
    for iteration in range(200):
        coef = np.zeros(X.shape[1])
        coef[order] = linalg.solve_triangular(R, beta) / norms[order]
        u = (a - s) / 2
        u -= Q @ (Q.T @ u)
        u /= max(1, np.abs(u).max())
        residual = y - X @ coef
        loss = np.abs(residual).sum()
        gap = (loss - residual @ u) / max(loss, 1e-6 * np.abs(y).sum(), 1e-300)
        if gap <= tolerance:
            return Fit(coef, float(loss), float(gap), u * weight, iteration)
        q = 1 / (z / a + w / s)
        gram = (Q.T * q) @ Q
        factor = linalg.cho_factor(gram + 1e-14 * np.diag(gram.diagonal()))
        mu = (a @ z + s @ w) / (2 * len(y))
        tz = tw = np.zeros(len(y))
        for _ in range(2):
            h = r - tw / s + tz / a
            db = linalg.cho_solve(factor, Q.T @ (q * h + (a - s) / 2))
            du = q * (h - Q @ db)
            dz, dw = (tz - z * du) / a - z, (tw + w * du) / s - w
            dual = 0.99 / max(0.99, (-du / a).max(), (du / s).max())
            primal = 0.99 / max(0.99, (-dz / z).max(), (-dw / w).max())
            ahead = (a + dual * du) @ (z + primal * dz) + (s - dual * du) @ (w + primal * dw)
            target = mu * (ahead / (2 * len(y) * mu)) ** 3
            tz, tw = target - du * dz, target + du * dw
        a, s, z, w = a + dual * du, s - dual * du, z + primal * dz, w + primal * dw
        beta = beta + primal * db
        r = y - Q @ beta
    raise CertificationError(f"the duality gap stayed at {gap:.1e}, above {tolerance:.1e}")
