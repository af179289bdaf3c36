"""Rules that split a system into cases, or change its variables."""

from collections.abc import Sequence
from dataclasses import replace

from flint import fmpq_mat

from harness.formulas.roots import isolated_roots
from harness.proofs.certificate import require
from harness.proofs.rules.algebraic.definitions import Constant, Radical, norm, reach
from harness.proofs.rules.algebraic.polynomials import (
    Polynomial,
    coefficients,
    degree,
    is_homogeneous,
    resultant,
    univariate,
    variables,
    widened,
)
from harness.proofs.rules.algebraic.signs import (
    ANY,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Signs,
    of_product,
)
from harness.proofs.rules.algebraic.simplification import unsettled
from harness.proofs.rules.algebraic.system import System


def by_sign(system: System, p: Polynomial, signs: Signs) -> list[System]:
    """Either p has one of these signs, or it has another."""
    system.own(p)
    return unsettled(system.given(p, ANY & signs), system.given(p, ANY - signs))


def leave_boundary(system: System, position: int, moved: Sequence[int]) -> list[System]:
    """Where p = 0 and ∂p/∂x ≠ 0, a small step in x gives p > 0.

    If x is under no radical, the step keeps each other constraint that is not tight.
    """
    p, rest = system.oriented(position), system.without(position)
    radicands = variables(*(part for d in system.definitions for part in d.parts))
    require(set(moved) <= set(system.free) - radicands, "a variable is not free to move")
    boundary = critical = rest.given(p, ZERO)
    for v in moved:
        critical = critical.given(p.derivative(v), ZERO)
    at_risk = [c for c in rest.constraints if not c.is_strict and variables(*c.factors) & {*moved}]
    tight = (boundary.given_product(c.powers, ZERO) for c in at_risk)
    return unsettled(rest.given(p, POSITIVE), critical, *tight)


def keep_constraints(system: System, positions: Sequence[int]) -> list[System]:
    """A solution of a system solves any part of it."""
    kept = tuple(system.constraints[k] for k in positions)
    needed = reach(system.definitions, *(f for c in kept for f in c.factors))
    definitions = tuple(d for d in system.definitions if d.variable in needed)
    return unsettled(replace(system, constraints=kept, definitions=definitions))


def release_definitions(system: System, released: Sequence[int]) -> list[System]:
    """A defined variable may be taken as free, with its definition among the constraints."""
    result = replace(
        system, definitions=tuple(d for d in system.definitions if d.variable not in released)
    )
    for d in system.definitions:
        if d.variable in released:
            result, x = result.given(d.equation(system.ring), ZERO), system.ring.gen(d.variable)
            if isinstance(d, Constant):
                result = result.given(x - d.root.low, POSITIVE).given(d.root.high - x, POSITIVE)
    return unsettled(result)


def solve_linear(system: System, position: int, v: int) -> list[System]:
    """If ax + b = 0, then x = −b/a, or else a = b = 0."""
    b, a = coefficients(system.equation(position), v)
    require(v in system.free, "the variable is not free")
    require(v not in reach(system.definitions, a, b), "the coefficients depend on the variable")
    # The definitions that use x go last, as its value may use any of the others.
    gens = system.ring.gens()
    order = sorted(
        system.definitions, key=lambda d: v in reach(system.definitions, gens[d.variable])
    )
    rest = replace(system.without(position), definitions=tuple(order))
    degenerate = [] if a.is_constant() else [rest.given(a, ZERO).given(b, ZERO)]
    return unsettled(rest.with_ratio(v, -b, a), *degenerate)


def by_root(system: System, position: int) -> list[System]:
    """An equation in one free variable makes that variable a real root of its norm."""
    marks = norm(system.equation(position), system.definitions, system.spend)
    require(marks is not None and len(variables(*marks)) <= 1, "it is not in one variable")
    cases = []
    for v in variables(*marks or []):
        system.spend(sum(1 + (degree(f, v) / 10) ** 2 for f in marks or []))
        for root in isolated_roots(map(univariate, marks or [])):
            cases.append(system.with_root(v, root))
    return unsettled(*cases)


