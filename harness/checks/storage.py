"""A case by value, as strict JSON. A seed is no substitute: it replays nothing once code changes.

Plain numbers, strings and lists stand for themselves; anything else is {"type": content}.
Reading builds only the types listed here, and runs no code from the file.
"""

import dataclasses
import enum
import math
import sys
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import flint
import numpy as np
import sympy

from harness.checks.check import Check
from harness.checks.display import comparison
from harness.checks.evaluation import Case, Finding
from harness.checks.trial import Trial
from harness.results import Counterexample

_WITNESS = "symbols at"  # no parameter can have this name
_SERIES = {
    name: getattr(np.polynomial, name) for name in np.polynomial.__all__ if name[0].isupper()
}


class _Unstorable(Exception):
    pass


def counterexample_of(trial: Trial, found: Finding) -> Counterexample:
    shown = comparison(trial.check, found, alone=len(trial.tightest) == 1)
    return Counterexample(comparison=shown, values=store(trial.check, found))


def store(check: Check, finding: Finding) -> dict[str, Any] | None:
    case = finding.case
    try:
        stored = {name: _encode_argument(check, case, name) for name in case.values}
        if finding.judgement.witness:
            stored[_WITNESS] = _encode(dict(finding.judgement.witness))
    except _Unstorable:
        return None
    return stored | {"rng": case.seed}


def restore(check: Check, stored: Mapping[str, Any]) -> Case:
    values = {name: _decode_argument(check, name, item) for name, item in stored.items()}
    seed, witness = values.pop("rng", 0), values.pop(_WITNESS, None)
    return Case(values, seed, {}, witness)


def _decode_argument(check: Check, name: str, item: Any) -> Any:
    match item:
        case {"row": index}:
            return check.grid[index][name]
        case {"point": point}:
            return check.bounded[name].build(_decode(point, ""))
    return _decode(item, check.function.__module__)


def _encode_argument(check: Check, case: Case, name: str) -> Any:
    value = case.values[name]
    try:
        return _encode(value, check.function.__module__)
    except _Unstorable:
        # A function, say, is made again from its domain's point, or found by its place in a list.
        if name in case.points:
            return {"point": _encode(case.points[name])}
        for index, values in enumerate(check.grid if check.kind == "for_each" else []):
            if values.get(name) is value:
                return {"row": index}
        raise


def _encode(value: Any, home: str = "") -> Any:
    def each(items: Any) -> list[Any]:
        return [_encode(item, home) for item in items]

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
    if kind is np.ndarray or isinstance(value, np.generic):
        return {"array": [str(value.dtype), list(value.shape), each(value.ravel().tolist())]}
    if kind in _SERIES.values():
        return {"series": [kind.__name__, *each((value.coef, value.domain, value.window))]}
    if isinstance(value, sympy.MatrixBase):
        return {"Matrix": each(value.tolist())}
    if isinstance(value, sympy.Basic):
        return _encode_expression(value)
    if isinstance(value, enum.Enum):
        return {"enum": [*named, value.name]}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.init}
        return {"record": [*named, _encode(fields, home)]}
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return {"record": [*named, _encode(value._asdict(), home)]}
    raise _Unstorable


def _encode_expression(value: sympy.Basic) -> Any:
    name = type(value).__name__
    if value.is_Rational:
        return {"Rational": [_encode(int(value.p)), _encode(int(value.q))]}
    if value.is_Symbol:
        return {"Symbol": [value.name, _encode(value.assumptions0)]}
    if getattr(sympy.S, name, None) is value:
        return {"constant": name}
    if name in ("Add", "Mul", "Pow") or (value.is_Function and hasattr(sympy.functions, name)):
        return {"expression": [name, *map(_encode_expression, value.args)]}
    raise _Unstorable


def _decode(item: Any, home: str) -> Any:
    if isinstance(item, list):
        return [_decode(part, home) for part in item]
    if not isinstance(item, dict):
        return item
    [(tag, content)] = item.items()
    content = _decode(content, home)
    if tag not in ("enum", "record"):
        return _READERS[tag](content)
    module, name, state = content
    kind = getattr(sys.modules[module or home], name)
    if issubclass(kind, enum.Enum):
        return kind[state]
    if dataclasses.is_dataclass(kind) or issubclass(kind, tuple):
        return kind(**state)
    raise TypeError(f"{name} is not a record")


def _read_expression(content: list[Any]) -> sympy.Basic:
    name, *arguments = content
    kind = getattr(sympy, name)
    if not (isinstance(kind, type) and issubclass(kind, sympy.Expr)):
        raise TypeError(f"{name} is not a mathematical function")
    return kind(*(sympy.sympify(argument, strict=True) for argument in arguments))


def _read_matrix(rows: list[list[Any]]) -> sympy.Matrix:
    return sympy.Matrix([[sympy.sympify(entry, strict=True) for entry in row] for row in rows])


_READERS: dict[str, Callable[[Any], Any]] = {
    **{kind.__name__: kind for kind in (tuple, set, frozenset, dict, bytes, float, complex)},
    "Decimal": Decimal,
    "int": lambda digits: int(digits, 16),
    "str": lambda codes: "".join(map(chr, codes)),
    "Fraction": lambda pair: Fraction(*pair),
    "fmpq": lambda pair: flint.fmpq(*pair),
    "fmpz": lambda pair: flint.fmpz(pair[0]),
    "array": lambda c: np.array(c[2], dtype=c[0]).reshape(c[1])[()],
    "series": lambda c: _SERIES[c[0]](*c[1:]),
    "Rational": lambda pair: sympy.Rational(Fraction(*pair)),
    "Symbol": lambda c: sympy.Symbol(c[0], **c[1]),
    "constant": lambda name: sympy.sympify(getattr(sympy.S, name), strict=True),
    "expression": _read_expression,
    "Matrix": _read_matrix,
}
