"""A certificate in words: a short one step by step, and a long one by its methods and size."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from flint import fmpq

from harness.formulas.expression import TooLarge, parts
from harness.formulas.printing import printed
from harness.proofs.certificate import Rejected, Step
from harness.proofs.checker import remaining
from harness.proofs.goal import ALLOWED, Goal
from harness.proofs.provers.algebraic.moves import is_coordinate, radicals, size
from harness.proofs.provers.algebraic.wording import SYMBOLS, Wording
from harness.proofs.provers.attempt import Budget, Exhausted
from harness.proofs.rules.algebraic.polynomials import Polynomial, coefficients, variables
from harness.proofs.rules.algebraic.radicals import binomial
from harness.proofs.rules.algebraic.signs import NONNEGATIVE, NONZERO, POSITIVE, sign
from harness.proofs.rules.algebraic.simplification import without_a_radical
from harness.proofs.rules.algebraic.system import System
from harness.proofs.rules.algebraic.translation import Translation, is_algebraic

MOST_STEPS = 7
MOST_SQUARES = 12
LONGEST_LINE = 240
UNITS = 15

METHODS = {
    "by_sign": "a split into cases",
    "homogenise": "homogenisation",
    "raise_to_power": "raising both sides to a power",
    "tangent_bound": "tangent bounds on the radicals",
    "difference_substitution": "successive difference substitution",
    "on_the_line": "isolation of the real roots",
    "open_cells": "cylindrical algebraic decomposition",
    "cells_on_surface": "cylindrical algebraic decomposition",
    "sum_of_squares": "a sum of squares",
}
_LAST_WORDS = {
    "on_the_line": "This fails at each real root of the polynomials involved, and between them.",
    "open_cells": "This fails in each cell of a cylindrical algebraic decomposition.",
    "difference_substitution": "This fails in each cone of a successive difference substitution.",
}


def outline(goal: Goal, step: Step) -> list[str]:
    """For a certificate that `prove` has found."""
    if step.size <= MOST_STEPS:
        try:
            lines = list(_in_full(goal, step))
            if max(map(len, lines)) <= LONGEST_LINE:
                return lines
        except (Exhausted, Rejected, ValueError, KeyError):
            pass
    used = {each.rule for each in _steps(step)}
    *others, last = dict.fromkeys(name for rule, name in METHODS.items() if rule in used) or [
        "factoring, and the signs of the terms"
    ]
    methods = f"{', '.join(others)} and {last}" if others else last
    return [f"By {methods}, in {step.size} step{'s' * (step.size > 1)}."]


def _steps(step: Step) -> Iterator[Step]:
    yield step
    for premise in step.premises:
        yield from _steps(premise)


def _in_full(goal: Goal, step: Step) -> Iterator[str]:
    (kept,) = step.arguments
    translation = Translation(goal, kept, Budget(UNITS).spend)
    systems, names = translation.systems(), goal.variables
    wording = Wording(translation.system, names)
    for node, v in translation.slots.items():
        if node.op == "root" or not is_algebraic(node):
            yield f"Write {wording.text(translation.ring.gen(v))} for {printed(node)}."
    if not systems:
        yield _by_factors(goal, translation, wording)
    for count, (system, premise) in enumerate(zip(systems, step.premises, strict=True), 1):
        start = "Suppose not. Then" if len(systems) == 1 else f"Suppose not, in case {count}:"
        yield f"{start} {_described(system, names)}."
        yield from _refutation(system, premise, names)


def _by_factors(goal: Goal, translation: Translation, wording: Wording) -> str:
    difference = goal.conclusion.expression
    if any(node.op == "where" for c in translation.conditions for node in parts(c.expression)):
        return "In every case, the sign follows from the signs of the factors and their terms."
    top, bottom = translation.ratio(difference)
    if not top:
        return f"{printed(difference)} expands to 0."
    forms = [printed(difference), *[wording.ratio(top, bottom)] * bool(goal.variables)]
    shown = " = ".join(dict.fromkeys(forms))
    if not goal.variables:
        return f"{shown} {SYMBOLS[ALLOWED[goal.conclusion.sign]]} 0, by exact arithmetic."
    reason = "the hypotheses" if goal.hypotheses else "their form"
    return f"{shown}, and the signs of the factors follow from {reason}."


def _described(system: System, names: list[str]) -> str:
    """Its constraints, but for those that go without saying, such as a denominator's."""
    shown = [c for c in system.constraints if c.powers]
    shown = [c for c in shown if not (is_coordinate(c) and variables(*c.factors) <= system.defined)]
    largest = max((size(c) for c in shown if c.signs != NONZERO), default=0)
    shown = [c for c in shown if c.signs != NONZERO or size(c) > largest or is_coordinate(c)]
    texts = map(Wording(system, names).constraint, shown)
    return ", ".join(dict.fromkeys(texts)) or "no condition"


