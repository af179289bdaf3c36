"""Values as strict JSON.

Plain numbers, strings and lists stand for themselves; anything else is {"type": content}.
Reading builds only the types listed here, and runs no code from the file.
"""

import base64
import dataclasses
import enum
import math
import sys
import zlib
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from operator import index as index_of
from typing import Any

import flint
import numpy as np
import sympy

from harness.checks.rounding.copies import is_library
from harness.checks.values import is_plain_graph

MOST_LISTED = 1000  # elements; a larger array is packed
MOST_PACKED = 1_000_000  # bytes
MOST_ELEMENTS = 10**8
MOST_VERTICES = 10**6
_MATHEMATICS = ("harness.gaussian", "harness.llp", "harness.sq")
_OPERATIONS = ("Add", "Mul", "Pow")
_SERIES = {
    name: getattr(np.polynomial, name) for name in np.polynomial.__all__ if name[0].isupper()
}


class Unstorable(Exception):
    pass


def encode(value: Any, home: str = "") -> Any:
    def each(items: Any) -> list[Any]:
        return [encode(item, home) for item in items]

    kind = type(value)
    # The claim's module is named after its path, which differs between machines.
    named = ["" if kind.__module__ == home else kind.__module__, kind.__name__]
    if value is None or kind is bool or (kind is str and value.isprintable()):
        return value
    if kind is int:
        return value if abs(value) <= 2**53 else {"int": hex(value)}
    if kind is float:
        return value if math.isfinite(value) else {"float": str(value)}
    if kind is list:
        return each(value)
    if kind in (tuple, set, frozenset):
        return {kind.__name__: each(value)}
    if kind is dict:
        return {"dict": each(value.items())}
    if kind in (str, bytes):
        return {kind.__name__: list(map(ord, value) if kind is str else value)}
    if kind in (Fraction, flint.fmpq, flint.fmpz):
        return {kind.__name__: each((int(value.numerator), int(value.denominator)))}
    if kind in (complex, Decimal):
        return {kind.__name__: str(value)}
    if kind is np.ndarray and value.size > MOST_LISTED and value.dtype.kind in "biufc":
        return _pack(value)
    if kind is np.ndarray or isinstance(value, np.generic):
        return {"array": [str(value.dtype), list(value.shape), each(value.ravel().tolist())]}
    if kind in _SERIES.values():
        return {"series": [kind.__name__, *each((value.coef, value.domain, value.window))]}
    if isinstance(value, sympy.MatrixBase):
        return {"Matrix": each(value.tolist())}
    if isinstance(value, sympy.Basic):
        return _encode_expression(value)
    if is_plain_graph(value):
        return {"graph": {"order": len(value), "edges": [list(edge) for edge in value.edges]}}
    if not _is_record_of_ours(kind):
        raise Unstorable
    if isinstance(value, enum.Enum):
        return {"enum": [*named, value.name]}
    if dataclasses.is_dataclass(value):
        fields = {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.init}
        return {"record": [*named, encode(fields, home)]}
    return {"record": [*named, encode(value._asdict(), home)]}


def _pack(array: np.ndarray) -> Any:
    packed = zlib.compress(array.tobytes(), 1)
    if len(packed) > MOST_PACKED:
        raise Unstorable
    return {"packed": [array.dtype.str, list(array.shape), base64.b64encode(packed).decode()]}


def _is_record_of_ours(kind: Any) -> bool:
    """A library's constructor might do anything with what a file gives it."""
    if not isinstance(kind, type):
        return False
    path = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    is_ours = kind.__module__.startswith(_MATHEMATICS) or not (
        is_library(path) or kind.__module__ in sys.builtin_module_names
    )
    is_named_tuple = issubclass(kind, tuple) and hasattr(kind, "_asdict")
    return issubclass(kind, enum.Enum) or (
        is_ours and (dataclasses.is_dataclass(kind) or is_named_tuple)
    )


def _operation(name: str) -> Any:
    kind = getattr(sympy if name in _OPERATIONS else sympy.functions, name, None)
    return kind if isinstance(kind, type) and issubclass(kind, sympy.Expr) else None


