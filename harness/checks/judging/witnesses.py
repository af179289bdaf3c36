"""Exact points, inside the domain, at which a symbolic relation is worth trying."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

import flint
import numpy as np
import sympy

from harness.checks.box import Box
from harness.checks.domains import Domain, Integers, Reals
from harness.checks.optimizer import minimize

Ranges = Mapping[sympy.Symbol, Domain]
Point = dict[sympy.Symbol, sympy.Expr]

MOST_ENUMERATED = 2000
EVALUATIONS_PER_SYMBOL = 1000
LARGEST_SIMPLE = 1000  # sympy would work out 2**n for any n
_BEYOND_THE_OPTIMIZER = [sign * 10.0**k for k in (9, 12, 15, 20, 30, 50, 100) for sign in (1, -1)]
_SIMPLE = [sympy.Rational(text) for text in "0 1 -1 2 -2 1/2 -1/2 3 5/7 -7/3 11".split()]  # noqa: SIM905


def ranges_of(symbols: Iterable[sympy.Symbol], domains: Mapping[str, Domain]) -> Ranges:
    """The declared domain of each symbol, or else the widest that its assumptions allow."""
    return {s: domains.get(str(s), _assumed(s)) for s in sorted(symbols, key=str)}


def _assumed(symbol: sympy.Symbol) -> Domain:
    step = 1 if symbol.is_integer and symbol.is_nonzero else 0
    lo = step if symbol.is_nonnegative else -math.inf
    hi = -step if symbol.is_nonpositive else math.inf
    return Integers(lo, hi) if symbol.is_integer else Reals(lo, hi)


def _admits(symbol: sympy.Symbol, domain: Domain, value: sympy.Expr) -> bool:
    return domain.contains(value) and sympy.check_assumptions(value, symbol) is True


def simple_points(ranges: Ranges, count: int) -> list[Point]:
    """Small numbers and ends of the domains, in varying combinations."""
    choices = {}
    for symbol, domain in ranges.items():
        lo, hi = domain.exact_bounds
        near = [lo, hi, (lo + hi) / 2, (2 * lo + 5 * hi) / 7, lo + 1, hi - 1]
        values = dict.fromkeys(v for v in (*_SIMPLE, *near) if v.is_finite)
        inside = [v for v in values if _admits(symbol, domain, v)]
        choices[symbol] = [v for v in inside if abs(v) <= LARGEST_SIMPLE] or inside
    if not all(choices.values()):
        return []
    if len(ranges) <= 1:
        return [{s: v} for s, values in choices.items() for v in values[:count]] or [{}]
    rng = np.random.default_rng(0)
    return [{s: v[rng.integers(len(v))] for s, v in choices.items()} for _ in range(count)]


def deciding_points(gap: sympy.Expr, ranges: Ranges, *, strict: bool) -> list[Point] | None:
    """Finitely many points that show every sign the gap takes on the domain, if such are known."""
    domains = ranges.values()
    if all(isinstance(d, Integers) for d in domains) and (
        math.prod(d.high - d.low + 1 for d in domains) <= MOST_ENUMERATED
    ):
        axes = [map(sympy.Integer, range(d.lo, d.hi + 1)) for d in domains]
        return [dict(zip(ranges, values, strict=True)) for values in itertools.product(*axes)]
    if len(ranges) > 1 or not gap.is_rational_function(*ranges):
        return None
    [(symbol, domain)] = ranges.items()
    values = _around_roots(gap, symbol, domain, strict)
    if values is None:
        return None
    lo, hi = domain.exact_bounds
    inside = [v for v in values if lo <= v <= hi and not (v == 0 and symbol.is_nonzero)]
    if not all(_admits(symbol, domain, v) for v in inside):
        return None
    return [{symbol: v} for v in inside]


def _around_roots(
    gap: sympy.Expr, x: sympy.Symbol, domain: Domain, strict: bool
) -> list[sympy.Expr] | None:
    """The ends, and a point of each stretch on which a rational function has one sign.

    A stretch whose point lies outside the domain either misses the domain or holds one of its ends.
    """
    numerator, denominator = sympy.together(gap).as_numer_denom()
    polynomial = sympy.Poly(numerator * denominator * x, x, extension=True)
    if polynomial.domain.is_AlgebraicField:
        polynomial = polynomial.lift()  # rational coefficients, and all the roots that it had
    if polynomial.is_zero or not all(c.is_Rational for c in polynomial.coeffs()):
        return None
    roots = _isolate_real_roots(polynomial)
    values = [end for end in domain.exact_bounds if end.is_finite]
    if isinstance(domain, Integers):
        values += [sympy.floor(low) + step for low, _ in roots for step in (-1, 0, 1, 2)]
    else:
        values += [_decimal_between(a, b) for (_, a), (b, _) in itertools.pairwise(roots)]
        values += [sympy.floor(roots[0][0]) - 1, sympy.ceiling(roots[-1][1]) + 1]
        values += [2 * value for value in values[-2:]]  # where a violation has grown past rounding
    values.sort(key=abs)
    if strict and not isinstance(domain, Integers):
        # A zero at which the sign does not change is a repeated root.
        values += polynomial.gcd(polynomial.diff()).sqf_part().real_roots()
    return [value for value in values if denominator.subs(x, value) != 0]


def _isolate_real_roots(polynomial: sympy.Poly) -> list[tuple[sympy.Rational, sympy.Rational]]:
    """Disjoint intervals, in order, shorter than 1. FLINT is far quicker at this than sympy."""
    whole = [int(c) for c in reversed(polynomial.clear_denoms()[1].sqf_part().all_coeffs())]
    with flint.ctx.workprec(64 + max(abs(c) for c in whole).bit_length()):
        balls = [z.real for z, _ in flint.fmpz_poly(whole).complex_roots() if z.imag.is_zero()]
    middles_and_radii = ((_exact(ball.mid()), _exact(ball.rad())) for ball in balls)
    return sorted((middle - radius, middle + radius) for middle, radius in middles_and_radii)


def _exact(ball: flint.arb) -> sympy.Rational:
    mantissa, exponent = ball.man_exp()
    return int(mantissa) * sympy.Integer(2) ** int(exponent)


def _decimal_between(a: sympy.Rational, b: sympy.Rational) -> sympy.Rational:
    """A short decimal strictly between a < b."""
    scales = (10**digits for digits in itertools.count())
    rounded = (sympy.floor(((a + b) * scale + 1) / 2) / scale for scale in scales)
    return next(value for value in rounded if a < value < b)


def promising_points(gap: sympy.Expr, ranges: Ranges) -> Iterator[Point]:
    """Simple points, then ever finer fractions near the least gap that floats can find."""
    yield from simple_points(ranges, 16)
    box = Box({str(symbol): domain for symbol, domain in ranges.items()})
    try:
        function = sympy.lambdify(list(ranges), gap, ["scipy", "numpy"], dummify=True)
    except (NotImplementedError, ValueError):
        return

    def height(x: Iterable[float]) -> float:
        try:
            value = complex(function(*map(np.float64, x)))
        except (ArithmeticError, NameError, TypeError, ValueError):
            return math.inf
        return value.real if math.isfinite(value.real) and not value.imag else math.inf

    def objective(u: np.ndarray) -> float:
        return height(box.points(box.from_cube(u)).values())

    with np.errstate(all="ignore"):
        budget = EVALUATIONS_PER_SYMBOL * min(len(ranges), 8)
        best = minimize(objective, box, [], budget, np.random.default_rng(0))
        found = list(box.points(box.from_cube(best)).values())
        if height(found) >= 0:
            lows, highs = zip(*((d.low, d.high) for d in ranges.values()), strict=True)
            far = (np.clip(size, lows, highs).tolist() for size in _BEYOND_THE_OPTIMIZER)
            found = next((x for x in far if height(x) < 0), found)
    for denominator in (10**k for k in (0, 1, 2, 3, 4, 6, 9, 12, 18)):
        values = [sympy.Rational(Fraction(v).limit_denominator(denominator)) for v in found]
        point = dict(zip(ranges, values, strict=True))
        if all(_admits(symbol, ranges[symbol], value) for symbol, value in point.items()):
            yield point
