"""A sympy expression as one of ours. Only its form is read: sympy computes nothing here.

Sympy's numbers are complex, so each has a real and an imaginary part. What has no counterpart
becomes `opaque`, of which only algebra knows anything.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import sympy
from flint import fmpq, fmpq_poly

from harness.formulas import vocabulary as v
from harness.formulas.derivatives import NoDerivative, derivative
from harness.formulas.expression import (
    ONE,
    PI,
    ZERO,
    E,
    Expression,
    apply,
    combined,
    number,
    root,
    substituted,
    variable,
)

_CONSTANTS = {
    sympy.pi: PI,
    sympy.E: E,
    sympy.true: ONE,
    sympy.false: ZERO,
    sympy.GoldenRatio: (1 + number(5) ** v.HALF) / 2,
    sympy.EulerGamma: apply("special", name="const_euler"),
    sympy.Catalan: apply("special", name="const_catalan"),
}
_FUNCTIONS: dict[str, Callable[..., Expression]] = {
    **v.FUNCTIONS,
    "ite": v.FUNCTIONS["where"],
    "sinc": lambda u: v.where(abs_ := v.absolute(u), v.sin(abs_) / abs_, ONE),
    "acot": lambda u: v.where(v.absolute(u), v.atan(1 / u), PI / 2),
    "mod": lambda a, b: a - b * v.floor(a / b),
    "frac": lambda u: u - v.floor(u),
    "kroneckerdelta": v.COMPARISONS["="],
    "loggamma": lambda u: v.where(u, -v.log(v.rgamma(u)), _opaque("loggamma", u)),
    # For a negative n, sympy takes a limit that the gamma functions do not show.
    "binomial": lambda n, k: v.where(n + 1, v.binomial(n, k), _opaque("binomial", n, k)),
    **{n: lambda u, n=n: apply("special", u, name=n) for n in ("zeta", "erfi", "erfinv")},
}
_BINDERS = {sympy.Sum: "sum", sympy.Product: "prod", sympy.Integral: "integral"}
_MOST_COMPLEX_FACTORS = 64


class Complex(NamedTuple):
    real: Expression
    imag: Expression = ZERO

    def times(self, other: "Complex") -> "Complex":
        (a, b), (c, d) = self, other
        if b is ZERO or d is ZERO:
            return Complex(a * c, ZERO if b is d else a * d if b is ZERO else b * c)
        return Complex(a * c - b * d, a * d + b * c)


def name_of(symbol: sympy.Symbol) -> str:
    """Two dummies can share a name."""
    return f"{symbol.name}#{symbol.dummy_index}" if symbol.is_Dummy else symbol.name


def from_sympy(f: Any, known: Mapping[Any, Expression] | None = None) -> Complex:
    """Equal to f wherever both parts are defined. A Float stands for the decimal that was typed.

    `known` has values for some of its parts.
    """
    if known:
        marks = {part: sympy.Dummy(real=True) for part in known}
        values = {name_of(mark): known[part] for part, mark in marks.items()}
        with sympy.evaluate(False):
            marked = f.xreplace(marks)
        parts = from_sympy(marked)
        return Complex(*(substituted(part, values) for part in parts))
    if f.is_Symbol:
        return Complex(variable(name_of(f)))
    if f.is_Rational:
        return Complex(number(fmpq(int(f.p), int(f.q))))
    if f.is_Float:
        return Complex(number(Fraction(repr(float(f)) if f == type(f)(float(f)) else str(f))))
    if f is sympy.I or f in _CONSTANTS:
        return Complex(ZERO, ONE) if f is sympy.I else Complex(_CONSTANTS[f])
    try:
        return _compound(f)
    except (_NoCounterpart, NoDerivative):
        symbols = sorted(f.free_symbols, key=name_of)
        args, name = [variable(name_of(symbol)) for symbol in symbols], sympy.srepr(f)
        return Complex(_opaque(name, *args), _opaque(f"im {name}", *args))


class _NoCounterpart(Exception):
    pass


def _opaque(name: str, *args: Expression) -> Expression:
    return apply("opaque", *args, name=name)


def _real(f: Any) -> Expression:
    real, imag = from_sympy(f)
    if imag is not ZERO:
        raise _NoCounterpart
    return real


def _compound(f: Any) -> Complex:
    name = type(f).__name__.lower()
    if f.is_Add:
        return Complex(*(combined("add", p) for p in zip(*map(from_sympy, f.args), strict=True)))
    if f.is_Mul:
        return reduce(Complex.times, map(from_sympy, f.args))
    if isinstance(f, sympy.exp):
        return _exp(*from_sympy(f.exp))
    if f.is_Pow:
        return _power(from_sympy(f.base), from_sympy(f.exp), f.exp.is_integer)
    if isinstance(f, sympy.re | sympy.im | sympy.conjugate | sympy.Abs):
        a, b = from_sympy(f.args[0])
        size = v.absolute(a) if b is ZERO else (a**2 + b**2) ** v.HALF
        return (
            Complex(a, -b) if name == "conjugate" else Complex({"re": a, "im": b}.get(name, size))
        )
    if isinstance(f, sympy.CRootOf) and f.is_real:
        return Complex(root(fmpq_poly([int(c) for c in f.poly.all_coeffs()[::-1]]), f.index))
    if isinstance(f, sympy.Piecewise):
        cases = [(from_sympy(value), _real(condition)) for value, condition in f.args]
        parts = [v.piecewise(*((value[i], test) for value, test in cases)) for i in (0, 1)]
        return Complex(*parts) if any(z.imag is not ZERO for z, _ in cases) else Complex(parts[0])
    if type(f) in _BINDERS:
        return _over_ranges(_BINDERS[type(f)], from_sympy(f.function), f.limits)
    if isinstance(f, sympy.Derivative):
        return _differentiated(from_sympy(f.expr), f.variable_count)
    if isinstance(f, sympy.Subs):
        values = {name_of(s): _real(x) for s, x in zip(f.variables, f.point, strict=True)}
        return Complex(*(substituted(part, values) for part in from_sympy(f.expr)))
    if f.is_Relational:
        return Complex(v.COMPARISONS[f.rel_op.replace("==", "=")](*map(_real, f.args)))
    # A user's own Function("sin") is not the sine.
    if name in _FUNCTIONS and getattr(sympy, type(f).__name__, None) is type(f):
        try:
            return Complex(_FUNCTIONS[name](*map(_real, f.args)))
        except TypeError:  # with further arguments it is another function
            pass
    raise _NoCounterpart


def _exp(a: Expression, b: Expression) -> Complex:
    size = ONE if a is ZERO else v.exp(a)
    return Complex(size) if b is ZERO else Complex(size * v.cos(b), size * v.sin(b))


def _power(base: Complex, exponent: Complex, is_whole: bool | None) -> Complex:
    (a, b), (c, d) = base, exponent
    if b is ZERO and d is ZERO:
        if not is_whole and (a.rational or 0) < 0:
            return Complex((-a) ** c).times(_exp(ZERO, PI * c))
        return Complex(a**c)
    if b is ZERO and (a.rational or 0) > 0:
        return _exp(c * v.log(a), d * v.log(a))
    n = c.integer if d is ZERO else None
    if n is None or abs(n) > _MOST_COMPLEX_FACTORS:
        raise _NoCounterpart
    factor = base if n > 0 else Complex(a, -b).times(Complex(1 / (a**2 + b**2)))
    return reduce(Complex.times, [factor] * abs(n), Complex(ONE))


def _over_ranges(op: str, term: Complex, limits: Any) -> Complex:
    for symbol, *ends in limits:
        if len(ends) != 2 or (op == "prod" and term.imag is not ZERO):
            raise _NoCounterpart
        low, high = map(_real, ends)
        real, imag = (apply(op, part, low, high, name=name_of(symbol)) for part in term)
        term = Complex(real) if term.imag is ZERO else Complex(real, imag)
    return term


def _differentiated(f: Complex, orders: Any) -> Complex:
    for symbol, order in orders:
        if not (symbol.is_Symbol and order.is_Integer) or f.real.switches or f.imag.switches:
            raise _NoCounterpart
        for _ in range(order):
            f = Complex(*(derivative(part, name_of(symbol)) for part in f))
    return f
