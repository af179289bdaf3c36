"""Rewrites a constant such as 1 − Φ(1000), which cancels at every precision, in terms of erfc."""

from collections import defaultdict
from collections.abc import Iterator

from flint import fmpq

from harness.formulas.balls import Point, Undefined, value
from harness.formulas.expression import (
    ONE,
    Expression,
    TooLarge,
    apply,
    combined,
    parts,
    substituted,
)


def through_erfc(f: Expression, point: Point) -> Expression:
    """An expression with the same value at the point."""
    exact = {name: x for name, x in point.items() if isinstance(x, Expression)}
    if not (f.variables <= exact.keys() and any(part.op == "erf" for part in parts(f))):
        return f
    try:
        return _regrouped(substituted(f, exact))
    except (TooLarge, Undefined):  # the latter may be in a branch that is not taken
        return f


def _regrouped(f: Expression) -> Expression:
    """Each erf(u) with |u| > 1 becomes ±(1 − erfc|u|), and like terms are added exactly."""
    coefficients: defaultdict[Expression, fmpq] = defaultdict(fmpq)
    for term, coefficient in _terms(f, fmpq(1)):
        coefficients[term] += coefficient
    return combined("add", [term * coefficient for term, coefficient in coefficients.items()])


def _terms(f: Expression, scale: fmpq) -> Iterator[tuple[Expression, fmpq]]:
    factors = [arg.rational for arg in f.args] if f.op == "mul" else [None, None]
    if f.variables:  # the term of a sum or an integral
        yield f, scale
    elif f.rational is not None:
        yield ONE, scale * f.rational
    elif f.op == "add":
        yield from (term for arg in f.args for term in _terms(arg, scale))
    elif factors[0] is not None:
        yield from _terms(f.args[1], scale * factors[0])
    elif factors[1] is not None:
        yield from _terms(f.args[0], scale * factors[1])
    elif f.op == "erf" and abs(u := value(f.args[0], {})) > 1:
        side = 1 if u > 0 else -1
        yield ONE, scale * side
        yield apply("special", f.args[0] * side, name="erfc"), -scale * side
    else:
        yield f.with_args([_regrouped(arg) for arg in f.args]), scale
