"""Finds the symbols that a check uses as variables, for which no number can stand.

`diff` refuses a number. But `subs`, `solve` and others take one and give a meaningless answer.
"""

import inspect
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

import sympy

_SYMPY = str(Path(sympy.__file__).parent)
_WORDS = (
    "subs xreplace replace coeff coeff_monomial has evalf as_independent as_poly as_leading_term "
    "limit series nseries solve solveset nsolve linsolve roots collect apart degree LC poly "
    "resultant discriminant rem quo div charpoly lambdify is_polynomial"
)
_TAKE_VARIABLES = frozenset(_WORDS.split())
_CLASSES = ("Poly", "Limit", "Order")
_MOST_WRAPPERS = 2  # sympy's decorators, between the author and the function that was named


@contextmanager
def watching_variables() -> Iterator[set[str]]:
    names: set[str] = set()

    def on_event(frame: FrameType, event: str, _: Any) -> None:
        if event != "call":
            return
        name = frame.f_code.co_name
        is_class = name == "__new__" and frame.f_code.co_qualname.startswith(_CLASSES)
        if (is_class or name in _TAKE_VARIABLES) and _is_called_by_the_author(frame):
            names.update(map(str, _symbols(_variable_arguments(frame, 1 + is_class))))

    earlier = sys.getprofile()
    sys.setprofile(on_event)
    try:
        yield names
    finally:
        sys.setprofile(earlier if callable(earlier) else None)


def _is_called_by_the_author(frame: FrameType) -> bool:
    caller = frame.f_back
    for _ in range(_MOST_WRAPPERS):
        if caller and Path(caller.f_code.co_filename).stem in ("cache", "decorators", "decorator"):
            caller = caller.f_back
    is_sympy = [f is not None and f.f_code.co_filename.startswith(_SYMPY) for f in (frame, caller)]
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
