"""Random goals, and an oracle that only evaluates them."""

import random
from itertools import product

from flint import arb, ctx, fmpq

from harness.formulas import balls
from harness.formulas.expression import PI, apply, number, variable
from harness.proofs.certificate import Step
from harness.proofs.checker import PRECISION, check
from harness.proofs.goal import ALLOWED, Condition, Goal
from harness.proofs.provers.analytic import prove
from harness.proofs.provers.analytic.preparation import Preparation
from harness.proofs.provers.analytic.search import Refuted, Search
from harness.proofs.provers.attempt import Budget, Exhausted

GRID = [fmpq(k, 2) for k in range(-6, 7)] + [
    fmpq(1, 1000),
    fmpq(-1, 1000),
    fmpq(1, 3),
    fmpq(40),
    fmpq(-40),
]
_CONSTANTS = [number(c) for c in (1, 1, 2, -1, -2, 3, fmpq(1, 2), fmpq(-1, 2), fmpq(1, 3), 0)] + [
    PI
]
_EXPONENTS = [2, 2, 3, -1, -1, -2, 0, fmpq(1, 2), fmpq(1, 2), fmpq(-1, 2), fmpq(3, 2), fmpq(1, 3)]
_FUNCTIONS = [
    "exp",
    "exp",
    "log",
    "log",
    "sin",
    "cos",
    "atan",
    "asin",
    "erf",
    "abs",
    "floor",
    "rgamma",
]


def is_proved(target, units=2000):
    step = prove(target, Budget(units))
    if isinstance(step, Step):
        check(target, step)
    return isinstance(step, Step)


def is_region_proved(target, units=150):
    try:
        with ctx.workprec(PRECISION):
            step = Preparation(Search(Budget(units))).prove(target)
    except (Refuted, Exhausted):
        return False
    if step:
        check(target, step)
    return step is not None


def expression(rng, names, depth):
    if depth == 0 or rng.random() < 0.1:
        return variable(rng.choice(names)) if rng.random() < 0.7 else rng.choice(_CONSTANTS)
    u, kind = expression(rng, names, depth - 1), rng.random()
    if kind < 0.3:
        return apply(rng.choice(_FUNCTIONS), u)
    if kind < 0.45:
        return u ** rng.choice(_EXPONENTS)
    v = expression(rng, names, depth - 1)
    if kind < 0.97:
        return apply(rng.choices(["add", "mul", "power", "max"], [10, 7, 2, 1])[0], u, v)
    return apply("where", u, v, expression(rng, names, depth - 1))


def hypotheses(rng, names):
    """Mostly bounds, at points of the grid."""
    found = []
    for x in map(variable, names):
        low, high = sorted(rng.sample([-2, -1, 0, 0.5, 1, 2, 3], 2))
        found += [
            Condition(f, rng.choice([">=", ">"]))
            for f in (x - low, high - x)
            if rng.random() < 0.65
        ]
    if rng.random() < 0.3:
        found.append(Condition(expression(rng, names, 2), rng.choice([">=", ">=", ">", "=", "!="])))
    return tuple(found)


def points(rng, target, count=150):
    rows = list(product(GRID, repeat=len(target.variables)))
    rows = rng.sample(rows, min(count, len(rows)))
    rows += [[fmpq(rng.randint(-3000, 3000), 997) for _ in target.variables] for _ in range(30)]
    found = (dict(zip(target.variables, row, strict=True)) for row in rows)
    return [p for p in found if all(p[name].q == 1 for name in target.integers & p.keys())]


def value(f, point):
    """None where f is undefined, or not certainly defined."""
    try:
        with ctx.workprec(300):
            found = balls.value(f, point)
    except balls.Undefined:
        return None
    return found if balls.is_finite(found) else None


def sign(f, point):
    found = value(f, point)
    return None if found is None else balls.sign_of(found)


def admitted(target, candidates):
    return [
        p
        for p in candidates
        if all(sign(h.expression, p) in ALLOWED[h.sign] for h in target.hypotheses)
    ]


def violation(target, candidates):
    wrong = {-1, 0, 1} - ALLOWED[target.conclusion.sign]
    return next(
        (p for p in admitted(target, candidates) if sign(target.conclusion.expression, p) in wrong),
        None,
    )


def random_goal(seed):
    """With points to test it at. Most are moved so as to be just true, or just false, at one of them."""
    rng = random.Random(seed)
    names = rng.choice([["x"], ["x"], ["x", "y"]])
    f = expression(rng, names, rng.choice([2, 3, 3, 4]))
    integers = frozenset(names[-1:] if rng.random() < 0.15 else ())
    relation = rng.choice([">=", ">=", ">=", ">", ">", "!=", "="])
    target = Goal(Condition(f, relation), hypotheses(rng, names), integers)
    candidates = points(rng, target)
    values = [
        v
        for p in admitted(target, candidates)
        if (v := value(f, p)) is not None and abs(v) < 10**30
    ]
    if values and rng.random() < 0.8:
        with ctx.workprec(300):
            least = min(values, key=lambda v: arb(v).mid())
            exact = (
                least
                if isinstance(least, fmpq)
                else fmpq((least * 2**60).mid().floor().unique_fmpz() or 0, 2**60)
            )
        f = f - exact + rng.choice([0, 0, fmpq(-1, 10**12), fmpq(1, 100)])
    return Goal(Condition(f, relation), target.hypotheses, integers), candidates
