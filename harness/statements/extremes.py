"""Exact points that floats cannot reach: huge, tiny, or a hair's breadth from an end or a tie."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from flint import fmpq

from harness.formulas.balls import Undefined
from harness.formulas.expression import (
    PI,
    ZERO,
    Expression,
    apply,
    fold,
    number,
    parts,
    rewritten,
    root,
    substituted,
)
from harness.formulas.roots import real_roots
from harness.statements.landscape import Landscape
from harness.statements.witnesses import Exact, as_float

TEN = number(10)
# The powers of ten that are tried. The last few are beyond all but logarithms.
FAR = (4, 7, 12, 20, 50, 150, 400, 10**4, 10**9, 10**30, 10**100, 10**400)
NEAR = (4, 8, 16, 30, 60, 120, 280, 10**4, 10**9, 10**100)
# Here a tail such as 1 − tanh t has cancelled to 0 in floats, but not yet in Arb.
TAIL = (10, 14, 20, 30, 40, 50, 100, 200, 400, 700, 1200)
_MOST_MOVED = 6  # variables, one at a time
_MOST_ROOTS = 40
_MOST_WAVES = 4
_QUARTERS = (0, 1, -1, 2, -2, 3, -3, 4, -4)  # of a turn, to each side

# A point as a function of the exponent, with the exponents to try.
Ray = tuple[Callable[[int], Exact], tuple[int, ...]]


def power_of_ten(exponent: int) -> Expression:
    return TEN**exponent


def rays(land: Landscape, base: Exact) -> Iterator[Ray]:
    """From the base, each variable alone and all together go to each end, and just aside."""
    names = [name for name in land.names if isinstance(base[name], Expression)]
    groups = [[name] for name in names[:_MOST_MOVED]] + [names] * (len(names) > 1)
    for group in groups:
        for side in (1, -1):
            ends = {
                name: getattr(land.bounds[name], "high" if side > 0 else "low") for name in group
            }
            if far := [name for name in group if ends[name] is None]:
                yield _ray(base, dict.fromkeys(far, ZERO), side, 1), FAR
            reals = [name for name in group if name not in land.goal.integers]
            if near := {name: ends[name].at for name in reals if ends[name]}:
                yield _ray(base, near, -side, -1), NEAR
            if len(reals) == 1:
                yield _ray(base, {reals[0]: base[reals[0]]}, side, -1), NEAR[:-3]


def tails(land: Landscape, base: Exact) -> Iterator[Exact]:
    """Each variable alone goes a moderate way towards each infinite end."""
    for name, bounds in [*land.bounds.items()][:_MOST_MOVED]:
        for side, end in ((1, bounds.high), (-1, bounds.low)):
            yield from ({**base, name: number(side * far)} for far in TAIL if end is None)


def _ray(base: Exact, origins: Exact, side: int, direction: int) -> Callable[[int], Exact]:
    def point(exponent: int) -> Exact:
        step = power_of_ten(direction * exponent) * side
        return {**base, **{name: origin + step for name, origin in origins.items()}}

    return point


def least_exponent(passing: int, failing: int, fails: Callable[[int], bool]) -> int:
    """By bisection. A huge exponent is itself kept a power of ten."""
    if failing > 10**4:
        digits = least_exponent(
            len(str(passing)) - 1, len(str(failing)) - 1, lambda d: fails(10**d)
        )
        return 10**digits
    while failing - passing > 1:
        middle = (passing + failing) // 2
        passing, failing = (passing, middle) if fails(middle) else (middle, failing)
    return failing


def corners(land: Landscape, bases: Iterable[Exact]) -> Iterator[Exact]:
    """Each variable at each of its closed ends, which floats may miss if it is π."""
    for base in bases:
        for name, bounds in land.bounds.items():
            yield from (
                {**base, name: e.at} for e in (bounds.low, bounds.high) if e and not e.is_open
            )


def roots(land: Landscape) -> Iterator[Exact]:
    """In one variable, the zeros of the goal's polynomials, at which a strict sign may fail."""
    if len(land.names) != 1:
        return
    conditions = (land.goal.conclusion, *land.constraints)
    expanded = (rewritten(c.expression, _multiplied_out) for c in conditions)
    leaves = {p for f in expanded for p in parts(f) if p.op == "polynomial" and p.varies}
    factors = [p for leaf in sorted(leaves, key=repr) for p, _ in leaf.polynomial.factor()[1]]
    for p in factors[:_MOST_ROOTS]:
        if p.degree() == 1:
            yield {land.names[0]: number(fmpq(-p[0]) / p[1])}
        else:
            yield from ({land.names[0]: root(p, k)} for k in range(len(real_roots(p))))


def peaks(land: Landscape, base: Exact) -> Iterator[Exact]:
    """Where a sine or a cosine is 0 or ±1, as sin(1/x) is at 2/π. One variable moves at a time."""
    angles = [p.args[0] for p in parts(land.goal.conclusion.expression) if p.op in ("sin", "cos")]
    known = {name: x for name, x in base.items() if isinstance(x, Expression)}
    waves = [(u, name) for u in dict.fromkeys(angles) for name in sorted(u.variables)]
    for angle, name in waves[:_MOST_WAVES] if len(known) == len(base) else ():
        angle = substituted(angle, {other: x for other, x in known.items() if other != name})
        nearest = 0
        with suppress(Undefined, OverflowError, ValueError):
            nearest = round(as_float(substituted(angle, known)) / (math.pi / 2))
        for k in dict.fromkeys(start + step for start in (0, nearest) for step in _QUARTERS):
            for x in _solutions(angle, PI * fmpq(k, 2) if k else ZERO):
                with suppress(Undefined):
                    if math.isfinite(as_float(x)):
                        yield {**base, name: x}


def _solutions(f: Expression, target: Expression) -> Iterator[Expression]:
    """Candidates for f(x) = target, by undoing each step, if x occurs once in f."""
    varying = [arg for arg in f.args if arg.varies]
    other = next((arg for arg in f.args if not arg.varies), ZERO)
    inner: list[Expression] = []
    if f.op == "polynomial" and f.varies:
        constant, *middle, leading = f.polynomial.coeffs()
        if not any(middle):
            yield from _roots_of((target - constant) / leading, number(len(middle) + 1))
    elif len(varying) != 1:
        return
    elif f.op in ("add", "mul"):
        inner = [target - other if f.op == "add" else target / other]
    elif f.op == "power" and f.args[0].varies:
        inner = _roots_of(target, other)
    elif f.op == "power":
        inner = [apply("log", target) / apply("log", other)]
    elif f.op in ("exp", "log"):
        inner = [apply("log" if f.op == "exp" else "exp", target)]
    yield from (x for value in inner for x in _solutions(varying[0], value))


def _roots_of(target: Expression, exponent: Expression) -> list[Expression]:
    principal = target ** (1 / exponent)
    return [principal, -principal] if (exponent.integer or 1) % 2 == 0 else [principal]


def _multiplied_out(f: Expression) -> Expression:
    return (f.op in ("mul", "power") and fold(f.op, *f.args, expand=True)) or f
