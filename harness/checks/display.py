"""Values and findings as the text that the result records hold."""

import dataclasses
import inspect
import math
import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from flint import acb, arb

from harness.checks.check import Check
from harness.checks.evaluation import Case, Finding
from harness.checks.trial import Trial
from harness.results import Comparison

LONGEST_TEXT = 400
MOST_BITS = 200


def show(value: Any) -> str:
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


def show_case(check: Check, case: Case, witness: Mapping[str, Any] | None = None) -> dict[str, str]:
    values = {**case.values, **(witness or case.witness or {})}
    shown = {name: show(value) for name, value in values.items() if name not in check.fixed}
    for name, point in case.points.items():
        if inspect.isfunction(values[name]):  # its name tells nothing
            shown[name] += f" made from {show(point)}"
    return shown | ({"rng": f"default_rng({case.seed})"} if check.takes_rng else {})


def comparison(check: Check, finding: Finding, *, alone: bool) -> Comparison:
    """A relation that is `alone` in its check needs no line number to name it."""
    relation, judgement = finding.relation, finding.judgement
    label = relation.label or ("" if alone else f"line {relation.origin[1]}")
    stated = {"atol": relation.atol, "rtol": relation.stated_rtol}
    slack = judgement.slack
    return Comparison(
        label=show(f"{label} {judgement.index}"),
        left=show(judgement.left),
        symbol=relation.symbol,
        right=show(judgement.right),
        evidence=judgement.evidence,
        case=show_case(check, finding.case, judgement.witness),
        slack=slack + 0.0 if slack is not None and math.isfinite(slack) else None,
        tolerances={name: show(value) for name, value in stated.items() if value != 0},
    )


def coverage(trial: Trial) -> str:
    """In words, what the cases ranged over."""
    check, completed = trial.check, trial.completed
    if check.kind == "for_each":
        names = dict.fromkeys(name for values in check.grid for name in values)
        axes = (dict.fromkeys(show(v[name]) for v in check.grid if name in v) for name in names)
        ranges = [f"{n} in {_abridged(list(axis))}" for n, axis in zip(names, axes, strict=True)]
    else:
        ranges = [f"{name} in {show(repr(domain))}" for name, domain in check.domains.items()]
    if check.kind == "check":
        how = (
            f"{trial.sampled} sampled points, as a float is present"
            if trial.sampled
            else "symbolic"
        )
        return f"{how}, for {', '.join(ranges)}" if ranges else how if trial.sampled else "one case"
    wording = {
        "examples": "given",
        "listed": "listed",
        "enumerated": "in turn",
        "random": "random",
        "optimizer": "by the optimizer",
    }
    counts = [f"{count} {wording[stage]}" for stage, count in completed.items() if count]
    counts += [f"and {trial.skipped} skipped by preconditions"] if trial.skipped else []
    return ", ".join(counts or ["no cases"]) + (": " + ", ".join(ranges) if ranges else "")


def _abridged(items: list[str]) -> str:
    shown = items if len(items) <= 8 else [*items[:4], "…", items[-1]]
    return "{" + ", ".join(item if len(item) <= 40 else item[:39] + "…" for item in shown) + "}"
