"""For each side condition, a false statement that would be proved without it."""

import sys

import pytest
from flint import fmpq

from harness.formulas.expression import ONE, PI, ZERO, apply, number, parts, variable
from harness.proofs.certificate import Rejected, Step, require
from harness.proofs.checker import remaining
from harness.proofs.rules import analytic
from harness.proofs.rules.analytic.bounds import tightened
from harness.proofs.rules.analytic.cases import off_box
from harness.proofs.rules.analytic.regions import HIGH, LOW, Region, Span
from tests.proofs.analytic.formulas import is_proved, is_region_proved
from tests.proofs.reading import goal

x, y = variable("x"), variable("y")
FROM_LOW, FROM_HIGH = ("x", LOW, False, False), ("x", HIGH, False, False)
LIMIT_LOW, LIMIT_HIGH = ("x", LOW, True, False), ("x", HIGH, True, False)
MODULES = [m for name, m in sys.modules.items() if name.startswith(analytic.__name__)]


def region(text):
    """Without what `on_box` adds so that the conclusion is defined."""
    target = goal(text)
    box = tuple(map(Span, target.variables))
    f, sign = target.conclusion.expression, target.conclusion.sign
    (only,) = tightened(Region(f, sign, box, target.hypotheses, target.integers))
    return only


def part(text, op):
    return next(p for p in parts(goal(text).conclusion.expression) if p.op == op)


def forget_results():
    for module in MODULES:
        for function in vars(module).values():
            if hasattr(function, "cache_clear"):
                function.cache_clear()


HIDDEN = "where(x > 0, abs(log(x))*0, -1) >= 0"

# The false statement, the step, and the condition that stops it.
REQUIRED = [
    ("x^2 > 0", "enclose", (), "the signs are evident"),
    ("exp(x) >= 2 | 0 <= x <= 1", "taylor_form", (), "a Taylor polynomial is positive"),
    ("exp(x) = 0 | 0 <= x <= 1", "taylor_form", (), "the goal is an inequality"),
    ("x + y > 0 | 0 <= x <= 1; 0 <= y <= 1", "mean_value_form", (), "the lower bound is enough"),
    (
        "-x^2 - y^2 >= 0 | -1 <= x <= 1; -1 <= y <= 1",
        "tangent_plane",
        ((0, 0), (0, 0)),
        "the bent function is convex",
    ),
    (
        "x^2 + y^2 >= 1 | -1 <= x <= 1; -1 <= y <= 1",
        "tangent_plane",
        ((0, 0), (-1, -1)),
        "the point is in the box, and nothing is bent upwards",
    ),
    (
        "x^2 - x^3/3 >= 1/5 | 0 <= x <= 1/2",
        "tangent_plane",
        ((2,), (0,)),
        "the point is in the box, and nothing is bent upwards",
    ),
    ("exp(x) - exp(x) > 0", "cancel", (), "everything cancels"),
    ("4 atan(1) = 0", "small_angle", (1,), "the angle is small"),
    ("atan(x) = 0", "small_angle", (0,), "zero meets the goal"),
    ("atan(1) - pi/4 > 0", "small_angle", (1,), "zero meets the goal"),
    ("-exp(x) >= 0", "sign_factors", ((1,),), "the signs multiply to 1"),
    ("exp(x) = 0", "sign_factors", ((1,),), "the goal is an inequality"),
    ("exp(x) >= 2 exp(x)", "raise_sides", (apply("exp", x), -1), "the power is natural"),
    ("exp(x) = 0", "add_up", (apply("exp", x),), "the goal is an inequality"),
    ("exp(x) - exp(x) > 0", "both_ways", (), "the goal is an equation"),
    ("exp(x) <= 0", "one_way", (-1,), "the goal is f ≠ 0"),
    (HIDDEN, "both_branches", (part(HIDDEN, "abs"),), "it is evaluated"),
    ("log(x) >= 0", "both_branches", (apply("log", x),), None),
    (
        "floor(x) >= x",
        "name_floor",
        (apply("floor", x), "x"),
        "it is a floor, and the name is new",
    ),
    ("x <= 0 | x + y >= 0; y >= 0", "solve_for", (0, "x"), "the hypothesis is an equation"),
    ("x <= 0 | x^2 + x = y; y >= 1", "solve_for", (0, "x"), None),
    ("x^2 <= 1 | x^2 + y^2 = 4", "on_circle", (0, "x", "y"), "it is the unit circle"),
    ("x >= 1 | x >= 0", "stretch", ("x", (x / 2 + 1, "!="), None, ()), None),
    ("x >= 0 | x >= -1", "invert", ("x",), None),
    ("x > 0 | x >= 0", "by_continuity", (), "the inequality is weak"),
    ("0^x <= 1/2 | x >= 0", "by_continuity", (), "0⁰ does not occur"),
    (
        "where(x > 0, 1, -1) >= 0 | 0 <= x <= 1",
        "by_continuity",
        (),
        "where is not known to be continuous",
    ),
    ("x > 0 | x >= 0", "monotone", ("x", LOW, False, True), "the end is excluded"),
    ("x = 0 | x >= 0", "monotone", FROM_LOW, "the goal is an inequality"),
    ("x >= 0", "monotone", LIMIT_LOW, "the limit is finite"),
    ("x^2 >= 1", "valley", ("x", x, False), None),
]


