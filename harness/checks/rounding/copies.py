"""A copy of a function that computes in another arithmetic.

The copy has the same bytecode. Its constants, defaults, closure and globals are translated, and so
are the author's own functions that it calls. A library is seen through a proxy.
"""

import ast
import builtins
import dis
import linecache
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import hypothesis
import numpy as np

MOST_ITEMS = 10_000  # a larger container stays as it is
_SHORT_BITS = 24

_LIBRARY_FOLDERS = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    *site.getsitepackages(),
    site.getusersitepackages(),
)
_OURS = str(Path(__file__).parents[2])
_CLAIM_FOLDERS = (f"{_OURS}/claims", f"{_OURS}/bench/suites")
_KEPT_MODULES = ("harness.checks.", "hypothesis.")
_SILENCED = (hypothesis.target, hypothesis.note, hypothesis.event)


def is_library(path: str) -> bool:
    is_installed = path.startswith((*_LIBRARY_FOLDERS, f"{_OURS}/", "<frozen"))
    return is_installed and not path.startswith(_CLAIM_FOLDERS)


def is_short(x: Any) -> Any:
    """Whether floats are short binary fractions, such as 3 or 0.375, which nothing has rounded."""
    mantissa, exponent = np.frexp(x)
    return (np.ldexp(mantissa, _SHORT_BITS) % 1 == 0) & (exponent > -_SHORT_BITS) | np.isinf(x)


def unrounded(x: np.ndarray) -> np.ndarray:
    """Of an array that was computed as a whole. Beside 10⁻²⁰, a 1 may be all that is left of a sum."""
    return is_short(x).all() | (x == 0) | np.isinf(x)


