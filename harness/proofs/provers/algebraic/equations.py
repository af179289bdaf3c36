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
            yield move(reductions.by_root, k, then=then)
            yield from _released(system, p, then)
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
    if solving:
        return
    position, p = min(single.items(), key=lambda equation: len(variables(equation[1])))
    if not variables(p).isdisjoint(system.defined):
        yield from _released(system, p, then)
    elif weak := _weak_inequalities(system):
        yield off_boundary(system, weak[0], then)
        return
    else:
        yield by_surface(position, min(variables(p), key=lambda v: (degree(p, v), v)), then)
    others = tuple(k for k in range(len(system.constraints)) if k != positions[-1])
    yield lossy(move(reductions.keep_constraints, others, then=then))


def _linear(system: System, position: int, p: Polynomial) -> Iterator[tuple[int, ...]]:
    """The variables that the equation can be solved for, each after what ranks it."""
    factors = [f for c in system.constraints for f in c.factors]
    for v in variables(p) - system.defined:
        if degree(p, v) == 1 and v not in reach(system.definitions, *coefficients(p, v)):
            slope = p.derivative(v)
            rank = 0 if slope.is_constant() else 1 + (0 in system.signs_of(slope))
            is_radicand = any(v in variables(*d.parts) for d in system.definitions)
            yield rank, is_radicand, len(p), max(degree(f, v) for f in factors), position, v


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


def _released(system: System, p: Polynomial, then: Tactic) -> list[Tactic]:
    """Trades the radicals of an equation for more equations."""
    used = sorted(reach(system.definitions, p) & system.defined)
    varying = tuple(v for v in used if free_variables(system.definitions, system.ring.gen(v)))
    return [move(reductions.release_definitions, varying, then=then)] if varying else []


def _weak_inequalities(system: System) -> list[int]:
    weak = (k for k in inequalities(system) if not system.constraints[k].is_strict)
    return [k for k in weak if variables(*system.constraints[k].factors).isdisjoint(system.defined)]