@pytest.mark.parametrize(("text", "rule", "arguments", "condition"), REQUIRED)
def test_a_required_condition(text, rule, arguments, condition, monkeypatch):
    target, step = region(text), Step(rule, arguments)
    with pytest.raises(Rejected):
        remaining(target, step)
    if condition is None:  # another check would stop this one as well
        return
    with monkeypatch.context() as patch:
        for module in (m for m in MODULES if hasattr(m, "require")):
            patch.setattr(
                module, "require", lambda ok, what: require(ok or what == condition, what)
            )
        try:
            left = remaining(target, step)
        finally:
            forget_results()
    assert all(is_region_proved(each) or is_proved(*off_box(each)) for each in left)


# The false statement, and a step of which a goal that is left must fail.
OBLIGED = [
    ("-1/x >= 0 | -1 < x < 1", "monotone", FROM_LOW),  # a pole
    ("tan(x) >= 0 | 0 <= x <= 3", "monotone", FROM_LOW),
    ("atan(-1/x) >= 0 | -1 < x < 1", "monotone", FROM_LOW),  # a jump
    ("log(x) >= 0 | 0 < x < 1", "monotone", FROM_LOW),  # a start that is not defined
    ("-1/x >= 0 | 0 < x < 1", "monotone", FROM_LOW),
    ("x + 0*(1/x) - 1/x >= 0 | 0 < x < 1", "monotone", FROM_LOW),
    ("x - x > 0 | x > 0", "monotone", ("x", LOW, False, True)),
    ("x - x > 0 | x > 0", "monotone", FROM_LOW),
    ("1/x - 1 >= 0 | x > 1/2", "monotone", LIMIT_HIGH),
    ("4 - 1/x^2 >= 0 | -1 < x < 1", "concave", ("x", (False, False))),
    ("x^2 >= 1/2 | -1 < x < 1", "concave", ("x", (False, False))),
    ("x^2 >= 1", "valley", ("x", ONE, True)),  # not a critical point
    ("x^2 >= 1", "valley", ("x", ONE, False)),
    ("x^3 >= 0", "valley", ("x", ZERO, True)),
    ("x^2 >= 1", "valley", ("x", 1 / ZERO, True)),
    ("x - 2 + 1/x >= 0", "valley", ("x", ONE, True)),
    (
        "sqrt(-(x^2*(1 - x)^2)) - 1 >= 0 | 0 <= x <= 1",
        "by_continuity",
        (),
    ),  # defined only at the ends
    ("x^3 >= 0", "sign_factors", ((1,),)),
    ("x^2 > 0", "sign_factors", ((1,),)),
    ("x >= 0", "divide_by", (x,)),
    ("x >= 0", "divide_by", (apply("exp", apply("log", x)),)),
    ("x >= 0", "add_up", (x,)),
    ("x >= 0", "add_up", ((x ** fmpq(1, 2)) ** 2,)),
    ("x >= 0", "raise_sides", (x, 2)),
    ("x >= 0", "raise_sides", ((x ** fmpq(1, 2)) ** 2, 1)),
    ("2x >= x", "take_logarithms", (2 * x,)),
    ("x >= 0", "either_sign", (apply("log", x),)),
    ("abs(x) <= x", "one_branch", (apply("abs", x), 0)),
    ("x = 0 | x*y = 0", "solve_for", (0, "x")),
    ("x >= 0 | x^2 = y", "solve_for", (0, "x")),
    ("x >= 0 | x^3 = y", "solve_for", (0, "x")),
    ("x >= y", "stretch", ("x", (y, ">="), None, ())),
    ("x > y | x >= y", "stretch", ("x", (y, ">"), None, ())),
    ("x > y | x >= y", "stretch", ("x", (y, ">="), None, ())),
    ("y > 0 | x >= y", "stretch", ("x", (apply("exp", apply("log", y)), ">="), None, ())),
    ("x > 0 | x >= 0", "peel", ("x", LOW)),
    ("x^2 > 0 | -1 < x < 1", "cut", ("x", ZERO)),
    ("x > 1 | sin(x) <= 0; 0 <= x <= 1", "contradict", (0,)),
]


@pytest.mark.parametrize(("text", "rule", "arguments"), OBLIGED)
def test_a_goal_that_is_left(text, rule, arguments):
    assert not all(map(is_region_proved, remaining(region(text), Step(rule, arguments))))


@pytest.mark.parametrize("point", [number(2), ONE, 1 / ZERO, apply("log", -ONE), x, PI - PI])
def test_a_cut_is_at_a_real_constant_inside_the_span(point):
    with pytest.raises(Rejected):
        remaining(region("x > 0 | 0 <= x <= 1"), Step("cut", ("x", point)))