class Arithmetic:
    """Says what becomes of numbers and of calls into libraries."""

    builtins: dict[str, Any]

    def __init__(self) -> None:
        self.copies: dict[int, tuple[Any, Any]] = {}

    def number(self, x: Any) -> Any:
        """An int, a float or an array that was made before the check began."""
        raise NotImplementedError

    def call(self, function: Any, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        raise NotImplementedError

    def stand_in(self, kind: type) -> Any:
        return kind

    def translated(self, value: Any) -> Any:
        if isinstance(value, int | float | np.floating | np.integer | np.ndarray):
            return value if isinstance(value, bool) or _has_own_rules(value) else self.number(value)
        if id(value) not in self.copies:
            self.copies[id(value)] = value, self._copy(value)
        return self.copies[id(value)][1]

    def _copy(self, value: Any) -> Any:
        kind = type(value)
        if kind in (list, tuple) and len(value) <= MOST_ITEMS:
            return kind(map(self.translated, value))
        if kind is dict and len(value) <= MOST_ITEMS:
            return {key: self.translated(item) for key, item in value.items()}
        if isinstance(value, type):
            return self._class(value) if _is_the_authors(value) else self.stand_in(value)
        if _is_the_authors(kind) and hasattr(value, "__dict__"):
            copy = object.__new__(self.translated(kind))
            self.copies[id(value)] = value, copy
            vars(copy).update(self.translated(vars(value)))
            return copy
        if kind is MethodType and _is_the_authors(type(value.__self__)):
            return MethodType(*self.translated((value.__func__, value.__self__)))
        if kind in (staticmethod, classmethod):
            return kind(self.translated(value.__func__))
        if kind is partial:
            function, args, keywords = self.translated((value.func, value.args, value.keywords))
            return partial(function, *args, **keywords)
        if any(value is function for function in _SILENCED):
            return lambda *args, **keywords: None
        if hasattr(kind, "cache_info"):  # its cache holds floats
            return self.translated(value.__wrapped__)
        if kind is FunctionType and not is_library(_file_of(value)):
            return self._function(value)
        if kind is FunctionType and value.__module__.startswith(_KEPT_MODULES):
            return value
        is_plain_callable = kind is FunctionType or kind.__module__.startswith(
            ("builtins", "numpy")
        )
        if kind is ModuleType or kind.__module__.startswith("scipy.stats"):
            return Proxy(value, self)
        is_series = kind.__module__.startswith("numpy.polynomial")
        return (
            Proxy(value, self) if callable(value) and is_plain_callable and not is_series else value
        )

    def _class(self, kind: type) -> type:
        """A subclass with copies of the methods."""
        copy = type(kind.__name__, (kind,), {})
        self.copies[id(kind)] = kind, copy
        for base in reversed(kind.__mro__[:-1]):
            for name, member in vars(base).items():
                if not name.startswith("__") or name in ("__call__", "__post_init__"):
                    setattr(copy, name, self.translated(member))
        return copy

    def _function(self, function: FunctionType) -> FunctionType:
        code = function.__code__
        namespace = {
            "__builtins__": {**vars(builtins), **self.builtins, "__import__": self._import}
        }
        cells = tuple(CellType() for _ in code.co_freevars)
        copy = FunctionType(self._code(code), namespace, function.__name__, None, cells)
        self.copies[id(function)] = function, copy  # first, since it may call itself
        for name in (*_names(code), "__name__", "__package__"):
            if name in function.__globals__:
                namespace[name] = self.translated(function.__globals__[name])
        closure = zip(code.co_freevars, cells, function.__closure__ or (), strict=True)
        for name, cell, original in closure:
            with suppress(ValueError):  # an empty cell
                value = original.cell_contents
                cell.cell_contents = value if name == "__class__" else self.translated(value)
        copy.__defaults__ = self.translated(function.__defaults__)
        copy.__kwdefaults__ = self.translated(function.__kwdefaults__)
        return copy

    def _import(self, *args: Any, **keywords: Any) -> Any:
        return self.translated(builtins.__import__(*args, **keywords))

    def _code(self, code: CodeType) -> CodeType:
        folded = _folded(code.co_filename, code)
        constants = [
            self._code(constant)
            if isinstance(constant, CodeType)
            else eval(self._code(folded[index]), {})  # a few numbers and signs
            if index in folded
            else self.translated(constant)
            for index, constant in enumerate(code.co_consts)
        ]
        return code.replace(co_consts=tuple(constants))


class Proxy:
    """A module, a library's function or a distribution, as the copy sees it."""

    def __init__(self, target: Any, arithmetic: Arithmetic) -> None:
        vars(self).update(_target=target, _arithmetic=arithmetic)

    def __getattr__(self, name: str) -> Any:
        return self._arithmetic.translated(getattr(self._target, name))

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        result = self._arithmetic.call(self._target, args, keywords)
        is_distribution = type(result).__module__.startswith("scipy.stats") and hasattr(
            result, "sf"
        )
        return Proxy(result, self._arithmetic) if is_distribution else result


def _file_of(function: FunctionType) -> str:
    """Code that a library compiles as it runs, as networkx does, has no file of its own."""
    path = function.__code__.co_filename
    return function.__globals__.get("__file__") or path if path.startswith("<") else path


def _is_the_authors(kind: type) -> bool:
    """A plain class of the author's own, which rests on no library's."""
    return (
        kind is not object and type(kind) is type and all(map(_is_written_here, kind.__mro__[:-1]))
    )


def _is_written_here(kind: type) -> bool:
    path = getattr(sys.modules.get(kind.__module__), "__file__", None)
    is_heap_type = kind.__flags__ & (1 << 9) and kind.__module__ not in sys.stdlib_module_names
    return bool(is_heap_type) and not (path and is_library(path))


def _has_own_rules(value: Any) -> bool:
    """As an enum or a masked array has."""
    return not isinstance(value, np.generic) and type(value) not in (int, float, np.ndarray)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


@cache
def _folded(path: str, code: CodeType) -> dict[int, CodeType]:
    """Python works out `0.1 + 0.2 - 0.3` as it compiles. This is code for each such constant."""
    found = {}
    for step in dis.get_instructions(code):
        is_float = step.opcode in dis.hasconst and type(step.argval) is float
        if is_float and step.positions and step.positions.lineno:
            with suppress(SyntaxError, TypeError, ValueError, IndexError):
                tree = ast.parse(f"({_source_at(path, step.positions)})", mode="eval")
                if _gives(tree, step.argval):
                    found[step.arg] = compile(_Unfolded().visit(tree), path, "eval")
    return found  # type: ignore[return-value]


def _source_at(path: str, at: dis.Positions) -> str:
    lines = [line.encode() for line in linecache.getlines(path)[at.lineno - 1 : at.end_lineno]]  # type: ignore[operator]
    lines[-1] = lines[-1][: at.end_col_offset]
    return b"".join(lines)[at.col_offset :].decode()


def _gives(tree: ast.Expression, constant: float) -> bool:
    """Whether it is arithmetic on numbers with this result. The file may have changed since."""
    arithmetic = ast.BinOp | ast.UnaryOp | ast.Constant | ast.operator | ast.unaryop
    if isinstance(tree.body, ast.Constant) or not all(
        isinstance(node, arithmetic) for node in ast.walk(tree.body)
    ):
        return False
    return eval(compile(tree, "", "eval"), {}) == constant


class _Unfolded(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        """[x][0] is x, but the compiler leaves it alone."""
        unfolded = ast.parse(f"[{node.value!r}][0]", mode="eval").body
        for part in ast.walk(unfolded):
            vars(part).update(lineno=0, end_lineno=0)
        return unfolded
