"""Random goals, and what the prover says of a goal."""

from fractions import Fraction

from flint import fmpq

from harness.formulas import balls, vocabulary
from harness.formulas.expression import UNDEFINED, apply, number, variable
from harness.proofs.certificate import Step
from harness.proofs.checker import check
from harness.proofs.goal import Condition, Goal
from harness.proofs.provers.algebraic import prove
from harness.proofs.provers.attempt import Budget

POWERS = [Fraction(*pair) for pair in ((1, 2), (1, 2), (1, 3), (3, 2), (-1, 2), (2, 3), (0, 1))]


def outcome(goal, units=2000):
    """What the prover says. A proof has been checked."""
    found = prove(goal, Budget(units))
    if isinstance(found, Step):
        check(goal, found)
    return found


def random_expression(random, names, depth):
    if depth == 0 or random.random() < 0.1:
        if random.random() < 0.75:
            return variable(random.choice(names))
        return number(random.choice((-2, -1, 1, 2, 3, Fraction(1, 2))))
    u, w = (random_expression(random, names, depth - 1) for _ in range(2))
    choices = [
        (6, lambda: u + w),
        (6, lambda: u - w),
        (6, lambda: u * w),
        (4, lambda: u**2),
        (2, lambda: u / w),
        (3, lambda: u ** random.choice(POWERS)),
        (1, lambda: apply("abs", u)),
        (1, lambda: vocabulary.maximum(u, w)),
        (1, lambda: vocabulary.where(u, w, random.choice((u, -w, UNDEFINED)))),
    ]
    return random.choices([build for _, build in choices], [weight for weight, _ in choices])[0]()


def random_goal(random):
    """Its conclusion often follows from its hypotheses, or nearly so."""
    names = "xyz"[: random.choice((1, 2, 2, 3))]
    signs = (">=", ">=", ">=", ">", ">", "=", "!=")
    hypotheses = [
        Condition(random_expression(random, names, random.choice((0, 1, 2))), random.choice(signs))
        for _ in range(random.randrange(4))
    ]
    conclusion = random_expression(random, names, random.choice((1, 2, 3)))
    if random.random() < 0.7:
        conclusion = random_expression(random, names, 2) ** 2
        for h in hypotheses:
            conclusion += h.expression * random_expression(random, names, 1) ** 2
        conclusion += random.choice((0, 0, Fraction(1, 10**9), Fraction(-1, 10**9)))
    return Goal(Condition(conclusion, random.choice(signs)), tuple(hypotheses))


def false_goal(random):
    """It fails at a small integer point, where most of its conditions are tight."""
    names = "xyz"[: random.choice((1, 2, 2, 3))]
    point = {name: fmpq(random.choice((-1, 0, 0, 1, 1, 4))) for name in names}
    conditions = [
        Condition(variable(name), random.choice((">=", ">")) if x else ">=")
        for name, x in point.items()
        if x >= 0 and random.random() < 0.5
    ]
    count = len(conditions) + random.randint(1, 3)
    while len(conditions) < count:
        f = random_expression(random, names, random.choice((1, 2, 2, 3)))
        try:
            value = balls.value(f, point)
        except balls.Undefined:
            continue
        if isinstance(value, fmpq):
            f = random.choice((f - value, value - f, -((f - value) ** 2)))
            sign = random.choice((">=", ">=", "=", ">", ">", "!="))
            margin = random.choice((1, Fraction(1, 10**6))) if sign in (">", "!=") else 0
            conditions.append(Condition(f + margin, sign))
    return Goal(conditions[-1].negated(), tuple(conditions[:-1]))
