"""Values as short text."""

import dataclasses
import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np
import sympy
from flint import acb, arb

from harness.domains.edge_lists import EdgeList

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
        return "{" + ", ".join(sorted(map(_text, value), key=lambda text: (len(text), text))) + "}"
    if isinstance(value, np.polynomial.polynomial.ABCPolyBase):  # type: ignore[attr-defined]
        return f"{type(value).__name__}({_text(value.coef)})"
    if is_graph(value):
        vertices = "1 vertex" if len(value) == 1 else f"{len(value)} vertices"
        return f"graph on {vertices} with {_edges(value)}"
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = [f.name for f in dataclasses.fields(value) if f.repr]
        inside = ", ".join(f"{name}={_text(getattr(value, name))}" for name in fields)
        return f"{type(value).__name__}({inside})"
    return getattr(value, "__name__", None) or str(value)


def is_graph(value: Any) -> bool:
    """Without importing networkx, which most checks never need."""
    return type(value).__module__.startswith("networkx.classes.") and hasattr(value, "edges")


def is_plain_graph(value: Any) -> bool:
    """Undirected, on the vertices 0 to n − 1, and without attributes."""
    return (
        is_graph(value)
        and type(value).__name__ == "Graph"
        and all(type(vertex) is int and vertex == place for place, vertex in enumerate(value))
        and not any([value.graph, *value.nodes.values(), *value.edges.values()])
    )


def _edges(graph: Any) -> str:
    dash = "→" if graph.is_directed() else "–"
    edges = ", ".join(f"{u}{dash}{v}" for u, v in islice(graph.edges(), LONGEST_TEXT))
    return f"edges {edges}" if edges else "no edges"


def brief(values: Mapping[str, Any]) -> str:
    """Quick enough to be made for every case, at the price of showing little of a large value."""
    return ", ".join(f"{name} = {_brief(value)}" for name, value in values.items())


def _brief(value: Any) -> str:
    if isinstance(value, EdgeList):
        return f"a graph on {value.order} vertices with {len(value.edges)} edges"
    if isinstance(value, frozenset) and len(value) > 6:
        return f"a set of {len(value)} elements"
    if isinstance(value, np.ndarray):
        return f"{value.flat[:6].tolist()}" + f"… of shape {value.shape}" * (value.size > 6)
    return show(value[:6]) + "…" if type(value) is list and len(value) > 6 else show(value)
