"""The forms in which a function may be given: text, a sympy expression, a step function."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias

from harness.formulas import vocabulary
from harness.formulas.expression import (
    MAX_FOLDED_BITS,
    MAX_FOLDED_DEGREE,
    ZERO,
    Expression,
    TooLarge,
    X,
    apply,
    fold,
    number,
    parts,
    rewritten,
    substituted,
    written_out,
)
from harness.formulas.names import refuse_unknown_names, unknown
from harness.formulas.reader import Reader
from harness.formulas.terms import Term, within_limits
from harness.gaussian.functions.steps import Number, StepFunction

if TYPE_CHECKING:
    import sympy

Function: TypeAlias = "str | sympy.Basic | StepFunction | Expression"

MOST_TERMS = 1000
_IMPLIED = "_"  # the variable of a function that is named alone


def as_expression(f: Function) -> Expression:
    """A function in any accepted form as an expression in x, with its polynomials multiplied out."""
    if isinstance(f, Expression):
        return f
    if not isinstance(f, Hashable):
        raise _wrong_type(f)
    return _converted(f)


@lru_cache(maxsize=64, typed=True)
def _converted(f: Any) -> Expression:
    if isinstance(f, StepFunction):
        return _from_steps(f.edges, f.values)
    return read_function(f) if isinstance(f, str) else _in_x(_from_sympy(f))


def _in_x(expression: Expression) -> Expression:
    names = sorted(expression.variables - {_IMPLIED}, key=lambda name: (name != "x", name))
    if len(names) > 1:
        raise ValueError(
            f"expected one variable, but found a second variable {names[1]!r} with {names[0]!r}"
        )
    in_x = substituted(expression, dict.fromkeys(expression.variables, X))
    return rewritten(rewritten(in_x, _continued), modellable)


def _continued(f: Expression) -> Expression:
    """sin(u)/u as the entire function sinc, which is 1 at u = 0."""
    if f.op == "mul" and f.args[0].op == "sin" and f.args[1] is (u := f.args[0].args[0]) ** -1:
        return apply("special", u, name="sinc")
    return f


class _OneVariableReader(Reader):
    """With one variable, `relu` means relu(x), and `1/2 x` is taken from left to right."""

    def ambiguous(self, *readings: str) -> None:
        pass

    def bare_function(self) -> Term:
        return Term("variable", text=_IMPLIED)


def read_function(text: str) -> Expression:
    reader = _OneVariableReader(re.sub(r"(?<![\\A-Za-z])[A-Za-z]+", lambda w: w[0].lower(), text))
    refuse_unknown_names(reader.tokens, "name")
    return _in_x(within_limits(reader.whole_text()))


def _from_sympy(f: Any) -> Expression:
    import sympy

    from harness.formulas.from_sympy import from_sympy

    if not isinstance(f, sympy.Basic):
        raise _wrong_type(f)
    f = f.expr if isinstance(f, sympy.Lambda) else f.as_expr() if f.is_Poly else f
    real, imag = from_sympy(f)
    for part in parts(real):
        if part.op in ("opaque", "special", "integral"):
            raise ValueError(unknown("name", (part.name or part.op).partition("(")[0]))
    if imag is not ZERO:
        raise ValueError("the function is not real")
    return real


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


def modellable(f: Expression) -> Expression:
    """The top of f in the primitives that a piecewise polynomial model knows."""
    if f.op in ("sum", "prod"):
        if (terms := written_out(f, MOST_TERMS)) is f:
            raise TooLarge(
                f"a {f.op} needs whole numbers as ends, within the limit of {MOST_TERMS}"
            )
        return rewritten(terms, modellable)
    if f.op not in ("mul", "power"):
        return f
    return fold(f.op, *f.args, expand=True) or (_power(*f.args) if f.op == "power" else f)


def _power(base: Expression, exponent: Expression) -> Expression:
    ratio = exponent.rational
    if exponent.varies:
        return vocabulary.exp(exponent * vocabulary.log(base))
    if base is ZERO and (ratio or 0) < 0:
        raise ValueError("the expression divides by zero")
    is_polynomial = base.op == "polynomial" and (exponent.integer or 0) > 0
    if abs(ratio or 0) > MAX_FOLDED_DEGREE or is_polynomial:
        raise TooLarge(
            f"a power is above the limit of {MAX_FOLDED_DEGREE}, or of {MAX_FOLDED_BITS} bits"
        )
    if ratio is not None and ratio.q > 1 and ratio.q % 2:  # an odd root of a negative is real
        mirrored = (-base) ** exponent * (-1 if ratio.p % 2 else 1)
        return vocabulary.where(base, base**exponent, mirrored)
    return base**exponent
