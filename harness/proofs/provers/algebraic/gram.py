"""Gram matrices: found in floating point, then made exact.

The program maximises t subject to Σ weight · bᵀQb + Σ cₖ pₖ = target and Q ⪰ tI. If t > 0, rounding
keeps each Q positive. If t = 0, the bases shrink to the range of Q, and it is solved again.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from flint import fmpq, fmpq_mat

from harness.proofs.certificate import Rejected, require
from harness.proofs.provers.attempt import Budget
from harness.proofs.rules.algebraic.polynomials import Polynomial
from harness.proofs.rules.algebraic.squares import Square

if TYPE_CHECKING:
    import numpy as np

MOST_ROUNDS = 6
LEAST_MARGIN = 1e-8
KERNEL_EIGENVALUE = 1e-6


@dataclass(frozen=True)
class Block:
    """`weight`, the product of some inequalities, times squares of combinations of the basis."""

    positions: tuple[int, ...]
    weight: Polynomial
    basis: list[Polynomial]

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The upper triangle, column by column."""
        return [(i, j) for j in range(len(self.basis)) for i in range(j + 1)]

    def within(self, vectors: list[list[fmpq]]) -> Block:
        basis = [sum(c * b for c, b in zip(x, self.basis, strict=True) if c) for x in vectors]
        return Block(self.positions, self.weight, basis)


def kernel(matrix: fmpq_mat) -> list[list[fmpq]]:
    rows, pivots = _echelon(matrix)
    vectors = []
    for j in (j for j in range(matrix.ncols()) if j not in pivots):
        entries = {pivot: -row[j] for pivot, row in zip(pivots, rows, strict=True)} | {j: fmpq(1)}
        vectors.append([entries.get(k, fmpq(0)) for k in range(matrix.ncols())])
    return vectors


def _echelon(matrix: fmpq_mat) -> tuple[list[list[fmpq]], list[int]]:
    reduced, rank = matrix.rref()
    rows = reduced.tolist()[:rank]
    return rows, [next(j for j, x in enumerate(row) if x) for row in rows]


def as_squares(
    matrix: list[list[fmpq]], basis: list[Polynomial], positions: tuple[int, ...]
) -> tuple[list[Square], list[fmpq] | None]:
    """bᵀQb as squares, by Lagrange's method; or else a vector at which the form is negative."""
    rest, size = fmpq_mat(matrix), len(basis)
    squares, rows = [], {}
    for k in range(size):
        row, pivot = [rest[k, j] for j in range(size)], rest[k, k]
        if pivot > 0:
            rows[k] = [x / pivot for x in row]
            base = sum(c * b for c, b in zip(rows[k], basis, strict=True) if c)
            squares.append(Square(pivot, base, positions))
            rest -= fmpq_mat(size, 1, row) * fmpq_mat(1, size, rows[k])
        elif any(row):
            x = [fmpq(j == k) for j in range(size)]
            if not pivot:
                j = next(j for j in range(size) if row[j])
                x[j], x[k] = fmpq(1), -(rest[j, j] + 1) / (2 * row[j])
            for i in reversed(rows):
                x[i] = -sum(c * value for c, value in zip(rows[i], x, strict=True))
            return squares, x
    return squares, None


def solved_identity(
    target: Polynomial, blocks: list[Block], free: list[Polynomial], budget: Budget
) -> tuple[list[Square], list[fmpq]]:
    """Squares and numbers cₖ that add up to the target."""
    for _ in range(MOST_ROUNDS):
        blocks = [block for block in blocks if block.basis]
        program = _Program(target, blocks, free, budget)
        values, margin = program.solved()
        require(margin > -1e-6, "there is no sum of squares of this degree")
        if margin > LEAST_MARGIN and (exact := program.rounded(values, margin)):
            return exact
        smaller = [_in_range(*pair) for pair in zip(blocks, program.matrices(values), strict=True)]
        require(smaller != blocks, "the Gram matrices cannot be rounded")
        blocks = smaller
    raise Rejected("the Gram matrices stay singular")


