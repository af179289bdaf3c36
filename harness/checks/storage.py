"""A case by value. A seed is no substitute: it replays nothing once the code changes."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from hypothesis import strategies as st

from harness.checks.calling import Case, Draws
from harness.checks.check import Check
from harness.checks.codec import Unstorable, decode, encode
from harness.results import MOST_LEVELS, depth
from harness.search.sampling import walk

_WITNESS = "symbols at"  # no parameter can have this name
_SAMPLES = 30  # of a strategy, to see whether it gives text


def store(check: Check, case: Case) -> dict[str, Any] | None:
    """None if some argument cannot be stored."""
    try:
        stored = {name: _encode_argument(check, case, name) for name in case.values}
        if any(isinstance(value, str) for value in (case.witness or {}).values()):
            raise Unstorable  # only its first digits are known
        stored |= {_WITNESS: encode(dict(case.witness))} if case.witness else {}
    except (Unstorable, RecursionError):
        return None
    return stored | {"rng": case.seed} if depth(stored) < MOST_LEVELS // 2 else None


def restore(check: Check, stored: Mapping[str, Any]) -> Case:
    values: dict[str, Any] = {}
    for name in sorted(stored, key=lambda name: name not in check.plan.space.sizes):
        values[name] = _decode_argument(check, name, stored[name], values)
    seed, witness = values.pop("rng", 0), values.pop(_WITNESS, None)
    return Case(values, int(seed), {}, witness)


def _encode_argument(check: Check, case: Case, name: str) -> Any:
    value, home = case.values[name], check.function.__module__
    try:
        if isinstance(value, Draws):
            return {"draws": encode(value.values, home)}
        return encode(value, home)
    except Unstorable:
        # A function, say, is made again from its domain's point, or found by its place in a list.
        if name in case.points:
            return {
                "point": encode(check.plan.domains_at(case.values)[name].value(case.points[name]))
            }
        for index, values in enumerate(check.plan.grid):
            if values.get(name) is value:
                return {"row": index}
        raise


def _decode_argument(check: Check, name: str, item: Any, earlier: Mapping[str, Any]) -> Any:
    home = check.function.__module__
    match item:
        case {"row": index}:
            return check.plan.grid[index][name]
        case {"point": point}:
            domain = check.plan.domains_at(earlier)[name]
            return domain.build(domain.given(decode(point, "")))
        case {"draws": values} | {
            "record": [_, "Draws", {"dict": [{"tuple": ["values", values]}]}]
        }:
            return Draws(decode(values, home))
    value = decode(item, home)
    # A check may hand its argument to sympy, which runs a string as Python.
    texts = set(_texts(list(value.values()) if name == _WITNESS else value))
    if texts and not _may_hold(check, name, texts):
        raise TypeError(f"{name} holds text that its domain does not")
    return value


def _may_hold(check: Check, name: str, texts: set[str]) -> bool:
    listed = [case[name] for case in (*check.plan.grid, *check.examples) if name in case]
    if texts <= set(_texts(listed)):
        return True
    drawn: list[Any] = []
    if isinstance(strategy := check.plan.axes.get(name), st.SearchStrategy):
        walk(lambda data: drawn.append(data.draw(strategy)) or [], 0, _SAMPLES, _SAMPLES)  # type: ignore[func-returns-value]
    return any(True for _ in _texts(drawn))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from _texts(list(value.items()))
    elif isinstance(value, np.ndarray | np.generic):
        yield from _texts(value.tolist() if value.dtype.kind not in "biufc" else None)
    elif isinstance(value, list | tuple | set | frozenset):
        yield from (text for item in value for text in _texts(item))
    elif dataclasses.is_dataclass(value):
        yield from _texts([getattr(value, field.name) for field in dataclasses.fields(value)])
