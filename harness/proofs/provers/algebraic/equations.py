"""Ways to be rid of an equation."""

from collections.abc import Iterator
from itertools import combinations

from harness.proofs.provers.algebraic.moves import Tactic, equations, inequalities, lossy, move
from harness.proofs.provers.algebraic.sampling import by_surface, off_boundary
from harness.proofs.rules.algebraic import reductions
from harness.proofs.rules.algebraic.definitions import free_variables, reach
from harness.proofs.rules.algebraic.polynomials import (
    Polynomial,
    coefficients,
    degree,
    is_homogeneous,
    variables,
)
from harness.proofs.rules.algebraic.signs import NONNEGATIVE, ZERO
from harness.proofs.rules.algebraic.system import System


def eliminations(system: System, then: Tactic) -> Iterator[Tactic]:
    """The most promising first."""
    positions = equations(system)
    single = {k: system.equation(k) for k in positions if len(system.constraints[k].powers) == 1}
    linear = sorted(option for k, p in single.items() for option in _linear(system, k, p))
    solving = [move(reductions.solve_linear, k, v, then=then) for *_, k, v in linear[:1]]
    for k, p in single.items():
        if len(free_variables(system.definitions, p)) == 1:
            is_solved = linear and linear[0][-2] == k
            yield solving[0] if is_solved else move(reductions.by_root, k, then=then)
            return
    if len(single) < len(positions) and not (linear and linear[0][0] == 0):
        factor = system.constraints[next(k for k in positions if k not in single)].factors[0]
        yield move(reductions.by_sign, factor, ZERO, then=then)
        return
    if len(positions) > 1:
        yield from solving or _resultants(system, single, then)
    elif scaling := _scaling(system, positions[0], then):
        k, tactic = scaling
        is_signed = all(
            system.variable_signs[v] <= NONNEGATIVE for v in variables(*single.values())
        )
        yield from [tactic, *solving] if is_signed and k < 3 else [*solving, tactic]
    else:
        yield from solving
    if not solving:
        yield from _implicit(system, *min(single.items(), key=lambda e: len(variables(e[1]))), then)
        others = tuple(k for k in range(len(system.constraints)) if k != positions[-1])
        yield lossy(move(reductions.keep_constraints, others, then=then))


def _linear(system: System, position: int, p: Polynomial) -> Iterator[tuple[int, ...]]:
    """The variables that the equation can be solved for, each after what ranks it."""
    factors = [f for c in system.constraints for f in c.factors]
    for v in variables(p) - system.defined:
        if degree(p, v) == 1 and v not in reach(system.definitions, *coefficients(p, v)):
            slope = p.derivative(v)
            rank = 0 if slope.is_constant() else 1 + (0 in system.signs_of(slope))
            yield rank, len(p), max(degree(f, v) for f in factors), position, v


def _scaling(system: System, position: int, then: Tactic) -> tuple[int, Tactic] | None:
    """For an equation that is a sum of two forms."""
    p = system.equation(position)
    scaled = sorted(variables(p) - system.defined)
    if any(
        free_variables(system.definitions, system.ring.gen(v)) for v in variables(p) - {*scaled}
    ):
        return None
    forms: dict[int, dict[tuple[int, ...], object]] = {}
    for monomial, c in p.terms():
        forms.setdefault(int(sum(monomial[v] for v in scaled)), {})[monomial] = c
    if len(forms) != 2:
        return None
    k, u = max(forms) - min(forms), system.ring.from_dict(forms[max(forms)])
    return k, move(reductions.homogenise, position, u, k, tuple(scaled), then=then)


def _resultants(system: System, single: dict[int, Polynomial], then: Tactic) -> list[Tactic]:
    factors = [f for c in system.constraints for f in c.factors]
    if not system.definitions and all(map(is_homogeneous, factors)):
        return [move(reductions.fix_scale, system.free[-1], then=then)]
    for (j, p), (k, q) in combinations(single.items(), 2):
        shared = (variables(p) & variables(q)) - system.defined
        is_new = not any(variables(f) < variables(p, q) for f in single.values() if f not in (p, q))
        if shared and is_new:
            v = min(shared, key=lambda v: (degree(p, v) * degree(q, v), v))
            if p.gcd(q).is_constant():
                return [move(reductions.add_resultant, j, k, v, then=then)]
    return []


def _implicit(system: System, position: int, p: Polynomial, then: Tactic) -> Iterator[Tactic]:
    if released := tuple(sorted(reach(system.definitions, p) & system.defined)):
        yield move(reductions.release_definitions, released, then=then)
        return
    for k in inequalities(system):
        c = system.constraints[k]
        if not c.is_strict and variables(*c.factors).isdisjoint(system.defined):
            yield off_boundary(system, k, then)
            return
    yield by_surface(position, min(variables(p), key=lambda v: (degree(p, v), v)), then)
