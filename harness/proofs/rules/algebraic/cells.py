"""Rules that test one point in each cell."""

from collections.abc import Iterable, Sequence
from itertools import islice, pairwise, permutations

from flint import fmpq

from harness.formulas.roots import between_roots
from harness.proofs.certificate import Rejected, require
from harness.proofs.rules.algebraic.decomposition import Decomposition, Sample, real_roots_at
from harness.proofs.rules.algebraic.definitions import boundaries, free_variables
from harness.proofs.rules.algebraic.points import Coordinates, Point
from harness.proofs.rules.algebraic.polynomials import (
    Polynomial,
    coefficients,
    degree,
    resultant,
    variables,
)
from harness.proofs.rules.algebraic.signs import NONNEGATIVE, POSITIVE, ZERO
from harness.proofs.rules.algebraic.simplification import unsettled
from harness.proofs.rules.algebraic.symmetry import exchanged, symmetric_samples
from harness.proofs.rules.algebraic.system import Constraint, System


class NotExcluded(Rejected):
    """No constraint in use is known to fail at a point."""

    def __init__(self, coordinates: Coordinates) -> None:
        super().__init__("the constraints may hold in a cell")
        self.coordinates = coordinates


def on_the_line(system: System) -> list[System]:
    """With one free variable, no sign changes between roots. Test each root and each gap."""
    require(len(system.free) <= 1, "there are several variables")
    points: list[Coordinates] = [{}]
    for v in system.free:
        roots = real_roots_at(_boundaries(system, system.constraints), {}, system.spend)
        points = [{v: x} for x in (*between_roots(roots), *roots)]
    exclude(system, system.constraints, points)
    return []


def open_cells(
    system: System, positions: Sequence[int], inside: Sample, symmetric: bool
) -> list[System]:
    """In every open cell, some constraint is defined and fails.

    The constraints are strict, or else linear and strictly true at the point `inside`. So a
    solution is a limit of points where the linear ones hold strictly, hence of such points in one
    cell. A strict constraint that is defined in that cell holds there too, by continuity.
    """
    used = [system.constraints[k] for k in positions]
    interior = Point({v: fmpq(x) for v, x in inside.items()}, (), system.spend)
    for c in used:
        if not c.is_strict:
            require(is_linear(system, c), "a weak constraint is not linear")
            require(interior.sign(c.factors[0]) in c.signs - ZERO, "the point is not inside")
    space, positive = _space(system, used)
    cuts = _boundaries(system, used)
    if symmetric:
        samples = symmetric_samples(cuts, space, positive >= set(space), system.spend)
        count = 1 if _is_invariant(system, used, space) else None
        orders = (order for roots in samples for order in islice(permutations(roots), count))
        exclude(system, used, (dict(zip(space, order, strict=True)) for order in orders))
    else:
        decomposition = Decomposition(space, positive, system.spend)
        exclude(system, used, decomposition.samples(cuts, lambda x: _is_excluded(system, used, x)))
    return []


def cells_on_surface(
    system: System, positions: Sequence[int], equation: int, v: int
) -> list[System]:
    """On each sheet of a surface p = 0, some strict constraint is defined and fails.

    Near a solution with ∂p/∂x ≠ 0, x is a continuous function of the other variables. So the
    solution is a limit of points on one sheet above an open cell. Solutions with ∂p/∂x = 0 remain.
    """
    used, p = [system.constraints[k] for k in positions], system.equation(equation)
    require(all(c.is_strict for c in used), "a constraint is not strict")
    require(v in variables(p) and variables(p).isdisjoint(system.defined), "it is not a surface")
    slope, spend = p.derivative(v), system.spend
    cuts = [coefficients(p, v)[-1], resultant(p, slope, v, spend)]
    cuts += [resultant(p, f, v, spend) if degree(f, v) else f for f in _boundaries(system, used)]
    space, positive = _space(system, used)
    base = Decomposition({*space, *variables(p)} - {v}, positive, spend)
    samples = base.samples(cuts, lambda x: _is_excluded(system, used, x))
    exclude(
        system, used, ({**x, v: root} for x in samples for root in real_roots_at([p], x, spend))
    )
    return unsettled(system.given(slope, ZERO))


def is_linear(system: System, c: Constraint) -> bool:
    is_affine = [(f.total_degree(), n) for f, n in c.powers] == [(1, 1)]
    return is_affine and variables(*c.factors).isdisjoint(system.defined)


def exclude(system: System, used: Sequence[Constraint], points: Iterable[Coordinates]) -> None:
    for coordinates in points:
        if not _is_excluded(system, used, coordinates):
            raise NotExcluded(coordinates)


def _is_excluded(system: System, used: Sequence[Constraint], coordinates: Coordinates) -> bool:
    point = Point(coordinates, system.definitions, system.spend)
    return any(c.fails_at(point) for c in reversed(used))


def _is_invariant(system: System, used: Sequence[Constraint], space: Sequence[int]) -> bool:
    """Whether the constraints say the same after any exchange of two variables."""
    said = [(system.product(c), c.signs) for c in used]
    return all(
        variables(p).isdisjoint(system.defined) and (exchanged(p, u, v), signs) in said
        for p, signs in said
        for u, v in pairwise(space)
    )


def _boundaries(system: System, used: Sequence[Constraint]) -> list[Polynomial]:
    return boundaries([f for c in used for f in c.factors], system.definitions, system.spend)


def _space(system: System, used: Sequence[Constraint]) -> tuple[list[int], set[int]]:
    """The free variables of the constraints, and those among them that are said to be ≥ 0."""
    space = sorted(free_variables(system.definitions, *(f for c in used for f in c.factors)))
    signed = [c.powers for c in used if c.signs in (POSITIVE, NONNEGATIVE)]
    return space, {v for v in space if ((system.ring.gen(v), 1),) in signed}