def _refutation(system: System, step: Step, names: list[str]) -> Iterator[str]:
    if step.rule in _LAST_WORDS:
        yield _LAST_WORDS[step.rule]
        return
    sentence, changed = _sentence(system, step, Wording(system, names))
    cases = remaining(system, step)
    if not cases and step.rule == "sum_of_squares":
        yield f"{sentence}, which is a contradiction."
    elif not cases:
        while changed and (simpler := without_a_radical(changed)):
            changed = simpler
        if changed:
            sums = [c for c in changed.constraints if any(len(f) > 1 for f in c.factors)]
            changed = replace(changed, constraints=tuple(sums) or changed.constraints)
            yield f"{sentence}. This leaves {_described(changed, names)}."
            yield "The signs of the factors and their terms rule that out."
        else:
            yield f"{sentence}. The signs of the factors and their terms rule out what follows."
    elif len(cases) == 1:
        is_naming = step.rule == "name_ratio"
        yield f"{sentence}." + f" This leaves {_described(cases[0], names)}." * (not is_naming)
        yield from _refutation(cases[0], step.premises[0], names)
    else:
        yield f"{sentence}."
        for count, (case, premise) in enumerate(zip(cases, step.premises, strict=True), 1):
            yield f"Case {count}: {_described(case, names)}."
            yield from (f"  {line}" for line in _refutation(case, premise, names))


def _sentence(system: System, step: Step, words: Wording) -> tuple[str, System | None]:
    """What a step does, and for a substitution its result before it is simplified."""
    gens = system.ring.gens()
    match step.rule, step.arguments:
        case "by_sign", (p, signs):
            return f"Either {words.condition(p, signs)} or not", None
        case "leave_boundary", (position, _):
            strict = words.condition(system.oriented(position), POSITIVE)
            return f"By continuity we may take {strict}, unless no small step leads there", None
        case "by_root", (position,):
            return f"Solve {words.constraint(system.constraints[position])}", None
        case "solve_linear", (position, v):
            b, a = coefficients(system.equation(position), v)
            changed = system.without(position).with_ratio(v, -b, a)
            return f"Put {words.text(gens[v])} = {words.ratio(-b, a)}", changed
        case "name_ratio", (top, bottom):
            name = words.text(system.with_variable().ring.gens()[-1])
            return f"Let {name} = {words.ratio(top, bottom)}", None
        case "affine_coordinates", (images,):
            return _replacement(images, words), system.with_images(images)
        case "power_coordinates", (exponents,):
            images = {v: gens[v] ** k for v, k in exponents.items()}
            changed = system.with_images(images)
            for v in images:
                changed = changed.given(gens[v], NONNEGATIVE)
            return _replacement(images, words), changed
        case "homogenise", (position, *_):
            return f"Homogenise by {words.constraint(system.constraints[position])}", None
        case "raise_to_power", (position, v):
            a, b, e = binomial(system.oriented(position), v)
            index = next(r.index for r in radicals(system) if r.variable == v)
            powers = {2: "squares", 3: "cubes"}.get(index, f"{index}th powers")
            sides = (words.text(p * sign(p.coefficient(0))) for p in (a, b * gens[v] ** e) if p)
            return f"Compare the {powers} of {' and '.join(sides)}", None
        case "sum_of_squares", (squares, _, _):
            if len(squares) > MOST_SQUARES:
                raise TooLarge("there are too many squares to show")
            return _identity(system, step, words), None
    raise KeyError(step.rule)


def _replacement(images: dict[int, Polynomial], words: Wording) -> str:
    pairs = ((words.system.ring.gen(v), image) for v, image in images.items())
    return "Replace " + ", ".join(f"{words.text(x)} by {words.text(p)}" for x, p in pairs if p != x)


def _identity(system: System, step: Step, words: Wording) -> str:
    """The terms that have the negated goal as a factor stand on the left."""
    squares, multiples, _ = step.arguments
    goal, left, right = squares[0].positions[-1], [], []
    for square in squares:
        scale, base = _primitive(square.base)
        powers = [(base, 2), *((system.oriented(k), 1) for k in square.positions if k != goal)]
        if goal in square.positions:
            left.append((square.weight * scale**2, [*powers, (-system.oriented(goal), 1)]))
        else:
            right.append((square.weight * scale**2, powers))
    right += [(fmpq(1), [(p, 1), (system.equation(k), 1)]) for p, k in multiples if p]
    return f"But {words.sum(left)} = {words.sum(right)}"


def _primitive(p: Polynomial) -> tuple[fmpq, Polynomial]:
    scale = reduce(fmpq.gcd, p.coeffs()) * (1 if p.coefficient(0) > 0 else -1)
    return scale, p / scale
