"""Changes of variable that make the region an orthant, and radicals polynomial."""

from itertools import combinations, islice
from math import gcd, lcm
from random import Random

from flint import fmpq_mat

from harness.proofs.certificate import Step
from harness.proofs.provers.algebraic.gram import kernel
from harness.proofs.provers.algebraic.moves import (
    Tactic,
    equations,
    inequalities,
    is_coordinate,
    movable,
    move,
)
from harness.proofs.provers.attempt import Budget
from harness.proofs.rules.algebraic import reductions
from harness.proofs.rules.algebraic.cells import is_linear
from harness.proofs.rules.algebraic.definitions import Radical, reach
from harness.proofs.rules.algebraic.polynomials import Polynomial, coefficients, degree, variables
from harness.proofs.rules.algebraic.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    ZERO,
    evident,
)
from harness.proofs.rules.algebraic.system import System

MOST_CORNERS = 40


def simpler_coordinates(system: System, then: Tactic) -> Tactic | None:
    changes = (_towards_orthant, _without_a_direction)
    return next(filter(None, (change(system, then) for change in changes)), None)


def _without_a_direction(system: System, then: Tactic) -> Tactic | None:
    """If nothing changes along some direction, as when only x − y appears, one variable can go."""
    space = [v for v in system.free if system.variable_signs[v] == ANY]
    if len(space) < 2 or len(system.free) < 3:
        return None
    shown = [f for c in system.constraints for f in c.factors]
    shown += [part for d in system.definitions for part in d.parts]
    system.spend(len(space) ** 2 * sum(0.005 + len(p) / 5000 for p in shown))
    slopes, random = [[p.derivative(v) for v in space] for p in shown if len(p) > 1], Random(0)
    points = [[random.randrange(1000) for _ in range(system.ring.nvars())] for _ in space]
    rows = [[slope(*point) for slope in row] for row in slopes for point in points]
    for direction in kernel(fmpq_mat(rows))[:1] if rows else ():
        moved = {v: c for v, c in zip(space, direction, strict=True) if c}
        if len(moved) > 1:
            last = system.ring.gen(max(moved))
            images = {v: system.ring.gen(v) + c * last for v, c in moved.items()} | {
                max(moved): last
            }
            return move(reductions.affine_coordinates, images, then=then)
    return None


def without_monomial_radicals(system: System, then: Tactic) -> Tactic | None:
    exponents: dict[int, int] = {}
    for r in system.definitions:
        if isinstance(r, Radical) and len(r.top) == len(r.bottom) == 1:
            powers = {v: abs(degree(r.top, v) - degree(r.bottom, v)) for v in variables(*r.parts)}
            needed = {v: r.index // gcd(n, r.index) for v, n in powers.items() if n % r.index}
            if all(v in system.free and system.variable_signs[v] <= NONNEGATIVE for v in needed):
                exponents |= {v: lcm(k, exponents.get(v, 1)) for v, k in needed.items()}
    return move(reductions.power_coordinates, exponents, then=then) if exponents else None


def _towards_orthant(system: System, then: Tactic) -> Tactic | None:
    for v in system.free:
        if system.variable_signs[v] <= NONPOSITIVE:
            return move(reductions.affine_coordinates, {v: -system.ring.gen(v)}, then=then)
    sides = [k for k in inequalities(system)[:-1] if len(system.constraints[k].powers) == 1]
    if all(is_coordinate(system.constraints[k]) for k in sides):
        return None
    linear = [system.oriented(k) for k in sides if is_linear(system, system.constraints[k])]
    if images := _corner(system, linear):
        return move(reductions.affine_coordinates, images, then=then)
    options = [
        (*option, k, v)
        for k in sides
        if not is_coordinate(system.constraints[k])
        for v in sorted(variables(*system.constraints[k].factors) - system.defined)
        if (option := _ratio(system, system.oriented(k), v))
    ]
    if not options:
        return None
    _, top, bottom, position, v = min(options, key=lambda option: option[0])
    # An upper end that is attained would otherwise be a whole case of its own.
    lower = [k for k in sides if system.constraints[k].factors == [system.ring.gen(v)]]
    is_closed = bottom != 1 and not system.constraints[position].is_strict
    if is_closed and v in movable(system, position, *lower):
        return move(reductions.leave_boundary, position, (v,), then=then)
    size = system.ring.nvars()

    def solved(case: System, budget: Budget) -> Step:
        for k in equations(case):
            if case.ring.nvars() > size and {v, size} <= variables(*case.constraints[k].factors):
                return move(reductions.solve_linear, k, v, then=then)(case, budget)
        return then(case, budget)

    return move(reductions.name_ratio, top, bottom, then=solved)


def _corner(system: System, linear: list[Polynomial]) -> dict[int, Polynomial] | None:
    """Coordinates that are some of the linear forms, and show the others to be ≥ 0."""
    space, origin = sorted(variables(*linear)), [0] * system.ring.nvars()
    if all(len(g) == 1 or evident(g, system.variable_signs) <= NONNEGATIVE for g in linear):
        return None
    gens, signs = system.ring.gens(), [NONNEGATIVE] * len(origin)
    for forms in islice(combinations(linear[::-1], len(space)), MOST_CORNERS):
        system.spend(0.1 + len(space) ** 2 / 100)
        others = (g for g in reversed(forms) if g not in gens)
        chosen = [gens[v] if gens[v] in forms else next(others, gens[v]) for v in space]
        slopes = fmpq_mat([[g.derivative(v)(*origin) for v in space] for g in chosen])
        if slopes.det() == 0:
            continue
        shifted = [gens[v] - g(*origin) for v, g in zip(space, chosen, strict=True)]
        rows = (zip(row, shifted, strict=True) for row in slopes.inv().tolist())
        images = {v: sum(c * y for c, y in row) for v, row in zip(space, rows, strict=True)}
        each = [images.get(v, x) for v, x in enumerate(gens)]
        if all(evident(g.compose(*each), signs) <= NONNEGATIVE for g in linear):
            return images
    return None


def _ratio(
    system: System, g: Polynomial, v: int
) -> tuple[tuple[int, int], Polynomial, Polynomial] | None:
    """A coordinate to take the place of x, after which ax + b ≥ 0 is evident. Lower is better."""
    if degree(g, v) != 1:
        return None
    b, a = coefficients(g, v)
    if v in reach(system.definitions, a, b):
        return None
    slope, rest = (evident(p, system.variable_signs) for p in (a, b))
    if slope not in (POSITIVE, NEGATIVE):
        return None
    if system.variable_signs[v] | ZERO == ANY:
        return (1, len(g)), g, g**0
    if slope == POSITIVE and rest <= NONPOSITIVE:
        return (0, len(g)), g, g**0
    if slope == NEGATIVE and rest <= NONNEGATIVE:
        return (2, len(g)), -a * system.ring.gen(v), g
    return None
