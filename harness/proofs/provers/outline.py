"""A checked proof in words."""

from harness.formulas.expression import ONE, ZERO
from harness.formulas.printing import printed
from harness.proofs.bounds import bounds
from harness.proofs.certificate import Step
from harness.proofs.checker import remaining
from harness.proofs.goal import Goal
from harness.proofs.provers import algebraic, analytic
from harness.proofs.rules import algebraic as algebraic_rules

_ALGEBRAIC = {rule.__name__ for rule in algebraic_rules.RULES}
_SIGNS = {">=": "≥", ">": ">", "=": "=", "!=": "≠"}


def outline(goal: Goal, step: Step) -> list[str]:
    if step.rule == "evaluate":
        return ["By evaluation, in rationals and ball arithmetic."]
    if step.rule == "write_out":
        return outline(remaining(goal, step)[0], step.premises[0])
    if step.rule == "integer_cases":
        return _cases(goal, step)
    if step.rule == "with_margin":
        title = f"The gap is even at least {printed(step.arguments[0])}, which has its sign:"
        return _under(title, outline(remaining(goal, step)[0], step.premises[0]))
    if step.rule == "residues":
        return ["For each remainder of {} modulo {} in turn.".format(*step.arguments)]
    if step.rule == "induction":
        return _induction(goal, step)
    return (algebraic if step.rule in _ALGEBRAIC else analytic).outline(goal, step)


def _under(title: str, lines: list[str]) -> list[str]:
    return [title, *(f"  {line}" for line in lines)]


def _cases(goal: Goal, step: Step) -> list[str]:
    name, low, high = step.arguments
    least, most = bounds(goal)[name].whole()
    span = f"{name} = {low}" + f", …, {high}" * (high > low)
    lines = [f"For {span}, case by case."] * (high >= low)
    tails = [
        (f"{name} ≤ {low - 1}", least is None or least < low),
        (f"{name} ≥ {high + 1}", most is None or most > high),
    ]
    goals = remaining(goal, step)
    for (title, is_inhabited), subgoal, premise in zip(tails, goals, step.premises, strict=False):
        lines += _under(f"For {title}:", outline(subgoal, premise)) if is_inhabited else []
    return lines or ["No integer meets the hypotheses."]


def _induction(goal: Goal, step: Step) -> list[str]:
    name, start, factor, rest = step.arguments
    f, sign = goal.conclusion.expression, _SIGNS[goal.conclusion.sign]
    times = "" if factor is ONE else f"({printed(factor)})·"
    lines = [f"By induction on {name}, for F({name}) = {printed(f)}: F({start}) {sign} 0."]
    if sign == "=" or rest is ZERO:
        return [*lines, f"F({name} + 1) = {times}F({name}), by algebra."]
    title = f"F({name} + 1) − {times}F({name}) = {printed(rest)}, which is not negative:"
    return lines + _under(title, outline(remaining(goal, step)[3], step.premises[3]))