def _encode_expression(value: sympy.Basic) -> Any:
    name = type(value).__name__
    if value.is_Rational:
        return {"Rational": [encode(int(value.p)), encode(int(value.q))]}
    if value.is_Symbol:
        return {"Symbol": [value.name, encode(value.assumptions0)]}
    if getattr(sympy.S, name, None) is value:
        return {"constant": name}
    if isinstance(value, sympy.CRootOf):
        return {"CRootOf": [encode([int(c) for c in value.poly.all_coeffs()]), value.index]}
    if _operation(name) is type(value):
        return {"expression": [name, *map(_encode_expression, value.args)]}
    raise Unstorable


def decode(item: Any, home: str) -> Any:
    if isinstance(item, list):
        return [decode(part, home) for part in item]
    if not isinstance(item, dict):
        return item
    [(tag, content)] = item.items()
    if tag == "graph":
        return _read_graph(**content)
    content = decode(content, home)
    if tag not in ("enum", "record"):
        return _READERS[tag](content)
    module, name, state = content
    kind = _find(module or home, name)
    if not _is_record_of_ours(kind):
        raise TypeError(f"{name} is not a record")
    return kind[state] if issubclass(kind, enum.Enum) else kind(**state)


def _find(module: str, name: str) -> Any:
    """A class of the library is found by its name, wherever a release has put it."""
    package = ".".join(module.split(".")[:2])
    homes = (
        [m for m in list(sys.modules) if m.startswith(package)] if package in _MATHEMATICS else []
    )
    found = (vars(sys.modules[home]).get(name) for home in (module, *homes) if home in sys.modules)
    return next(filter(None, found), None)


def _expressions(items: Any) -> list[sympy.Basic]:
    """Sympy reads a string by running it, even one that is deep inside an argument."""
    if not all(isinstance(item, sympy.Basic) for item in items):
        raise TypeError("a part of an expression is not an expression")
    return list(items)


def _read_constant(name: str) -> sympy.Basic:
    [constant] = _expressions([getattr(sympy.S, name)])
    return constant


def _read_root(content: list[Any]) -> sympy.Basic:
    coefficients, index = content
    return sympy.CRootOf(
        sympy.Poly([*map(index_of, coefficients)], sympy.Symbol("x")), index_of(index)
    )


def _read_graph(order: int, edges: list[list[int]]) -> Any:
    import networkx as nx

    if not 0 <= index_of(order) <= MOST_VERTICES:
        raise ValueError("a graph has too many vertices")
    graph = nx.empty_graph(order)
    graph.add_edges_from((range(order)[u], range(order)[v]) for u, v in edges)
    return graph


def _unpack(content: list[Any]) -> np.ndarray:
    kind, shape, text = np.dtype(content[0]), *content[1:]
    if kind.kind not in "biufc" or not 0 < math.prod(shape) <= MOST_ELEMENTS:
        raise ValueError("a packed array holds numbers, and not too many")
    raw = zlib.decompressobj().decompress(base64.b64decode(text), math.prod(shape) * kind.itemsize)
    return np.frombuffer(raw, kind).reshape(shape).copy()


_READERS: dict[str, Callable[[Any], Any]] = {
    **{kind.__name__: kind for kind in (tuple, set, frozenset, dict, bytes, float, complex)},
    "Decimal": Decimal,
    "int": lambda digits: int(digits, 16),
    "str": lambda codes: "".join(map(chr, codes)),
    "Fraction": lambda pair: Fraction(*pair),
    "fmpq": lambda pair: flint.fmpq(*pair),
    "fmpz": lambda pair: flint.fmpz(pair[0]),
    "array": lambda c: np.array(c[2], dtype=c[0]).reshape(c[1])[()],
    "series": lambda c: _SERIES[c[0]](*c[1:4]),
    "Rational": lambda pair: sympy.Rational(Fraction(*pair)),
    "Symbol": lambda c: sympy.Symbol(c[0], **c[1]),
    "constant": _read_constant,
    "expression": lambda c: _operation(c[0])(*_expressions(c[1:])),
    "CRootOf": _read_root,
    "packed": _unpack,
    "Matrix": lambda rows: sympy.Matrix([_expressions(row) for row in rows]),
}
