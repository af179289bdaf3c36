"""A certificate in words: a short one step by step, and a long one by its methods and size."""

from collections import Counter
from typing import Any

from flint import ctx

from harness.formulas.expression import Expression, variable
from harness.proofs.certificate import Step
from harness.proofs.checker import PRECISION, remaining
from harness.proofs.goal import Goal
from harness.proofs.provers import algebraic
from harness.proofs.provers.analytic.search import INAPPLICABLE
from harness.proofs.provers.analytic.wording import (
    SYMBOLS,
    factored,
    hypotheses_text,
    range_text,
    shown,
)
from harness.proofs.rules.analytic import substitutions
from harness.proofs.rules.analytic.normal_form import normal_form
from harness.proofs.rules.analytic.regions import INWARD, Region
from harness.proofs.rules.analytic.signs import is_vacuous

MOST_STEPS = 40
MOST_LINES = 10
LONGEST_LINE = 300

_METHODS = {
    "taylor_form": "Taylor's theorem",
    "mean_value_form": "the mean value theorem",
    "tangent_plane": "convex lower bounds",
    "enclose": "interval arithmetic",
    "cancel": "simplification",
    "monotone": "monotonicity",
    "valley": "the location of the minimum",
    "concave": "concavity",
    "sign_factors": "factoring",
    "off_box": "real algebra",
}
_SILENT = ("on_box", "forget", "by_continuity", "one_branch", "one_way")
_CASES = ("cut", "peel", "either_sign", "both_branches", "both_ways")


def outline(goal: Goal, step: Step) -> list[str]:
    """For a certificate that `prove` has found. Each line rests only on those before it."""
    rules, pending = Counter[str](), [step]
    for each in pending:
        rules[each.rule] += 1
        pending += each.premises
    if len(pending) <= MOST_STEPS and rules["cut"] <= 3:
        with ctx.workprec(PRECISION):
            writer = _Writer(goal)
            writer.tell(goal, step, is_main=True)
        lines = list(dict.fromkeys(writer.lines))
        if 0 < len(lines) <= MOST_LINES and max(map(len, lines)) <= LONGEST_LINE:
            return lines + ["The ends of the ranges follow by continuity."] * writer.uses_continuity
    *others, last = [text for rule, text in _METHODS.items() if rules[rule]] or ["cases"]
    methods = f"{', '.join(others)} and {last}" if others else last
    pieces = f" on {rules['cut'] + 1} pieces" * bool(rules["cut"])
    return [f"By {methods}{pieces}, in {len(pending)} checked steps."]


def _tidy(goal: Region, step: Step | None = None) -> str:
    """The expression in the shape that shows its sign."""
    while step and step.rule in _SILENT and step.premises:
        goal, step = remaining(goal, step)[-1], step.premises[-1]
    try:
        form = normal_form(goal)
    except INAPPLICABLE:
        return shown(goal.expression)
    if step and step.rule == "sign_factors":
        return shown(factored(form, *step.arguments))
    return shown(min(form.expression, goal.expression, key=lambda f: f.size))


