"""From a solution of a reduced system back to a point of the goal."""

from flint import ctx, fmpq

from harness.formulas import balls
from harness.formulas.roots import simplest_between
from harness.proofs.goal import ALLOWED, Goal
from harness.proofs.provers.algebraic.moves import Solved
from harness.proofs.rules.algebraic.points import Point
from harness.proofs.rules.algebraic.polynomials import Polynomial, unmetered

BITS = 160


def original_point(goal: Goal, solved: Solved) -> dict[str, fmpq]:
    """Exact where the coordinates are rational, and otherwise close."""
    system, gens = solved.system, solved.system.ring.gens()
    unused = dict.fromkeys(set(range(len(gens))) - system.defined, fmpq(1))
    point = Point({**unused, **solved.coordinates}, system.definitions, unmetered)
    values = [point.rationals.get(v) or _approximation(point, x) for v, x in enumerate(gens)]
    for ratios in reversed(system.history):
        before = values.copy()
        for v, (top, bottom) in ratios.items():
            at = before[: top.context().nvars()]
            values[v] = top(*at) / bottom(*at)
    return {name: _tidy(x) for name, x in zip(goal.variables, values, strict=False)}


def _approximation(point: Point, x: Polynomial) -> fmpq:
    if not point.sign(x):
        return fmpq(0)
    with ctx.workprec(2 * BITS):
        mantissa, exponent = point.ball(x).mid().man_exp()
    return _tidy(mantissa * fmpq(2) ** exponent, 3 * BITS // 2)


def _tidy(x: fmpq, bits: int = BITS) -> fmpq:
    error = abs(x) / 2**bits
    return simplest_between(x - error, x + error) if x.height_bits() > bits else x


def violates(goal: Goal, point: dict[str, fmpq]) -> bool:
    """Whether the point is certainly a counterexample."""
    if any(point[name].q != 1 for name in goal.integers & point.keys()):
        return False
    try:
        conditions = (*goal.hypotheses, goal.conclusion.negated())
        return all(balls.sign(c.expression, point) in ALLOWED[c.sign] for c in conditions)
    except balls.Undefined:
        return False
