"""The forms in which a function may be given: text, a sympy expression, a step function."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul
from typing import TYPE_CHECKING, Any, TypeAlias

from harness.formulas import vocabulary
from harness.formulas.expression import Expression, X, number
from harness.formulas.reader import read, second_variable, unknown_name
from harness.gaussian.functions.steps import Number, StepFunction

if TYPE_CHECKING:
    import sympy

Function: TypeAlias = "str | sympy.Basic | StepFunction | Expression"

_SYMPY_CONSTANTS = {"Pi": "pi", "Exp1": "e", "BooleanTrue": "true", "BooleanFalse": "false"}


def as_expression(f: Function) -> Expression:
    """The expression tree of a function in any accepted form."""
    if isinstance(f, Expression):
        return f
    if not isinstance(f, Hashable):
        raise _wrong_type(f)
    return _converted(f)


@lru_cache(maxsize=64, typed=True)
def _converted(f: Any) -> Expression:
    if isinstance(f, str):
        return read(f)
    if isinstance(f, StepFunction):
        return _from_steps(f.edges, f.values)

    import sympy

    if not isinstance(f, sympy.Basic):
        raise _wrong_type(f)
    f = f.expr if isinstance(f, sympy.Lambda) else f.as_expr() if f.is_Poly else f
    names = sorted(map(str, f.free_symbols), key=lambda name: (name != "x", name))
    if len(names) > 1:
        raise second_variable(*names[:2])
    return _from_sympy(f)


def _wrong_type(f: object) -> TypeError:
    return TypeError(
        f"expected a string, a sympy expression or a StepFunction, not {type(f).__name__}"
    )


def _from_steps(edges: Sequence[Number], values: Sequence[Number]) -> Expression:
    """A balanced search tree over the edges."""
    if not edges:
        return number(values[0])
    middle = len(edges) // 2
    return vocabulary.where(
        number(edges[middle]) - X,
        _from_steps(edges[:middle], values[: middle + 1]),
        _from_steps(edges[middle + 1 :], values[middle + 1 :]),
    )


def _from_sympy(f: Any) -> Expression:
    kind = type(f).__name__
    if f.is_Symbol:
        return X
    if f.is_Rational:
        return number(Fraction(f.p, f.q))
    if f.is_Float:  # it stands for the decimal that was typed
        return read(repr(float(f)) if f == type(f)(float(f)) else str(f))
    if kind in _SYMPY_CONSTANTS:
        return vocabulary.CONSTANTS[_SYMPY_CONSTANTS[kind]]
    if kind == "Piecewise":
        return vocabulary.piecewise(*((_from_sympy(a), _from_sympy(b)) for a, b in f.args))
    args = [_from_sympy(arg) for arg in f.args]
    if f.is_Add or f.is_Mul:
        return reduce(add if f.is_Add else mul, args)
    if f.is_Relational:
        return vocabulary.COMPARISONS[f.rel_op](*args)
    name = "where" if kind == "ITE" else kind.lower()
    if name not in vocabulary.FUNCTIONS:
        raise unknown_name(kind if args else str(f))
    return vocabulary.call(name, *args)
