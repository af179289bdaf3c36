"""Finds the questions that a check asks about the form of an expression.

Python can branch only on plain values. So whenever a check gets a truth value, a number, a text or
a type out of an expression with symbols, it has learnt something that may be false for some of the
expression's values. Such an answer comes from a call into sympy, from an attribute, or from
`isinstance`, `type` or `is`. Each way is watched. The last four cost nothing until code names them.
"""

import dis
import inspect
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import cache
from itertools import pairwise
from numbers import Number
from types import CodeType, FrameType
from typing import Any

import sympy
from sympy.core.assumptions import _assume_defined as ASSUMPTIONS

from harness.checks.rounding.copies import is_library

# Their answers are sympy's own values, but hold only for most values of the symbols.
GENERIC = frozenset({"gcd", "lcm", "gcdex", "rank", "nullspace", "rref", "degree"})
COMPARISONS = frozenset({"__eq__", "__ne__"})
FORMATTING = frozenset({"FORMAT_VALUE", "FORMAT_SIMPLE", "FORMAT_WITH_SPEC", "CONVERT_VALUE"})
PLAIN = frozenset({bool, int, str, type(None)})
_SYMBOLIC = (sympy.Basic, sympy.MatrixBase)
# One of each kind of constant that an expression can turn into.
_CONSTANTS = sympy.sympify("0, 1, -1, 2, 1/2, 1/3, sqrt(2), sqrt(8), 1 + pi, pi, I, log(2), zoo")


class Questions(ExitStack):
    """Fills `lines` with the symbols that were asked about, and where. On exit it stops watching."""

    def __init__(self, lines: dict[str, int], symbols: Iterable[sympy.Symbol]) -> None:
        super().__init__()
        self.lines, self.symbols = lines, sympy.Tuple(*symbols)
        self.builtin = ""  # the last that was called

    def note(self, asker: FrameType, subjects: Iterable[Any], but: Iterable[Any] = ()) -> None:
        for subject in subjects:
            if isinstance(subject, sympy.Poly):  # its generators are no numbers
                subject = sympy.Tuple(*subject.coeffs())
            if isinstance(subject, _SYMBOLIC):
                for symbol in subject.free_symbols.difference(but):
                    self.lines.setdefault(str(symbol), asker.f_lineno)

    def on_answer(
        self, asker: FrameType, name: str, given: list[Any], answer: Any, variables: Iterable[Any]
    ) -> None:
        """A function of sympy's has returned, or has raised with None for an answer."""
        operands = [x for x in given if isinstance(x, (*_SYMBOLIC, Number))]
        step, following = _steps(asker.f_code)[asker.f_lasti]
        if name in COMPARISONS:
            # Equal forms have equal values, and no value is equal to None or to text.
            is_question = len(operands) == 2 and operands[0] != operands[1]
        elif name == "__hash__":  # a table that may lack the key is a comparison with each key
            is_question = step == "CONTAINS_OP" or (step == "CALL" and self.builtin == "get")
        elif name in GENERIC:
            is_question = True
        elif any(isinstance(x, sympy.MatrixBase) for x in given):  # its shape is no form
            is_question = name.startswith("is_") and answer is not True
        else:
            is_unused = step in FORMATTING or following == "POP_TOP" or name == "__init__"
            is_question = name == "_is_true" or not is_unused
        if is_question:
            self.note(asker, operands, but=variables)

    def on_entry(self, frame: FrameType) -> None:
        """The author's code begins to run."""
        names = _names(frame.f_code)
        if "is" in names:  # nothing shows what it compares
            self.note(frame, [self.symbols])
        for name, watched in (("isinstance", self._isinstance), ("type", self._type)):
            if name in names and name not in frame.f_globals:
                frame.f_globals[name] = watched()
                self.callback(frame.f_globals.pop, name)
        if "__getattribute__" not in vars(sympy.Basic) and any(map(_is_attribute, names)):
            sympy.Basic.__getattribute__ = self._getattribute()
            self.callback(delattr, sympy.Basic, "__getattribute__")

    def _isinstance(self) -> Any:
        def watched(value: Any, kinds: Any) -> bool:
            answer = isinstance(value, kinds)
            if _is_scalar(value) and any(isinstance(c, kinds) != answer for c in _CONSTANTS):
                self.note(sys._getframe(1), [value])
            return answer

        return watched

    def _type(self) -> Any:
        note = self.note

        class Watched(type):
            def __call__(cls, *args: Any) -> Any:
                note(sys._getframe(1), filter(_is_scalar, args))
                return type(*args)

            def __instancecheck__(cls, value: Any) -> bool:
                return isinstance(value, type)

        return Watched("type", (), {})

    def _getattribute(self) -> Any:
        def watched(expression: sympy.Basic, name: str) -> Any:
            answer, asker = object.__getattribute__(expression, name), sys._getframe(1)
            if is_library(asker.f_code.co_filename) or not _is_scalar(expression):
                return answer
            # What sympy deduces from the domain holds for every value, unless it is "unknown".
            is_deduced = name.removeprefix("is_") in ASSUMPTIONS and answer is not None
            if not (is_deduced or inspect.ismethod(answer) or isinstance(answer, _SYMBOLIC)):
                self.note(asker, [expression])
            return answer

        return watched


def _is_scalar(value: Any) -> bool:
    """An expression or a condition, which becomes a constant once its symbols are numbers."""
    is_container = isinstance(value, sympy.MatrixBase | sympy.Poly | sympy.Tuple | sympy.Set)
    return isinstance(value, sympy.Basic) and not is_container


def _is_attribute(name: str) -> bool:
    return name in ("__class__", "getattr", "hasattr") or not callable(
        getattr(sympy.Expr, name, len)
    )


@cache
def _names(code: CodeType) -> frozenset[str]:
    def implied() -> Iterator[str]:
        for operand, step in pairwise(dis.get_instructions(code)):
            if step.opname == "MATCH_CLASS":
                yield "__class__"
            if step.opname == "IS_OP" and _is_sympys_constant(str(operand.argval)):
                yield "is"

    return frozenset((*code.co_names, *implied()))


def _is_sympys_constant(name: str) -> bool:
    return any(isinstance(getattr(home, name, None), sympy.Basic) for home in (sympy, sympy.S))


@cache
def _steps(code: CodeType) -> dict[int, tuple[str, str]]:
    """At each offset, the name of the instruction and of the next one."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "PRECALL"]
    starts = [0, *(step.offset for step in steps[1:]), len(code.co_code)]
    names = [*(step.opname for step in steps), ""]
    return {
        offset: pair
        for (start, end), pair in zip(pairwise(starts), pairwise(names), strict=True)
        for offset in range(start, end)
    }
