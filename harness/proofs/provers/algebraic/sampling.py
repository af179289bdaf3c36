"""Refutation by cells. It starts with few constraints, and adds those that a sample breaks."""

from collections.abc import Iterator
from random import Random

from flint import fmpq

from harness.proofs.certificate import Rejected, Step
from harness.proofs.provers.algebraic.moves import (
    Solved,
    Tactic,
    inequalities,
    is_coordinate,
    movable,
    move,
    size,
)
from harness.proofs.provers.attempt import Budget
from harness.proofs.rules.algebraic import cells
from harness.proofs.rules.algebraic.decomposition import Decomposition, Sample
from harness.proofs.rules.algebraic.definitions import free_variables
from harness.proofs.rules.algebraic.points import Coordinates, Point
from harness.proofs.rules.algebraic.polynomials import variables
from harness.proofs.rules.algebraic.reductions import by_sign, leave_boundary
from harness.proofs.rules.algebraic.signs import NONNEGATIVE, NONZERO, ZERO
from harness.proofs.rules.algebraic.system import System

PROBES = 6
_PROBE_VALUES = [fmpq(*pair) for pair in ((1, 1), (2, 1), (1, 2), (3, 1), (1, 5), (10, 1), (1, 30))]


def probe(system: System, count: int) -> None:
    """Raises `Solved` if one of a few simple points is a solution."""
    try:
        cells.exclude(system, system.constraints, _probes(system, count))
    except cells.NotExcluded as sample:
        raise Solved(system, sample.coordinates) from None


def by_line(system: System, budget: Budget) -> Step:
    try:
        return move(cells.on_the_line, then=None)(system, budget)
    except cells.NotExcluded as sample:
        _broken(system, [], sample.coordinates)
        raise


def by_cells(then: Tactic, *, symmetric: bool = False) -> Tactic:
    def tactic(system: System, budget: Budget) -> Step:
        order = inequalities(system)
        used = [k for k in order if is_coordinate(system.constraints[k])]
        used = [k for k in used if variables(*system.constraints[k].factors) <= set(system.free)]
        used += [k for k in order[-1:] if system.constraints[k].is_strict and k not in used]
        planes = [
            k for k in order if k not in used and cells.is_linear(system, system.constraints[k])
        ]
        if len(planes) == 1:  # it costs little, and is most likely needed
            used += planes
        probes, inside = list(_probes(system)), _inside(system, used)
        while inside is not None:
            try:
                cells.exclude(system, [system.constraints[k] for k in used], probes)
                rule = move(cells.open_cells, tuple(used), inside, symmetric, then=None)
                return rule(system, budget)
            except cells.NotExcluded as sample:
                used.append(_broken(system, used, sample.coordinates))
            c = system.constraints[used[-1]]
            if not c.is_strict:
                inside = _inside(system, used) if cells.is_linear(system, c) else None
        return off_boundary(system, used[-1], then)(system, budget)

    return tactic


def by_surface(equation: int, v: int, then: Tactic) -> Tactic:
    def tactic(system: System, budget: Budget) -> Step:
        used = [k for k in inequalities(system) if system.constraints[k].is_strict]
        while all(system.constraints[k].is_strict for k in used):
            try:
                rule = move(cells.cells_on_surface, tuple(used), equation, v, then=then)
                return rule(system, budget)
            except cells.NotExcluded as sample:
                used.append(_broken(system, used, sample.coordinates))
        return off_boundary(system, used[-1], then)(system, budget)

    return tactic


def off_boundary(system: System, position: int, then: Tactic) -> Tactic:
    """Takes apart the case in which a weak inequality is an equation."""
    c = system.constraints[position]
    vanishing = [f for f in c.factors if 0 in system.signs_of(f)]
    if c.signs == ZERO or not vanishing:
        raise Rejected("an equation is in the way")
    moved = movable(system, position)
    if moved and len(c.powers) == 1:
        return move(leave_boundary, position, tuple(sorted(moved)), then=then)
    return move(by_sign, vanishing[0], NONZERO, then=then)


def _broken(system: System, used: list[int], coordinates: Coordinates) -> int:
    """The simplest other constraint that fails at a sample. If none does, it is a solution."""
    whole = dict.fromkeys(system.free, fmpq(1)) | dict(coordinates)
    point = Point(whole, system.definitions, system.spend)
    failing = [k for k, c in enumerate(system.constraints) if c.fails_at(point)]
    if not failing:
        raise Solved(system, whole)

    def trouble(k: int) -> tuple[bool, bool, int]:
        c = system.constraints[k]
        return c.signs == ZERO, not (c.is_strict or cells.is_linear(system, c)), size(c)

    if not (others := [k for k in failing if k not in used]):
        raise Rejected("a sign cannot be decided")
    return min(others, key=trouble)


def _probes(system: System, count: int = PROBES) -> Iterator[Sample]:
    random = Random(0)
    for _ in range(count):
        sides = (
            1 if system.variable_signs[v] <= NONNEGATIVE else random.choice((1, -1))
            for v in system.free
        )
        yield {
            v: side * random.choice(_PROBE_VALUES)
            for v, side in zip(system.free, sides, strict=True)
        }


def _inside(system: System, used: list[int]) -> Sample | None:
    """A point at which the weak constraints, which are linear, hold strictly."""
    weak = [system.constraints[k] for k in used if not system.constraints[k].is_strict]
    if any(c.signs == ZERO for c in weak):
        return None
    if all(map(is_coordinate, weak)):
        return {min(variables(*c.factors)): fmpq(min(c.signs - ZERO)) for c in weak}
    planes = [c.factors[0] for c in weak]

    def is_outside(sample: Sample) -> bool:
        point = Point(sample, (), system.spend)
        return any(c.fails_at(point) for c in weak)

    space = Decomposition(free_variables((), *planes), set(), system.spend)
    return next((x for x in space.samples(planes, is_outside) if not is_outside(x)), None)