class _Program:
    def __init__(
        self, target: Polynomial, blocks: list[Block], free: list[Polynomial], budget: Budget
    ) -> None:
        self.blocks, self.budget = blocks, budget
        sizes = [len(block.pairs) for block in blocks]
        self.entries = sum(sizes)
        require(self.entries, "no square is left")
        budget.spend(5 + (self.entries + len(free)) / 8 + sum(n**3 for n in sizes) / 150_000)
        self.columns = [
            block.weight * block.basis[i] * block.basis[j] * (1 + (i != j))
            for block in blocks
            for i, j in block.pairs
        ] + free
        self.scale = max(map(abs, target.coeffs()))
        self.target = target / self.scale
        monomials = dict.fromkeys(m for p in (target, *self.columns) for m in p.monoms())
        self.rows = {monomial: k for k, monomial in enumerate(monomials)}
        budget.spend(len(self.rows) ** 2 * (len(self.rows) + len(self.columns)) / 400_000)

    def solved(self) -> tuple[np.ndarray, float]:
        import clarabel
        import numpy as np
        from scipy import sparse

        self.matrix = np.zeros((len(self.rows), len(self.columns) + 1))
        for j, p in enumerate((*self.columns, self.target)):
            for monomial, c in zip(p.monoms(), p.coeffs(), strict=True):
                self.matrix[self.rows[monomial], j] = float(c)
        self.matrix, wanted = self.matrix[:, :-1], self.matrix[:, -1]
        count = len(self.columns)
        diagonal = np.array([i == j for block in self.blocks for i, j in block.pairs])
        entries = sparse.diags(np.where(diagonal, -1, -np.sqrt(2)), shape=(self.entries, count))
        cap = sparse.csr_matrix([[1.0]])
        rows = [[self.matrix, None], [None, cap], [entries, diagonal[:, None].astype(float)]]
        rows = [[x if x is None else sparse.csr_matrix(x) for x in row] for row in rows]
        cones = [clarabel.ZeroConeT(len(wanted)), clarabel.NonnegativeConeT(1)]
        cones += [clarabel.PSDTriangleConeT(len(block.basis)) for block in self.blocks]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_iter, settings.max_threads = False, 40, 1
        settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-10
        try:
            solution = clarabel.DefaultSolver(
                sparse.csc_matrix((count + 1, count + 1)),
                -np.eye(1, count + 1, count)[0],
                sparse.bmat(rows, format="csc"),
                np.concatenate([wanted, [1], np.zeros(self.entries)]),
                cones,
                settings,
            ).solve()
        except BaseException as error:  # a panic in the solver is not an `Exception`
            if type(error).__name__ != "PanicException":
                raise
            raise Rejected("the solver broke down") from None
        values = np.array(solution.x)
        is_solved = (
            np.isfinite(values).all() and abs(self.matrix @ values[:-1] - wanted).max() < 1e-5
        )
        require(is_solved, "there is no sum of squares of this degree")
        return values[:-1], float(values[-1])

    def matrices(self, values: np.ndarray | list[fmpq]) -> list[list[list[fmpq]]]:
        entries, found = iter(values), []
        for block in self.blocks:
            upper = dict(zip(block.pairs, entries, strict=False))
            span = range(len(block.basis))
            found.append([[upper[min(i, j), max(i, j)] for j in span] for i in span])
        return found

    def rounded(self, values: np.ndarray, margin: float) -> tuple[list[Square], list[fmpq]] | None:
        """Rounds every unknown, and then solves for a well-conditioned few of them exactly."""
        import numpy as np
        from scipy import linalg

        triangle, order = linalg.qr(self.matrix, mode="r", pivoting=True)
        sizes = abs(np.diag(triangle))
        pivots = [int(j) for j in order[: int((sizes > 1e-9 * sizes[0]).sum())]]
        for fineness in (2, 100, 100_000):
            self.budget.spend(1 + len(self.rows) ** 2 / 500 + self.entries / 30)
            unit = fmpq(2) ** int(np.log2(margin * float(self.scale) / fineness)) / self.scale
            exact = [round(x / float(unit)) * unit for x in values]
            rest = self.target - sum(c * p for c, p in zip(exact, self.columns, strict=True))
            system = fmpq_mat(len(self.rows), len(pivots) + 1)
            for j, p in enumerate((*(self.columns[k] for k in pivots), rest)):
                for monomial, c in zip(p.monoms(), p.coeffs(), strict=True):
                    system[self.rows[monomial], j] = c
            rows, leading = _echelon(system)
            if len(pivots) in leading:
                return None
            for row, j in zip(rows, leading, strict=True):
                exact[pivots[j]] += row[-1]
            exact = [x * self.scale for x in exact]
            parts = [
                as_squares(matrix, block.basis, block.positions)
                for block, matrix in zip(self.blocks, self.matrices(exact), strict=True)
            ]
            if all(direction is None for _, direction in parts):
                return [s for squares, _ in parts for s in squares], exact[self.entries :]
        return None


def _in_range(block: Block, matrix: list[list[fmpq]]) -> Block:
    """Guesses rational vectors that span the kernel of a Gram matrix, and keeps clear of them."""
    import numpy as np
    from scipy import linalg

    values, vectors = np.linalg.eigh(np.array(matrix, dtype=float))
    null = vectors[:, values < KERNEL_EIGENVALUE].T
    if not len(null):
        return block
    pivots = linalg.qr(null, mode="r", pivoting=True)[1][: len(null)]
    rows = np.linalg.solve(null[:, pivots], null)
    return block.within(kernel(fmpq_mat([[_simple(x) for x in row] for row in rows])))


def _simple(x: float) -> fmpq:
    guesses = (Fraction(x).limit_denominator(limit) for limit in (1, 4, 12, 60, 1000))
    best = next((q for q in guesses if abs(q - x) < 2e-3 / q.denominator), Fraction(x))
    return fmpq(*best.limit_denominator(10**4).as_integer_ratio())
