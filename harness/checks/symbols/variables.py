"""Finds the symbols that a check does not treat as numbers.

No number can stand for a variable: `subs`, `solve` and others take one and give a meaningless answer.
And `==`, `if` and `gcd` answer for an expression's form, which may be wrong for some of its values.
"""

import inspect
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from numbers import Number
from pathlib import Path
from types import FrameType
from typing import Any

import sympy

_SYMPY = str(Path(sympy.__file__).parent)
_HARNESS = str(Path(__file__).parents[2])
_WORDS = (
    "subs xreplace replace coeff coeff_monomial has evalf as_independent as_poly as_leading_term "
    "limit series nseries solve solveset nsolve linsolve roots collect apart degree LC poly "
    "resultant discriminant rem quo div charpoly lambdify is_polynomial"
)
_TAKE_VARIABLES = frozenset(_WORDS.split())
_COMPARE = frozenset({"__eq__", "__ne__"})
_READ_FORM = _COMPARE | {"gcd", "lcm", "gcdex", "rank", "nullspace", "rref", "_is_true"}
_CLASSES = ("Poly", "Limit", "Order")
_MOST_WRAPPERS = 2  # sympy's decorators, between the author and the function that was named


@dataclass(frozen=True)
class Uses:
    as_variables: set[str] = field(default_factory=set)
    by_form: set[str] = field(default_factory=set)


@contextmanager
def watching_symbols() -> Iterator[Uses]:
    uses = Uses()

    def on_event(frame: FrameType, event: str, _: Any) -> None:
        if event != "call":
            return
        name = frame.f_code.co_name
        is_class = name == "__new__" and frame.f_code.co_qualname.startswith(_CLASSES)
        if (is_class or name in _TAKE_VARIABLES) and _is_called_by_the_author(frame):
            uses.as_variables.update(map(str, _symbols(_variable_arguments(frame, 1 + is_class))))
        elif name in _READ_FORM:
            uses.by_form.update(map(str, _symbols_read_by_form(frame)))

    earlier = sys.getprofile()
    sympy.Expr.__bool__ = _is_true
    sys.setprofile(on_event)
    try:
        yield uses
    finally:
        sys.setprofile(earlier if callable(earlier) else None)
        del sympy.Expr.__bool__


def _is_true(expression: sympy.Expr) -> bool:
    """What Python answers anyway, but in a call that can be seen."""
    return True


def _symbols_read_by_form(frame: FrameType) -> set[sympy.Symbol]:
    caller = _caller(frame)
    if caller is None or caller.f_code.co_filename.startswith((_SYMPY, _HARNESS)):
        return set()
    if not frame.f_code.co_filename.startswith((_SYMPY, __file__)):
        return set()
    given = [frame.f_locals[name] for name in inspect.getargvalues(frame).args]
    operands = [x for x in given if isinstance(x, sympy.Basic | sympy.MatrixBase | Number)]
    # Equal forms have equal values, and no value is equal to None or to text.
    if frame.f_code.co_name in _COMPARE and (len(operands) < 2 or operands[0] == operands[1]):
        return set()
    return {symbol for x in operands for symbol in getattr(x, "free_symbols", ())}


def _caller(frame: FrameType) -> FrameType | None:
    caller = frame.f_back
    for _ in range(_MOST_WRAPPERS):
        if caller and Path(caller.f_code.co_filename).stem in ("cache", "decorators", "decorator"):
            caller = caller.f_back
    return caller


def _is_called_by_the_author(frame: FrameType) -> bool:
    frames = frame, _caller(frame)
    is_sympy = [f is not None and f.f_code.co_filename.startswith(_SYMPY) for f in frames]
    return is_sympy == [True, False]


def _variable_arguments(frame: FrameType, skipped: int) -> list[Any]:
    """All but the expression itself, and for a substitution only what is replaced."""
    plain, star, _, values = inspect.getargvalues(frame)
    given = [*(values[name] for name in plain), *(values[star] if star else ())]
    given = [value for value in given if value is not None]
    if frame.f_code.co_name == "lambdify":
        return given[:1]
    if frame.f_code.co_name not in ("subs", "replace"):
        return given[skipped:]
    return [pair[0] for pair in given[1]] if isinstance(given[1], list | tuple) else given[1:2]


def _symbols(value: Any) -> Iterator[sympy.Symbol]:
    if isinstance(value, sympy.Symbol):
        yield value
    elif isinstance(value, list | tuple | set | Mapping):
        yield from (symbol for item in value for symbol in _symbols(item))
