import random
from contextlib import suppress
from dataclasses import replace

import pytest
from flint import arb, ctx, fmpq

from harness.formulas import balls
from harness.formulas.balls import Undefined
from harness.formulas.derivatives import NoDerivative, derivative
from harness.formulas.expression import ONE, ZERO, Expression, TooLarge, X, parts, variable
from harness.proofs.certificate import Rejected, Step
from harness.proofs.checker import PRECISION, check, remaining
from harness.proofs.goal import Condition, Goal
from harness.proofs.provers.analytic import outline, prove
from harness.proofs.provers.attempt import Budget
from harness.proofs.rules.analytic import RULES
from harness.proofs.rules.analytic.cases import on_box
from harness.proofs.rules.analytic.limits import limit
from harness.proofs.rules.analytic.normal_form import normal_form
from harness.proofs.rules.analytic.regions import INWARD, Region, Span, put
from harness.proofs.rules.analytic.signs import signs_on
from tests.proofs.analytic import formulas
from tests.proofs.analytic.formulas import random_goal, violation
from tests.proofs.reading import goal


def proves_nothing_false(seed, units):
    target, points = random_goal(seed)
    step = prove(target, Budget(units))
    if isinstance(step, Step):
        check(target, step)
        assert outline(target, step)
        assert violation(target, points) is None, (seed, target)
    return isinstance(step, Step)


def test_no_refuted_goal_is_proved():
    assert sum(proves_nothing_false(seed, 20) for seed in range(300)) > 80


def test_no_refuted_goal_is_proved_by_a_search_that_cannot_see_it(blind):
    assert sum(proves_nothing_false(seed, 12) for seed in range(400, 700)) > 80


def survives_any_first_step(seed):
    """A false goal, a rule with arguments that no search chose, and an honest search after it."""
    target, points = random_goal(seed)
    rng, names, applied = random.Random(seed), target.variables, 0
    if not names or violation(target, points) is None:
        return 0
    (region,) = remaining(target, Step("on_box"))
    nodes = [*parts(region.expression), *(formulas.expression(rng, names, d) for d in (0, 0, 1, 2))]
    for _ in range(25):
        name, u, side = rng.choice(names), rng.choice(nodes), rng.randrange(2)
        yes, no = rng.random() < 0.5, rng.random() < 0.5
        bounds = [rng.choice([None, (rng.choice(nodes), rng.choice([">", ">="]))]) for _ in "ab"]
        step = rng.choice(
            [
                Step("monotone", (name, side, yes, no)),
                Step("monotone", (name, side, yes, False)),
                Step("concave", (name, (yes, no))),
                Step("valley", (name, u, yes)),
                Step("stretch", (name, *bounds, ())),
                Step("sign_factors", (tuple(rng.choices([1, -1], k=rng.randint(1, 3))),)),
                Step("raise_sides", (u, rng.randint(1, 3))),
                Step("one_branch", (u, side)),
                Step("name_floor", (u, "m")),
                Step("solve_for", (0, name)),
                Step("peel", (name, side)),
                Step("cut", (name, u)),
                Step("invert", (name,)),
                Step("small_angle", (1,)),
                Step("tangent_plane", ((side,) * len(names), (fmpq(int(yes)),) * len(names))),
                Step(rng.choice(["divide_by", "add_up", "take_logarithms"]), (u,)),
                Step(rng.choice(["either_sign", "both_branches"]), (u,)),
                Step(rng.choice(["by_continuity", "taylor_form", "mean_value_form", "cancel"])),
            ]
        )
        with suppress(Rejected):
            left = remaining(region, step)
            applied += 1
            assert not all(formulas.is_region_proved(each, 6) for each in left), (seed, step)
    return applied


def test_no_first_step_leads_to_a_proof_of_a_false_goal():
    assert sum(map(survives_any_first_step, range(2000, 2120))) > 200


def keeps_values_and_signs(seed):
    """The number of points at which the normal form was compared."""
    target, points = random_goal(seed)
    f, count = target.conclusion.expression, 0
    values = [(p, formulas.value(f, p)) for p in formulas.admitted(target, points[::3])]
    values = [(p, v) for p, v in values if v is not None]
    with ctx.workprec(PRECISION):
        regions = on_box(target)
        assert regions or not values, seed
        for region in regions:
            assert {formulas.sign(f, p) for p, _ in values} - {None} <= signs_on(region).of(f), seed
            try:
                g = normal_form(region).expression
            except TooLarge:
                continue
            except Undefined:
                assert not values, seed
                continue
            for point, expected in values:
                found = balls.value(g, point)  # raises if it is undefined
                assert arb(found).overlaps(arb(expected)), (seed, point)
                count += 1
    return count


def test_the_normal_form_and_the_signs_agree_with_values():
    assert sum(map(keeps_values_and_signs, range(1000, 1600))) > 2000


def limit_is_approached(seed):
    """Compared with the value at 2⁻²⁰⁰⁰ from the end, where even 1/log is small."""
    rng = random.Random(seed)
    u, v = (formulas.expression(rng, ["x"], rng.choice([1, 2, 3])) for _ in "uv")
    f, side = rng.choice([u, u * v, u - v, u / v, (u - v) / X]), rng.randrange(2)
    end, inward = rng.choice([None, ZERO, ONE]), INWARD[side]
    point = -inward * fmpq(2**2000) if end is None else end.rational + fmpq(inward, 2**2000)
    try:
        with ctx.workprec(PRECISION):
            found = limit(Region(f, ">=", (Span("x").with_end(side, end, False),)), "x", side)
        with ctx.workprec(12000):
            near = arb(balls.value(f, {"x": point}))
    except (Rejected, Undefined, TooLarge):
        return False
    if near.is_finite():
        assert not abs(near - balls.value(found, {})) > 0.3, (seed, f, end, side, found)
    return near.is_finite()


