"""Sympy's closed forms for sums, integrals and limits are proposals, and some are wrong."""

import cmath
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from typing import Any

import sympy
from flint import ctx

from harness.checks.judging.balls import enclose
from harness.formulas.balls import PRECISIONS

CALCULUS = (sympy.Sum, sympy.Product, sympy.Integral, sympy.Limit)
_DIGITS = 30
_AGREEMENT = 1e-9
_APPROACH = (30, 60)  # a limit is looked at from these many digits away
_FAILURES = (ArithmeticError, AttributeError, NotImplementedError, TypeError, ValueError)

# While a check runs: each sum, integral or limit that sympy works out for it, with the result.
worked_out: ContextVar[list[tuple[Any, Any]] | None] = ContextVar("worked_out", default=None)


@contextmanager
def watching_sympy() -> Iterator[None]:
    """`integrate`, `summation`, `limit` and `simplify` all end in one of these `doit` methods."""

    def watched(doit: Callable[..., Any]) -> Callable[..., Any]:
        def method(self: Any, *args: Any, **hints: Any) -> Any:
            record, token = worked_out.get(), worked_out.set(None)  # not the steps within it
            try:
                result = doit(self, *args, **hints)
            finally:
                worked_out.reset(token)
            if record is not None and result != self and isinstance(result, sympy.Expr):
                record.append((self, result))
            return result

        return method

    with ExitStack() as stack:
        for kind in CALCULUS:
            stack.callback(setattr, kind, "doit", kind.doit)
            kind.doit = watched(kind.doit)
        yield


def estimate(constant: sympy.Expr) -> complex | None:
    """From Arb where it can be had, and else where sympy's closed form and its numerics agree."""
    with ctx.workprec(PRECISIONS[0]):
        if (ball := enclose(constant)).is_finite() and ball.rel_one_accuracy_bits() > 40:
            return complex(ball) if not ball.contains(0) else 0j
    with suppress(*_FAILURES):
        number = numerically(constant)
        if not constant.has(*CALCULUS):
            return number
        closed = complex(constant.doit().evalf(_DIGITS))
        return closed if number is not None and agree(number, closed) else None
    return None


def numerically(constant: sympy.Expr) -> complex | None:
    """By quadrature, extrapolation and approach, without closed forms."""
    with suppress(*_FAILURES):
        values = {limit: _approached(limit) for limit in constant.atoms(sympy.Limit)}
        return complex(constant.xreplace(values).evalf(_DIGITS // 2))
    return None


def agree(first: complex, second: complex, tolerance: float = _AGREEMENT) -> bool:
    return cmath.isclose(first, second, rel_tol=tolerance, abs_tol=1e-14)


def _approached(limit: sympy.Limit) -> sympy.Expr:
    f, t, point, direction = limit.args
    sides = {"+": [1], "-": [-1]}.get(str(direction), [1, -1])
    steps = [sympy.Float(10, 8 * digits) ** digits for digits in _APPROACH]
    if point.is_infinite:
        places = [sympy.sign(point) * step for step in steps]
    else:
        places = [point + side / step for side in sides for step in steps]
    values = [f.subs(t, place).evalf(_DIGITS) for place in places]
    if not all(agree(complex(value), complex(values[-1])) for value in values):
        raise ValueError("the limit does not settle")
    return values[-1]