def add_resultant(system: System, first: int, second: int, v: int) -> list[System]:
    """Where two polynomials vanish, so does their resultant, if both have the variable."""
    p, q = system.equation(first), system.equation(second)
    require(v in variables(p) & variables(q), "an equation lacks the variable")
    return unsettled(system.given(resultant(p, q, v, system.spend), ZERO))


def name_ratio(system: System, top: Polynomial, bottom: Polynomial) -> list[System]:
    """Either bottom ≠ 0, and a new variable may be top/bottom, or bottom = 0."""
    system.own(top, bottom)
    signs = of_product([(system.signs_of(top), 1), (system.signs_of(bottom) - ZERO, 1)])
    wide = system.given(bottom, NONZERO).with_variable()
    y = wide.ring.gens()[-1]
    named = wide.given(y, signs).given(
        widened(bottom, wide.ring) * y - widened(top, wide.ring), ZERO
    )
    return unsettled(named, system.given(bottom, ZERO))


def affine_coordinates(system: System, images: dict[int, Polynomial]) -> list[System]:
    """An invertible affine map of some free variables reaches every point."""
    system.own(*images.values())
    require(images.keys() <= set(system.free), "a variable is not free")
    require(variables(*images.values()) <= images.keys(), "an image has another variable")
    require(all(p.total_degree() == 1 for p in images.values()), "the map is not affine")
    origin = [0] * system.ring.nvars()
    slopes = [[p.derivative(v)(*origin) for v in images] for p in images.values()]
    require(fmpq_mat(slopes).det() != 0, "the map is not invertible")
    return unsettled(system.with_images(images))


def power_coordinates(system: System, exponents: dict[int, int]) -> list[System]:
    """Every x ≥ 0 is the kth power of a number ≥ 0."""
    for v, k in exponents.items():
        require(v in system.free and system.variable_signs[v] <= NONNEGATIVE, "it may be negative")
        require(isinstance(k, int) and k > 0, "the exponent is not a positive integer")
    result = system.with_images({v: system.ring.gen(v) ** k for v, k in exponents.items()})
    for v in exponents:
        result = result.given(system.ring.gen(v), NONNEGATIVE)
    return unsettled(result)


def homogenise(
    system: System, position: int, u: Polynomial, k: int, scaled: Sequence[int]
) -> list[System]:
    """If u + w = 0 and u ≠ 0, then t = (−w/u)^(1/k) is 1, so tx may stand for each variable x.

    The equation is then dropped. Nothing is lost if u and w are forms whose degrees differ by k.
    """
    system.own(u)
    w = system.equation(position) - u
    require(isinstance(k, int) and k > 0, "the index is not a positive integer")
    require(set(scaled) <= set(system.free), "a variable is not free")
    used = reach(system.definitions, u, w)
    constants = [d for d in system.definitions if d.variable in used]
    radicands = variables(*(p for d in constants for p in d.parts))
    require(radicands <= system.defined, "the equation has a radical that varies")
    order = (*constants, *(d for d in system.definitions if d.variable not in used))
    wide = replace(system.without(position), definitions=order).with_variable()
    *gens, t = wide.ring.gens()
    radical = Radical(len(gens), k, widened(-w, wide.ring), widened(u, wide.ring))
    wide = wide.with_images({v: t * gens[v] for v in scaled})
    wide = wide.with_radical(radical, len(constants)).given(t, POSITIVE)
    return unsettled(wide, system.without(position).given(u, ZERO).given(w, ZERO))


def fix_scale(system: System, v: int) -> list[System]:
    """Solutions of homogeneous constraints can be scaled until a coordinate is 1, −1 or 0."""
    factors = (f for c in system.constraints for f in c.factors)
    require(not system.definitions and all(map(is_homogeneous, factors)), "it is not homogeneous")
    require(v in system.free, "the variable is not free")
    return unsettled(*(system.with_images({v: system.ring.constant(x)}) for x in (1, -1, 0)))