def test_limits_agree_with_values_near_the_end():
    assert sum(map(limit_is_approached, range(300))) > 60


def touches_without_crossing(seed, units):
    """f less its value, or its tangent, at a point: the goals that need calculus."""
    rng = random.Random(seed)
    names = rng.choice([["x"], ["x"], ["x", "y"]])
    f, c = (
        formulas.expression(rng, names, rng.choice([2, 3])),
        rng.choice([ZERO, ONE, variable(names[-1]) if names[1:] else -ONE]),
    )
    gap = f - put(f, "x", c)
    with suppress(NoDerivative):
        gap -= put(derivative(f, "x"), "x", c) * (X - c) * rng.randrange(2)
    sides = [Condition((X - c) * rng.choice([1, -1]), rng.choice([">", ">="]))][: rng.randrange(3)]
    given = (*sides, *formulas.hypotheses(rng, names))
    target = Goal(Condition(gap * rng.choice([1, -1]), rng.choice([">=", ">=", ">"])), given)
    is_proved = formulas.is_proved(target, units)
    assert not (is_proved and violation(target, formulas.points(rng, target))), (seed, target)
    return is_proved


def test_no_goal_that_touches_zero_and_crosses_it_is_proved(blind):
    assert sum(touches_without_crossing(seed, 12) for seed in range(200)) > 50


# A true goal, and one that is barely false.
NEIGHBOURS = [
    ("exp(x) >= 1 + x", "exp(x) > 1 + x"),
    ("exp(x) >= 1 + x + x^2/2 | x >= 0", "exp(x) >= 1 + x + x^2/2 + x/10^40 | x >= 0"),
    ("sin(x) >= 2x/pi | 0 <= x <= pi/2", "sin(x) >= 2x/pi | 0 <= x <= 1.5708"),
    ("t*(1 - normcdf(t)) <= 0.169972 | t >= 0", "t*(1 - normcdf(t)) <= 0.169971 | t >= 0"),
    (
        "(1+d)*log(1+d) - d >= 0.386294 d^2 | 0 <= d <= 1",
        "(1+d)*log(1+d) - d >= 0.386295 d^2 | 0 <= d <= 1",
    ),
    ("2^n >= n^2 | n >= 4", "2^n >= n^2 | n >= 3.999"),
    ("log(n)^3 <= n^0.1 | n >= 2.08e65", "log(n)^3 <= n^0.1 | n >= 2.07e65"),
    ("(1 + 1/n)^n <= e | n >= 1", "(1 + 1/n)^n <= 2.7182818 | n >= 1"),
    ("(1+x)^n >= 1 + n*x | x > -1; n >= 1", "(1+x)^n >= 1 + n*x | x > -1; n >= 0.999"),
    (
        "log(1 - p + p*exp(t)) - p*t <= t^2/8 | 0 <= p <= 1",
        "log(1 - p + p*exp(t)) - p*t <= t^2/8.001 | 0 <= p <= 1",
    ),
    ("log(x) <= log(y) + (x - y)/y | x > 0; y > 0", "log(x) < log(y) + (x - y)/y | x > 0; y > 0"),
    ("atan(p) + atan(1/p) = pi/2 | p > 0", "atan(p) + atan(1/p) = pi/2 | p > -1"),
    ("abs(sin(x)) <= abs(x)", "abs(sin(x)) <= 0.99999 abs(x)"),
    ("floor(x) > x - 1", "floor(x) > x - 0.9999"),
]


def damaged(rng, step):
    """With one step changed."""
    if step.premises and rng.random() < 0.7:
        premises = list(step.premises)
        k = rng.randrange(len(premises))
        premises[k] = damaged(rng, premises[k])
        return replace(step, premises=tuple(premises))
    arguments = [_other(rng, a) if rng.random() < 0.5 else a for a in step.arguments]
    return rng.choice(
        [
            replace(step, arguments=tuple(arguments)),
            replace(step, arguments=tuple(arguments)),
            replace(step, rule=rng.choice(RULES).__name__),
            replace(step, premises=step.premises[::-1]),
            replace(step, premises=step.premises[:-1]),
            Step(rng.choice(["enclose", "cancel", "taylor_form", "mean_value_form"])),
        ]
    )


def _other(rng, argument):
    if isinstance(argument, tuple):
        return tuple(_other(rng, each) for each in argument)
    if isinstance(argument, Expression):
        return rng.choice([-argument, argument + 1, argument / 0, ONE])
    return rng.choice([0, 1, -1, 2, None, "x", fmpq(1, 2), float("nan")])


@pytest.mark.parametrize(("true", "false"), NEIGHBOURS)
def test_a_certificate_proves_no_false_neighbour_however_it_is_damaged(true, false, request):
    step, rng = prove(goal(true), Budget(2000)), random.Random(0)
    check(goal(true), step)
    wrong = goal(false)
    for certificate in [step, *(damaged(rng, step) for _ in range(30))]:
        with pytest.raises(Rejected):
            check(wrong, certificate)
    request.getfixturevalue("blind")
    assert not formulas.is_proved(wrong, 100)


@pytest.mark.parametrize("true", [true for true, _ in NEIGHBOURS])
def test_a_certificate_is_rejected_when_cut_short_or_offered_for_the_opposite(true):
    target = goal(true)
    step = prove(target, Budget(2000))
    opposite = Goal(Condition(-target.conclusion.expression - 1, ">="), target.hypotheses)
    for other, certificate in (
        (opposite, step),
        (target, replace(step, premises=(Step("enclose"),))),
    ):
        with pytest.raises(Rejected):
            check(other, certificate)
