"""Operations on rational polynomials. A variable is its position in their ring.

FLINT cannot be interrupted, so a `Meter` is told the cost of each large operation beforehand.
"""

from collections.abc import Callable, Iterable
from math import comb, prod
from typing import TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from harness.formulas.expression import TooLarge

Polynomial: TypeAlias = fmpq_mpoly
Ring: TypeAlias = fmpq_mpoly_ctx
Powers = tuple[tuple[Polynomial, int], ...]
Factored = tuple[fmpq, Powers]
Meter = Callable[[float], None]

MOST_UNITS = 100_000
MOST_FACTORED_TERMS = 2000


def unmetered(units: float) -> None:
    if units > MOST_UNITS:
        raise TooLarge("a polynomial is too large")


def ring_of(size: int) -> Ring:
    return fmpq_mpoly_ctx.get(("x", size), "lex")


def widened(p: Polynomial, ring: Ring) -> Polynomial:
    return p.project_to_context(ring)


def variables(*polynomials: Polynomial) -> set[int]:
    return {v for p in polynomials for v, d in enumerate(p.degrees()) if d > 0}


def degree(p: Polynomial, v: int) -> int:
    return int(p.degrees()[v])


def is_homogeneous(p: Polynomial) -> bool:
    return len({sum(monomial) for monomial in p.monoms()}) <= 1


def coefficients(p: Polynomial, v: int) -> list[Polynomial]:
    """Of the powers of one variable, from the lowest."""
    found, x = [], p.context().gen(v)
    while p:
        p, remainder = divmod(p, x)
        found.append(remainder)
    return found or [p]


def univariate(p: Polynomial) -> fmpq_poly:
    """A polynomial that has at most one variable."""
    values = [fmpq(0)] * (int(p.total_degree()) + 1)
    for monomial, c in zip(p.monoms(), p.coeffs(), strict=True):
        values[sum(monomial)] = c
    return fmpq_poly(values)


def in_variable(p: fmpq_poly, x: Polynomial) -> Polynomial:
    return sum((c * x**k for k, c in enumerate(p.coeffs()) if c), x * 0)


def words(p: Polynomial) -> float:
    """The length of a typical coefficient."""
    sample = (p.coefficient(k).height_bits() for k in range(0, len(p), 1 + len(p) // 4))
    return 1 + max(sample, default=0) / 64


def multiplied(p: Polynomial, q: Polynomial, spend: Meter) -> Polynomial:
    if (pairs := len(p) * len(q)) > 1000:
        spend(pairs * (words(p) * words(q)) ** 0.7 / 100_000)
    return p * q


def raised(p: Polynomial, n: int, spend: Meter) -> Polynomial:
    if n > 1 and p:
        size = len(variables(p))
        terms = min(comb(len(p) + n - 1, n), comb(n * int(p.total_degree()) + size, size), 10**12)
        spend(terms * (len(p) + 10) * (1 + n * (words(p) - 0.97)) / 30_000)
    return p**n


def expanded(powers: Iterable[tuple[Polynomial, int]], ring: Ring, spend: Meter) -> Polynomial:
    result = ring.constant(1)
    for p, n in powers:
        result = multiplied(result, raised(p, n, spend), spend)
    return result


def at_ratio(
    values: list[Polynomial], top: Polynomial, bottom: Polynomial, spend: Meter
) -> Polynomial:
    """bottomⁿ Σ valuesₖ (top/bottom)ᵏ, where k runs from 0 to n."""
    result, scale = values[-1], bottom**0
    for value in values[-2::-1]:
        scale = multiplied(scale, bottom, spend)
        result = multiplied(result, top, spend) + multiplied(value, scale, spend)
    return result


def composed(p: Polynomial, images: list[Polynomial], spend: Meter) -> Polynomial:
    growth = prod(
        comb(int(d) // 2 + len(image), len(image) - 1) if image else 1
        for d, image in zip(p.degrees(), images, strict=True)
        if d > 0
    )
    size = len(variables(*images))
    dense = comb(max(int(p.total_degree()), 0) + size, size)
    spend(0.02 + len(p) * min(growth, dense, 10**12) ** 0.6 * words(p) ** 0.5 / 6000)
    return p.compose(*images)


def factored(p: Polynomial, spend: Meter) -> Factored:
    """A constant, and factors that are primitive and lead with a positive term.

    They are irreducible, unless p is so large that the time to find them has no useful bound.
    """
    if p.is_constant():
        return (p.coefficient(0) if p else fmpq(0)), ()
    spend(factoring_cost(p))
    is_large = len(p) > MOST_FACTORED_TERMS and len(variables(p)) > 2
    constant, factors = p.factor_squarefree() if is_large else p.factor()
    return constant, tuple((f, int(n)) for f, n in factors)


def factoring_cost(p: Polynomial) -> float:
    *_, second, highest = sorted([0, 0, *map(int, p.degrees())]) if len(p) > 1 else (0, 0)
    return 0.03 + len(p) * words(p) ** 0.7 / 150 + (highest / 60) ** 2.5 + (second / 10) ** 2.5


def resultant(p: Polynomial, q: Polynomial, v: int, spend: Meter) -> Polynomial:
    """It is free of v, and of the form Ap + Bq. So it vanishes where both do."""
    spend(elimination_cost(p, q, v))
    return p.resultant(q, v)


def elimination_cost(p: Polynomial, q: Polynomial, v: int) -> float:
    m, n = degree(p, v), degree(q, v)
    others = variables(p, q) - {v}
    box = prod(n * degree(p, u) + m * degree(q, u) + 1 for u in others)
    total = n * int(p.total_degree()) + m * int(q.total_degree()) - m * n
    size = len(others) - (bool(others) and is_homogeneous(p) and is_homogeneous(q))
    sparse = comb(len(p) + n - 1, n) * comb(len(q) + m - 1, m)
    terms = min(box, comb(total + size, size), sparse, 10**12)
    length = 1 + n * (words(p) - 0.95) + m * (words(q) - 0.95)
    return 0.03 + terms ** min(1.4, 0.95 + min(m, n) / 6) * min(m, n) ** 1.5 * length / 11_000
