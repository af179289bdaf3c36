"""Sound ways to show that an expression is zero, or has a sign, throughout a domain."""

import cmath
from collections.abc import Iterator

import sympy

from harness.checks.judging.balls import NotEnclosable, enclose
from harness.checks.judging.witnesses import Ranges, simple_points

# Expanding a polynomial in more variables after a change of variables can take minutes.
MOST_SUBSTITUTED_SYMBOLS = 4
MOST_PIECES = 2000
LARGEST_EXPONENT = 200


def is_zero(difference: sympy.Expr, *, thorough: bool) -> bool:
    return any(form == 0 for form in _forms(difference, thorough and _is_tame(difference)))


def _is_tame(expression: sympy.Expr) -> bool:
    """Sympy takes exp(n·x) for a polynomial of degree n in exp(x), and may never finish with it."""
    exponents = [power.exp for power in expression.atoms(sympy.exp, sympy.Pow)]
    numbers = (n for e in exponents for n in sympy.expand(e).atoms(sympy.Rational))
    return all(abs(number.p) <= LARGEST_EXPONENT for number in numbers)


def _forms(expression: sympy.Expr, thorough: bool) -> Iterator[sympy.Expr]:
    """Equal expressions, the cheap ones first."""
    yield expression
    yield (expanded := sympy.expand(expression))
    if expanded.is_polynomial() and expanded.free_symbols and not thorough:
        return
    if thorough or expanded.is_rational_function():
        yield sympy.expand(sympy.together(expanded).as_numer_denom()[0])
    if thorough:
        yield sympy.simplify(expression.rewrite(sympy.erfc, sympy.erf))
        yield sympy.simplify(sympy.expand(expression.rewrite(sympy.exp)))
        yield sympy.simplify(sympy.expand_complex(sympy.expand_trig(expanded)))
        if expanded.is_number and expanded.is_algebraic:
            # Zero is the one algebraic number whose minimal polynomial is x.
            x = sympy.Dummy()
            yield sympy.minimal_polynomial(expanded, x) - x


def has_sign(gap: sympy.Expr, ranges: Ranges, *, strict: bool, thorough: bool) -> bool:
    """Whether gap ≥ 0, or gap > 0 if strict, is proved. False does not mean that it fails."""

    def evident(form: sympy.Expr) -> bool:
        return bool(form.is_positive if strict else form.is_nonnegative)

    if not thorough:
        return evident(gap)
    if (gap.is_polynomial() and _is_square_sum(gap, strict)) or _is_positive_on_box(gap, ranges):
        return True
    return any(
        evident(form)
        for moved in filter(_is_tame, _moved_to_orthant(gap, ranges, strict))
        for form in (moved, sympy.factor(moved), sympy.expand(moved), sympy.simplify(moved))
    )


def _moved_to_orthant(gap: sympy.Expr, ranges: Ranges, strict: bool) -> Iterator[sympy.Expr]:
    """The gap in new variables t ≥ 0, the only kind of bound that sympy's assumptions know."""
    yield gap
    t = {symbol: sympy.Dummy(nonnegative=True) for symbol in ranges}
    ends = {symbol: domain.exact_bounds for symbol, domain in ranges.items()}
    above = {s: lo + t[s] for s, (lo, _) in ends.items() if lo.is_finite}
    below = {s: hi - t[s] for s, (_, hi) in ends.items() if hi.is_finite}
    yield gap.xreplace(below | above)
    yield gap.xreplace(above | below)
    if any(not power.exp.is_integer for power in gap.atoms(sympy.Pow)):
        yield gap.xreplace(below | above).xreplace({v: v**2 for v in t.values()})
    # This misses the upper ends, which continuity restores for a polynomial and ≥ alone.
    if gap.is_polynomial() and not strict and len(ranges) <= MOST_SUBSTITUTED_SYMBOLS:
        between = {s: (ends[s][0] + ends[s][1] * t[s]) / (1 + t[s]) for s in above if s in below}
        yield gap.xreplace(below | above | between)


def _is_square_sum(gap: sympy.Expr, strict: bool) -> bool:
    """Whether a quadratic has a positive semidefinite (if strict: definite) Gram matrix."""
    polynomial = gap.as_poly(*gap.free_symbols) if gap.free_symbols else None
    if polynomial is None or polynomial.total_degree() != 2 or not polynomial.domain.is_Numerical:
        return False
    form = polynomial.homogenize(sympy.Dummy())
    gram = sympy.hessian(form.as_expr(), form.gens)
    if not all(entry.is_Rational for entry in gram):
        return False
    return bool(gram.is_positive_definite if strict else gram.is_positive_semidefinite)


def _is_positive_on_box(gap: sympy.Expr, ranges: Ranges) -> bool:
    """Bisect a bounded domain until Arb sees that the gap is positive on every piece."""
    if not all(end.is_finite for domain in ranges.values() for end in domain.exact_bounds):
        return False
    try:
        pieces = [{s: [enclose(end).real for end in d.exact_bounds] for s, d in ranges.items()}]
        for _ in range(MOST_PIECES):
            piece = pieces.pop()
            balls = {symbol: lo.union(hi) for symbol, (lo, hi) in piece.items()}
            value = enclose(gap, balls)
            if not (value.imag.is_zero() and value.real > 0):
                widest = max(balls, key=lambda symbol: float(balls[symbol].rad()))
                middle = balls[widest].mid()
                pieces += [piece | {widest: [end, middle]} for end in piece[widest]]
            if not pieces:
                return True
    except NotEnclosable:
        pass
    return False


def carried_out(expression: sympy.Expr, ranges: Ranges) -> sympy.Expr:
    """With sums, derivatives and limits evaluated, and each integral that quadrature confirms.

    Sympy integrates some functions wrongly and gives no warning.
    """
    if not expression.has(sympy.Integral, sympy.Sum, sympy.Product, sympy.Derivative, sympy.Limit):
        return expression
    closed = {integral: integral.doit() for integral in expression.atoms(sympy.Integral)}
    confirmed = {i: value for i, value in closed.items() if _confirmed(i, value, ranges)}
    return expression.xreplace(confirmed).doit(integrals=False)


def _confirmed(integral: sympy.Integral, value: sympy.Expr, ranges: Ranges) -> bool:
    pairs = [(integral.subs(p).evalf(), value.subs(p).evalf()) for p in simple_points(ranges, 3)]
    numbers = [pair for pair in pairs if all(x.is_number and x.is_finite for x in pair)]
    return bool(numbers) and all(
        cmath.isclose(complex(x), complex(y), rel_tol=1e-6, abs_tol=1e-12) for x, y in numbers
    )
