"""Values as short text."""

import dataclasses
import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from flint import acb, arb

LONGEST_TEXT = 400
MOST_BITS = 200


def show(value: Any) -> str:
    if type(value) is float:
        return str(value)
    try:
        text = re.sub(r" at 0x[0-9a-f]+", "", " ".join(_text(value).split()))
    except ValueError:  # Python refuses to print the longest integers
        return f"a {type(value).__name__} too long to print"
    return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 1] + "…"


def _text(value: Any) -> str:
    if isinstance(value, sympy.Rational):
        return _text(Fraction(int(value.p), int(value.q)))
    if isinstance(value, int | Fraction):
        if max(abs(value.numerator), value.denominator).bit_length() > MOST_BITS:
            return f"≈{Decimal(value.numerator) / Decimal(value.denominator):.17g}"
        return str(value)
    if isinstance(value, arb | acb):
        return value.str(17)
    if isinstance(value, np.ndarray) and value.size > LONGEST_TEXT:
        return f"array of shape {value.shape}: {_text(value.flat[: LONGEST_TEXT // 4])[:-1]}, …]"
    if isinstance(value, np.ndarray | np.generic):
        return _text(value.tolist())
    if type(value) in (list, tuple):
        inside = ", ".join(map(_text, value[:LONGEST_TEXT]))
        return f"[{inside}]" if isinstance(value, list) else f"({inside})"
    if isinstance(value, set | frozenset):
        return "{" + ", ".join(sorted(map(_text, value))) + "}"
    if isinstance(value, np.polynomial.polynomial.ABCPolyBase):  # type: ignore[attr-defined]
        return f"{type(value).__name__}({_text(value.coef)})"
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = [f.name for f in dataclasses.fields(value) if f.repr]
        inside = ", ".join(f"{name}={_text(getattr(value, name))}" for name in fields)
        return f"{type(value).__name__}({inside})"
    return getattr(value, "__name__", None) or str(value)


def brief(values: Mapping[str, Any]) -> str:
    """Quick enough to be made for every case, at the price of showing little of a large value."""
    return ", ".join(f"{name} = {_brief(value)}" for name, value in values.items())


def _brief(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"{value.flat[:6].tolist()}" + f"… of shape {value.shape}" * (value.size > 6)
    return show(value[:6]) + "…" if type(value) is list and len(value) > 6 else show(value)
