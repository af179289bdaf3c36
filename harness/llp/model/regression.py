"""The linear regression that each step of the fit solves, with a row for each bag:

    y = A·u + c·offset + noise,    u ~ N(0, σ²I),    noise ~ N(0, φI),    c with a flat prior.

One eigendecomposition of A'A gives the solution and the evidence for every σ and φ. With many
columns, a Krylov subspace stands for the whole space.
"""

from collections.abc import Callable

import numpy as np

from harness.llp.halfspace import Points, dense

MOST_COLUMNS = 300  # that are decomposed in full
SPARSE_SHARE = 0.08  # of stored entries, above which a dense product is faster
KRYLOV_STEPS = 40


class Regression:
    """A = (matrix - offset·mean') diag(units) is orthogonal to the offset, and never formed.

    `pull` is added to A'y in the normal equations.
    """

    def __init__(
        self, matrix: Points, offset: np.ndarray, units: np.ndarray, y: np.ndarray, pull: np.ndarray
    ) -> None:
        n_bags, d = matrix.shape
        if d <= MOST_COLUMNS and matrix.size > SPARSE_SHARE * n_bags * d:
            matrix = dense(matrix)
        self.matrix, self.offset, self.units = matrix, offset, units
        self.mass = offset @ offset
        transposed = matrix.T
        self.mean = transposed @ offset / self.mass
        self.y = y - offset * (offset @ y / self.mass)
        moments = units * (transposed @ self.y)
        self.right_side = moments + pull

        if d <= MOST_COLUMNS:
            gram = transposed @ matrix - self.mass * np.outer(self.mean, self.mean)
            strengths, self.axes = np.linalg.eigh(gram * np.outer(units, units))
            self.n_unseen, self.unseen_strength = 0, 0.0
        else:
            strengths, self.axes = ritz_pairs(
                lambda u: units * (transposed @ self.times(u)), self.right_side
            )
            trace = ((matrix * matrix).sum(axis=0) - self.mass * self.mean**2) @ units**2
            self.n_unseen = max(min(n_bags - 1, d) - len(strengths), 0)
            self.unseen_strength = max(trace - strengths.sum(), 0) / max(self.n_unseen, 1)
        self.strengths = strengths.clip(min=0)
        self.moments = moments @ self.axes

    def times(self, u: np.ndarray, bags: np.ndarray | None = None) -> np.ndarray:
        """A·u for a vector or a matrix u, in all rows or in some."""
        weights = (self.units * u.T).T
        matrix, offset = self.matrix, self.offset
        if bags is not None:
            matrix, offset = matrix[bags], offset[bags]
        return matrix @ weights - np.multiply.outer(offset, self.mean @ weights)

    def variances(self, sigma: float | np.ndarray, noise: float) -> np.ndarray:
        """The posterior variance of u along each axis."""
        return 1 / (self.strengths / noise + 1 / sigma**2)

    def solve(self, sigma: float, noise: float) -> np.ndarray:
        return self.axes @ (self.variances(sigma, noise) / noise * (self.right_side @ self.axes))

    def log_evidence(self, sigmas: np.ndarray, noises: np.ndarray) -> np.ndarray:
        """log p(y | σ, φ) for each pair, up to a constant."""
        ratios = sigmas**2 / noises
        growth = 1 + np.outer(ratios, self.strengths)
        unexplained = self.y @ self.y - ratios * (self.moments**2 / growth).sum(axis=1)
        volume = np.log(growth).sum(axis=1) + (len(self.y) - 1) * np.log(noises)
        volume += self.n_unseen * np.log1p(ratios * self.unseen_strength)
        return -(volume + unexplained / noises) / 2

    def left_out(
        self, bags: np.ndarray, sigma: float, noise: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each of these bags, the residual and the variance of a prediction made without it."""
        along, shrinkage = self.times(self.axes, bags), self.variances(sigma, noise) / noise
        leverage = (along**2 @ shrinkage + self.offset[bags] ** 2 / self.mass).clip(max=0.999)
        residuals = self.y[bags] - along @ (shrinkage * self.moments)
        return residuals / (1 - leverage), noise * leverage / (1 - leverage)


def ritz_pairs(
    apply: Callable[[np.ndarray], np.ndarray], start: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues and eigenvectors of a symmetric map, within the Krylov space of `start`."""
    basis, projected = np.zeros((KRYLOV_STEPS, len(start))), np.zeros((KRYLOV_STEPS,) * 2)
    size, vector, least = 0, start, 0.0
    while size < KRYLOV_STEPS and (length := np.linalg.norm(vector)) > least:
        basis[size] = vector / length
        vector, found = apply(basis[size]), basis[: size + 1]
        projected[size, : size + 1] = found @ vector
        vector -= projected[size, : size + 1] @ found
        vector -= (found @ vector) @ found  # once more, or rounding undoes the orthogonality
        size, least = size + 1, 1e-8 * np.abs(projected).max()
    values, vectors = np.linalg.eigh(projected[:size, :size], UPLO="L")
    return values, basis[:size].T @ vectors
