"""Exact calculus of polynomials under the standard Gaussian.

Polynomials are flint's `fmpq_mpoly`, and sympy polynomials with rational coefficients are converted
on entry. To stay rational, the basis is the monic He_J = √(J!)·H_J. The heat operator exp(−Δ/2)
sends x^J to He_J, so its inverse turns Hermite coefficients into ordinary ones.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import count
from typing import Any

import sympy
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from harness.gaussian.frames import rational, rational_matrix
from harness.gaussian.hermite import feature_count, hermite_sequence, multi_indices

Index = tuple[int, ...]


def coordinates(variables: int) -> tuple[fmpq_mpoly, ...]:
    """The coordinate functions x0, x1, ..., from which to build polynomials by arithmetic."""
    return _ring(variables).gens()


def exact_polynomial(p: Any, symbols: Sequence[sympy.Symbol] | None = None) -> fmpq_mpoly:
    """A sympy polynomial as flint's, in the given symbols, or else in its own, sorted by name."""
    if isinstance(p, fmpq_mpoly):
        return p
    p = sympy.sympify(p, strict=True)
    terms = _sympy_terms(p, symbols or _own_symbols(p))
    return _from_terms(dict(terms))


def as_sympy(p: fmpq_mpoly, symbols: Sequence[sympy.Symbol]) -> sympy.Expr:
    """The polynomial as a sympy expression in the given symbols."""
    terms = {index: sympy.Rational(int(c.p), int(c.q)) for index, c in _terms(p)}
    return sympy.Poly.from_dict(terms, *symbols).as_expr()


def expectation(p: Any) -> fmpq:
    """E[p(x)], from the moments E[x^{2j}] = (2j−1)!!."""
    terms = _terms(exact_polynomial(p))
    return sum((c * moment for index, c in terms if (moment := _moment(index))), fmpq(0))


def symbolic_expectation(p: sympy.Expr, over: Sequence[sympy.Symbol]) -> sympy.Expr:
    """E[p] over the given symbols only. The coefficients may hold roots and other symbols."""
    return sympy.expand(sympy.Add(*(c * _moment(index) for index, c in _sympy_terms(p, over))))


def symbolic_hermite(index: Sequence[int], arguments: Sequence[sympy.Expr]) -> sympy.Expr:
    """The orthonormal H_J at the given symbols or expressions, by the three-term recurrence."""
    factors = (_symbolic_factor(k)(x) for k, x in zip(index, arguments, strict=True))
    return sympy.expand(sympy.Mul(*factors))


def from_hermite(coefficients: Mapping[Index, Any]) -> fmpq_mpoly:
    """The polynomial Σ a_J·He_J, given {J: a_J}."""
    return _heat(_from_terms(coefficients), -1)


def hermite_combination(variables: int, coefficients: Sequence[Any]) -> fmpq_mpoly:
    """Σ a_J·He_J, with the a_J listed in the order of `multi_indices`."""
    degree = next(d for d in count() if feature_count(max(variables, 1), d) >= len(coefficients))
    indices = map(tuple, multi_indices(variables, degree).tolist())
    return from_hermite(dict(zip(indices, coefficients, strict=False)))


def to_hermite(p: Any) -> dict[Index, fmpq]:
    """The non-zero a_J in p = Σ a_J·He_J. The orthonormal coefficient is a_J·√(J!)."""
    return dict(_terms(_heat(exact_polynomial(p), 1)))


def hermite_parts(p: Any) -> list[fmpq_mpoly]:
    """The parts of pure Hermite degree 0, 1, ..., deg p, which sum to p."""
    p = exact_polynomial(p)
    parts: list[dict[Index, fmpq]] = [{} for _ in range(max(p.total_degree(), 0) + 1)]
    for index, coefficient in to_hermite(p).items():
        parts[sum(index)][index] = coefficient
    return [_heat(p.context().from_dict(part), -1) for part in parts]


def hermite_weights(p: Any) -> list[fmpq]:
    """The squared L2 norms of the Hermite parts of degree 0, 1, ..., deg p."""
    p = exact_polynomial(p)
    weights = [fmpq(0)] * (max(p.total_degree(), 0) + 1)
    for index, coefficient in to_hermite(p).items():
        weights[sum(index)] += coefficient**2 * math.prod(map(math.factorial, index))
    return weights


def compose(p: Any, matrix: Any) -> fmpq_mpoly:
    """The polynomial x ↦ p(Ux), for a rational matrix U with a row for each variable of p."""
    p, matrix = exact_polynomial(p), rational_matrix(matrix)
    if p.context().nvars() != matrix.nrows():
        raise ValueError(
            f"a polynomial in {p.context().nvars()} variables needs a matrix with as many rows, "
            f"not {matrix.nrows()}"
        )
    x = coordinates(matrix.ncols())
    rows = [sum(u * x_j for u, x_j in zip(row, x, strict=True)) for row in matrix.tolist()]
    return p.compose(*rows, ctx=_ring(matrix.ncols()))


@cache
def _symbolic_factor(degree: int) -> sympy.Lambda:
    t = sympy.Dummy()
    *_, last = hermite_sequence(sympy.Poly(t), degree, sqrt=sympy.sqrt)
    return sympy.Lambda(t, sympy.sympify(last).as_expr())


def _heat(p: fmpq_mpoly, time: int) -> fmpq_mpoly:
    """exp(time·Δ/2) applied to p. The series ends, as the Laplacian lowers the degree."""
    total = term = p
    for k in range(1, p.total_degree() // 2 + 1):
        laplacian = sum(term.derivative(i).derivative(i) for i in range(p.context().nvars()))
        term = laplacian * fmpq(time, 2 * k)
        total = total + term
    return total


def _moment(index: Index) -> int:
    if any(power % 2 for power in index):
        return 0
    return math.prod(math.prod(range(1, power, 2)) for power in index)


def _ring(variables: int) -> fmpq_mpoly_ctx:
    return fmpq_mpoly_ctx.get(("x", variables), "lex")


def _terms(p: fmpq_mpoly) -> list[tuple[Index, fmpq]]:
    return [(tuple(map(int, index)), c) for index, c in zip(p.monoms(), p.coeffs(), strict=True)]


def _from_terms(terms: Mapping[Index, Any]) -> fmpq_mpoly:
    lengths = {len(index) for index in terms}
    if len(lengths) != 1:
        raise ValueError(f"expected multi-indices of one length, not of lengths {sorted(lengths)}")
    exact = {tuple(map(int, index)): rational(c) for index, c in terms.items()}
    return _ring(lengths.pop()).from_dict(exact)


def _own_symbols(p: sympy.Basic) -> Sequence[sympy.Symbol]:
    if isinstance(p, sympy.Poly):
        return p.gens
    # Shorter names go first, so that x2 precedes x10.
    return sorted(p.free_symbols, key=lambda s: (len(s.name), s.name)) or [sympy.Dummy()]


def _sympy_terms(p: Any, symbols: Sequence[sympy.Symbol]) -> list[tuple[Index, sympy.Expr]]:
    try:
        return sympy.Poly(p, *symbols).terms()
    except sympy.PolynomialError as error:
        raise ValueError(f"{p} is not a polynomial in {', '.join(map(str, symbols))}") from error