class _Writer:
    def __init__(self, goal: Goal) -> None:
        self.lines: list[str] = []
        self.uses_continuity = False
        self.f = next((name for name in "fghFGH" if name not in goal.variables), "Φ")

    def tell(self, goal: Any, step: Step, is_main: bool = False) -> None:
        """Only a goal that `is_main` gets a line when it is evident."""
        goals = list(remaining(goal, step))
        pairs = list(zip(goals, step.premises, strict=True))
        if step.rule == "on_box" and not goals:
            self.lines.append("No point meets the hypotheses with both sides defined.")
        elif step.rule == "off_box":
            self.lines += [f"To show {self._claim(goal)}:", *algebraic.outline(*pairs[0])]
        elif step.rule in (*_SILENT, *_CASES):
            for k, pair in enumerate(pairs):
                self.tell(*pair, is_main=is_main and (step.rule in _CASES or k == len(pairs) - 1))
            self.uses_continuity |= step.rule == "by_continuity"
        elif change := _change(goal, step):
            self.lines.append(change)
            for each, premise in pairs[-1:] if step.rule == "stretch" else pairs:
                self.tell(each, premise, is_main=is_main and each.sign == goal.sign)
        else:
            for pair in pairs:
                self.tell(*pair)
            if line := self._line(goal, step, pairs, is_main):
                self.lines.append(line)

    def _claim(self, goal: Region, step: Step | None = None) -> str:
        text = _tidy(goal, step) if step else shown(goal.expression)
        return f"{text} {SYMBOLS[goal.sign]} 0{range_text(goal)}{hypotheses_text(goal)}"

    def _line(
        self, goal: Region, step: Step, pairs: list[tuple[Region, Step]], is_main: bool
    ) -> str:
        if step.rule in ("monotone", "concave", "valley"):
            facts = getattr(self, f"_{step.rule}")(goal, pairs, *step.arguments)
            conclusion = f"{self.f} {SYMBOLS[goal.sign]} 0{range_text(goal)}"
            return f"Let {self.f} = {_tidy(goal)}. Then {facts}, so {conclusion}."
        if not (is_main or step.rule not in ("enclose", "cancel", "sign_factors")):
            return ""
        claim = self._claim(goal)
        match step.rule:
            case "enclose" if is_vacuous(goal):
                return f"A hypothesis fails{range_text(goal)}."
            case "enclose" | "taylor_form" | "mean_value_form" | "tangent_plane":
                return f"By {_METHODS[step.rule]}, {claim}."
            case "cancel":
                return f"{shown(goal.expression)} simplifies to {_tidy(goal)}."
            case "small_angle":
                return f"{shown(goal.expression)} is a small angle whose sine is 0, so it is 0."
            case "sign_factors":
                tidy = _tidy(goal, step)
                if tidy == shown(goal.expression):
                    return f"So {claim}."
                return f"{shown(goal.expression)} = {self._claim(goal, step)}."
            case "contradict":
                return f"A hypothesis fails, since {self._claim(*pairs[0])}."
        how = {
            "divide_by": f"Multiplying by {shown(step.arguments[0])} > 0",
            "add_up": f"Adding {shown(step.arguments[0])} ≥ 0",
            "raise_sides": "Taking roots of both sides",
            "take_logarithms": "Taking exponentials of both sides",
        }[step.rule]
        return f"{how} in {_tidy(*pairs[-1])} {SYMBOLS[goal.sign]} 0 gives {claim}."

    def _slope(self, goal: Region, name: str, order: int) -> str:
        if len(goal.expression.variables) == 1:
            return self.f + "′″"[order - 1]
        square = "²" * (order - 1)
        return f"∂{square}{self.f}/∂{shown(variable(name))}{square}"

    def _value(self, goal: Region, name: str, point: Expression, face: tuple[Region, Step]) -> str:
        if len(goal.expression.variables) == 1:
            return f"{self.f}({shown(point)}) = {_signed(face)}"
        return f"{self.f} = {_signed(face)} at {shown(variable(name))} = {shown(point)}"

    def _end(
        self, goal: Region, name: str, side: int, as_limit: bool, face: tuple[Region, Step]
    ) -> str:
        end = goal.span(name).ends[side]
        if end is not None and not as_limit:
            return self._value(goal, name, end, face)
        place = ("−∞", "∞")[side] if end is None else shown(end)
        return f"{self.f} → {_signed(face)} as {shown(variable(name))} → {place}"

    def _monotone(
        self, goal: Region, pairs: list[Any], name: str, side: int, as_limit: bool, _: bool
    ) -> str:
        slope = "−" * (INWARD[side] < 0) + self._slope(goal, name, 1)
        return (
            f"{self._end(goal, name, side, as_limit, pairs[-2])} and {slope} = {_signed(pairs[-1])}"
        )

    def _concave(
        self, goal: Region, pairs: list[Any], name: str, as_limits: tuple[bool, bool]
    ) -> str:
        ends = (self._end(goal, name, side, as_limits[side], pairs[side - 3]) for side in INWARD)
        return f"{', '.join(ends)} and −{self._slope(goal, name, 2)} = {_signed(pairs[-1])}"

    def _valley(
        self, goal: Region, pairs: list[Any], name: str, floor: Expression, is_convex: bool
    ) -> str:
        slope, value = (
            self._slope(goal, name, 1),
            self._value(goal, name, floor, pairs[-2 - is_convex]),
        )
        if is_convex:
            return f"{value}, {slope} = 0 there, and {self._slope(goal, name, 2)} = {_signed(pairs[-1])}"
        return f"{value} and ({shown(variable(name) - floor)})·{slope} = {_signed(pairs[-1])}"


def _signed(pair: tuple[Region, Step]) -> str:
    text = _tidy(*pair)
    return text if text == "0" else f"{text} {SYMBOLS[pair[0].sign]} 0"


def _change(goal: Region, step: Step) -> str:
    """The line for a change of variables, if the step is one."""
    match step.rule, step.arguments:
        case "solve_for", (index, name):
            values = " or ".join(map(shown, substitutions.solutions(goal, index, name)[1]))
            return f"By a hypothesis, {shown(variable(name))} = {values}."
        case "on_circle", (_, first, second):
            x, y = shown(variable(first)), shown(variable(second))
            return f"Replace {x} by cos({x}) and {y} by sin({x})."
        case "stretch", (name, low, high, _):
            value = substitutions.stretched(name, low, high)
            return f"Replace {shown(variable(name))} by {shown(value)}."
        case "name_floor", (part, name):
            return f"Let {name} = {shown(part)}, which is within 1 below {shown(part.args[0])}."
        case "invert", (name,):
            return f"Replace {shown(variable(name))} by {shown(1 / variable(name))}."
    return ""
