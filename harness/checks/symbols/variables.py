"""Finds the symbols that a check does not treat as numbers.

No number can stand for a variable: `subs`, `solve` and others take one and give a meaningless answer.
And a question about an expression's form has an answer that may be wrong for some of its values.
"""

import inspect
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import Any

import sympy

from harness.checks.rounding.copies import is_library
from harness.checks.symbols.forms import COMPARISONS, GENERIC, PLAIN, Questions

_SYMPY = str(Path(sympy.__file__).parent)
_HARNESS = str(Path(__file__).parents[2])
_WORDS = (
    "subs xreplace replace coeff coeff_monomial has evalf as_independent as_poly as_leading_term "
    "limit series nseries solve solveset nsolve linsolve roots collect apart degree LC poly "
    "resultant discriminant rem quo div charpoly lambdify is_polynomial"
)
_TAKE_VARIABLES = frozenset(_WORDS.split())
_CLASSES = ("Poly", "Limit", "Order")
_MOST_WRAPPERS = 2  # sympy's decorators, between the author and the function that was named


@dataclass(frozen=True)
class Uses:
    as_variables: set[str] = field(default_factory=set)
    by_form: dict[str, int] = field(default_factory=dict)  # with the line that asks


@contextmanager
def watching_symbols(symbols: Iterable[sympy.Symbol]) -> Iterator[Uses]:
    uses = Uses()
    questions = Questions(uses.by_form, symbols)

    def on_event(frame: FrameType, event: str, answer: Any) -> None:
        code = frame.f_code
        if event == "call":
            if variables := _variables_of(frame):
                uses.as_variables.update(map(str, variables))
            elif not is_library(code.co_filename):
                questions.on_entry(frame)
        elif event == "c_call":
            questions.builtin = answer.__name__
        elif event == "return" and (asker := _asker(frame, answer)):
            name, given = code.co_name, _arguments(frame)
            questions.on_answer(asker, name, given, answer, _variables_of(frame))

    earlier = sys.getprofile()
    sympy.Expr.__bool__ = _is_true
    sys.setprofile(on_event)
    try:
        yield uses
    finally:
        sys.setprofile(earlier if callable(earlier) else None)
        questions.close()
        del sympy.Expr.__bool__


def _is_true(expression: sympy.Expr) -> bool:
    """What Python answers anyway, but in a call that can be seen."""
    return True


def _asker(frame: FrameType, answer: Any) -> FrameType | None:
    """Who outside sympy gets this answer from it, if that may be an answer about form."""
    code, caller = frame.f_code, frame.f_back
    if code.co_name in GENERIC or code.co_name in COMPARISONS:
        caller = _caller(frame)
    elif type(answer) not in PLAIN or code.co_flags & inspect.CO_GENERATOR:
        return None
    if caller is None or caller.f_code.co_filename.startswith((_SYMPY, _HARNESS)):
        return None
    return caller if code.co_filename.startswith(_SYMPY) or code is _is_true.__code__ else None


def _variables_of(frame: FrameType) -> list[sympy.Symbol]:
    name = frame.f_code.co_name
    is_class = name == "__new__" and frame.f_code.co_qualname.startswith(_CLASSES)
    if (is_class or name in _TAKE_VARIABLES) and _is_called_by_the_author(frame):
        return list(_symbols(_variable_arguments(frame, 1 + is_class)))
    return []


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


def _arguments(frame: FrameType) -> list[Any]:
    plain, star, _, values = inspect.getargvalues(frame)
    given = [*map(values.get, plain), *(values.get(star) or () if star else ())]
    return [value for value in given if value is not None]


def _variable_arguments(frame: FrameType, skipped: int) -> list[Any]:
    """All but the expression itself, and for a substitution only what is replaced."""
    given = _arguments(frame)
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
