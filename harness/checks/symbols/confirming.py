"""Sympy proposes closed forms for limits, integrals and sums, and our checker confirms them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import sympy
from sympy.concrete.gosper import gosper_term

from harness.formulas.expression import ZERO, Expression, substituted
from harness.formulas.from_sympy import from_sympy, name_of
from harness.proofs.bounds import bounds
from harness.proofs.certificate import Rejected, Step
from harness.proofs.goal import Goal
from harness.proofs.provers.portfolio import prove_by
from harness.proofs.rules.closed_forms import IntegralIs, LimitIs, SumIs, approaching, limit_of

UNITS = 1500  # for one closed form
_FAILURES = (Rejected, ArithmeticError, LookupError, NotImplementedError, TypeError, ValueError)

Known = dict[Any, Expression]


def confirmed(sides: list[sympy.Expr], context: Goal) -> Known:
    """Proved values, under the context's hypotheses, of the outermost limits, integrals and sums."""
    known: Known = {}
    for atom in (atom for side in sides for atom in _outermost(side)):
        with suppress(*_FAILURES, sympy.PolynomialError):
            if (value := _value(atom, context)) is not None:
                known[atom] = value
    return known


def _outermost(f: Any) -> Iterator[Any]:
    if isinstance(f, sympy.Limit | sympy.Integral | sympy.Sum):
        yield f
    elif not isinstance(f, sympy.Product | sympy.Subs | sympy.Derivative):
        yield from (atom for arg in f.args for atom in _outermost(arg))


def _real(f: Any, known: Known | None = None) -> Expression:
    real, imag = from_sympy(f, known)
    if imag is not ZERO:
        raise ValueError("not real")
    return real


def _end(x: Any, infinity: Any) -> Expression | None:
    return None if x == infinity else _real(x)


@lru_cache
def _value(atom: Any, context: Goal) -> Expression | None:
    if isinstance(atom, sympy.Limit):
        return _limit(atom, context)
    *inner, (old, low, high) = atom.limits
    # A new symbol cannot clash with a parameter, and tells sympy what is known of it.
    is_above_zero = low.is_extended_nonnegative and high.is_extended_nonnegative
    facts_of_sign = {"nonnegative": True} if is_above_zero else {}
    facts = {"integer" if isinstance(atom, sympy.Sum) else "real": True}
    t = sympy.Dummy(**facts, **facts_of_sign)
    body = (atom.func(atom.function, *inner) if inner else atom.function).subs(old, t)
    known = confirmed([body], context) if isinstance(atom, sympy.Integral) else {}
    f, body = _real(body, known), body.xreplace({part: _proposed(part) for part in known})
    find = _integrals if isinstance(atom, sympy.Integral) else _sums
    return next(
        (
            goal.value
            for goal, step in find(context, f, body, t, low, high)
            if prove_by(goal, step, UNITS)
        ),
        None,
    )


@lru_cache
def _proposed(atom: Any) -> Any:
    return atom.doit()


def _limit(atom: sympy.Limit, context: Goal) -> Expression | None:
    body, old, point, direction = atom.args
    t = sympy.Dummy(real=True)
    f, name = _real(body.subs(old, t)), name_of(t)
    sides = (
        [-int(sympy.sign(point))]
        if point.is_infinite
        else {"+": [1], "-": [-1]}.get(str(direction), [1, -1])
    )
    forms = [
        approaching(f, name, None if point.is_infinite else _real(point), side) for side in sides
    ]
    value = limit_of(context, forms[0], name)
    step = Step("leading_terms")
    return (
        value
        if all(prove_by(LimitIs(context, g, name, value), step, UNITS) for g in forms)
        else None
    )


def _generic(form: sympy.Expr) -> sympy.Expr:
    """The first case of a closed form that has several."""
    return form.replace(lambda part: part.is_Piecewise, lambda part: part.args[0].expr)


def _integrals(
    context: Goal, f: Expression, body: Any, t: Any, a: Any, b: Any
) -> Iterator[tuple[IntegralIs, Step]]:
    name, low, high = name_of(t), _end(a, -sympy.oo), _end(b, sympy.oo)
    primitive = _real(_generic(sympy.integrate(body, t)))
    if low and high:
        value = substituted(primitive, {name: high}) - substituted(primitive, {name: low})
        yield IntegralIs(context, f, name, low, high, value), Step("antiderivative", (primitive,))
    start, finish = (
        limit_of(context, approaching(primitive, name, *end), name)
        for end in ((low, 1), (high, -1))
    )
    step = Step("improper_antiderivative", (primitive, start, finish))
    yield IntegralIs(context, f, name, low, high, finish - start), step


def _sums(
    context: Goal, f: Expression, body: Any, k: Any, a: Any, b: Any
) -> Iterator[tuple[SumIs, Step]]:
    name, low, high = name_of(k), _real(a), _end(b, sympy.oo)
    if high is None:
        partial = _real(gosper_term(body, k) * body)
        finish = limit_of(context, approaching(partial, name, None, -1), name)
        value = finish - substituted(partial, {name: low})
        yield (
            SumIs(context, f, name, low, None, value),
            Step("telescoping_series", (partial, finish)),
        )
        return
    # A sum whose terms do not change with n is left to the prover's own induction.
    for n in sorted(b.free_symbols & body.free_symbols, key=str):
        closed = sympy.simplify(_generic(sympy.summation(body, (k, a, b))))
        factor = sympy.combsimp(closed.subs(n, n + 1) / closed) if closed else sympy.S.Zero
        rational = sympy.combsimp(body.subs(n, n + 1) / body) - factor
        ratio = sympy.cancel(gosper_term(sympy.factor(rational) * body, k) * rational)
        start = bounds(context)[name_of(n)].whole()[0]
        step = Step(
            "recurrence", (name_of(n), start, _real(factor), _real(sympy.factor(ratio)) * f)
        )
        yield SumIs(context, f, name, low, high, _real(closed)), step
