"""Cases and findings as the text that the result records hold."""

import inspect
import math
from collections.abc import Mapping
from typing import Any

from harness.checks.calling import Case
from harness.checks.check import Check
from harness.checks.evaluation import Finding
from harness.checks.values import show
from harness.results import Comparison


def show_case(check: Check, case: Case, witness: Mapping[str, Any] | None = None) -> dict[str, str]:
    values = {**case.values, **(case.witness or {}), **(witness or {})}
    shown = {name: show(value) for name, value in values.items() if name not in check.fixed}
    for name, point in case.points.items():
        if inspect.isfunction(values[name]):  # its name tells nothing
            shown[name] += f" made from {show(point)}"
    return shown | ({"rng": f"default_rng({case.seed})"} if check.takes_rng else {})


def describe_case(check: Check, case: Case) -> str:
    return ", ".join(f"{name} = {value}" for name, value in show_case(check, case).items())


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
