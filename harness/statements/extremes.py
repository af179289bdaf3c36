"""Exact points that floats cannot reach: huge, tiny, or a hair's breadth from an end or a tie."""

from collections.abc import Callable, Iterable, Iterator

from flint import fmpq

from harness.formulas.expression import ZERO, Expression, fold, number, parts, rewritten, root
from harness.formulas.roots import real_roots
from harness.statements.landscape import Landscape
from harness.statements.witnesses import Exact

TEN = number(10)
# The powers of ten that are tried. The last few are beyond all but logarithms.
FAR = (4, 7, 12, 20, 50, 150, 400, 10**4, 10**9, 10**30, 10**100, 10**400)
NEAR = (4, 8, 16, 30, 60, 120, 280, 10**4, 10**9, 10**100)
_MOST_MOVED = 6  # variables, one at a time
_MOST_ROOTS = 40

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


def _multiplied_out(f: Expression) -> Expression:
    return (f.op in ("mul", "power") and fold(f.op, *f.args, expand=True)) or f
