"""The one place that can say "proved". It imports no prover."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, get_type_hints

from flint import ctx

from harness.proofs.certificate import Rejected, Step, require
from harness.proofs.rules import algebraic, analytic, closed_forms, integers

PRECISION = 200

RULES: dict[str, Callable[..., Sequence[Any]]] = {
    rule.__name__: rule
    for module in (algebraic, analytic, closed_forms, integers)
    for rule in module.RULES
}


def check(goal: Any, certificate: Step) -> None:
    """Raises `Rejected` unless the certificate proves the goal."""
    pending: list[tuple[Any, Step]] = [(goal, certificate)]
    while pending:
        current, step = pending.pop()
        left = remaining(current, step)
        require(len(left) == len(step.premises), f"{step.rule} leaves {len(left)} goals")
        pending += zip(left, step.premises, strict=True)


def remaining(goal: Any, step: Step) -> Sequence[Any]:
    """The goals that one step leaves."""
    require(step.rule in RULES, f"there is no rule {step.rule!r}")
    require(isinstance(goal, _kind(step.rule)), f"{step.rule} is for another kind of goal")
    try:
        with ctx.workprec(PRECISION):
            return RULES[step.rule](goal, *step.arguments)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise Rejected(f"{step.rule} cannot be applied: {error}") from error


@cache
def _kind(rule: str) -> type:
    return next(iter(get_type_hints(RULES[rule]).values()))
