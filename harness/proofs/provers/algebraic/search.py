"""The order in which reductions and methods are tried on a system."""

from collections.abc import Iterator

from flint import fmpq

from harness.proofs.certificate import Rejected, Step, require
from harness.proofs.provers.algebraic.coordinates import (
    simpler_coordinates,
    without_monomial_radicals,
)
from harness.proofs.provers.algebraic.equations import eliminations
from harness.proofs.provers.algebraic.moves import (
    Tactic,
    equations,
    first,
    inequalities,
    is_coordinate,
    lossy,
    metered,
    move,
    radicals,
    size,
)
from harness.proofs.provers.algebraic.sampling import by_cells, by_line
from harness.proofs.provers.algebraic.squares import by_completing_squares, by_squares
from harness.proofs.provers.algebraic.tangents import by_tangents
from harness.proofs.provers.attempt import Budget, Exhausted
from harness.proofs.rules.algebraic import reductions
from harness.proofs.rules.algebraic.cells import is_linear
from harness.proofs.rules.algebraic.definitions import free_variables
from harness.proofs.rules.algebraic.differences import difference_substitution
from harness.proofs.rules.algebraic.polynomials import Polynomial, variables
from harness.proofs.rules.algebraic.radicals import raise_to_power
from harness.proofs.rules.algebraic.signs import NONNEGATIVE, NONPOSITIVE, NONZERO, Signs
from harness.proofs.rules.algebraic.symmetry import orbit
from harness.proofs.rules.algebraic.system import System

DEPTH = 12
FEW_SWITCHES = 2
SHORT = 10  # terms and degree of a goal whose proof is worth making readable
GLANCE = 25.0  # units for a method that is either quick or best left until later

Ways = Iterator[tuple[Tactic, float]]


def refute_as_given(system: System, budget: Budget) -> Step:
    """Sums of squares take the constraints as they are, which reductions may make harder."""
    if len(system.free) <= 1:
        return refute(system, budget)
    squares = by_squares(refute)
    ways: list[tuple[Tactic, float]] = [(refute, 0.85 * budget.left)]
    if budget.left > 60 * GLANCE and not all(map(is_coordinate, system.constraints[:-1])):
        ways = [(refute, 10 * GLANCE), (squares, 10 * GLANCE), *ways]
    return first(system, budget, [*ways, (squares, budget.left)])


def refute(system: System, budget: Budget) -> Step:
    budget.spend(0.2)
    return first(system, budget, _ways(metered(system, budget), budget))


def _ways(system: System, budget: Budget) -> Ways:
    switches = _switches(system)
    if len(switches) > FEW_SWITCHES:
        yield _by_linear_part, GLANCE
    elif len(system.free) <= 1:
        yield by_line, GLANCE if switches else budget.left
        if not switches:
            return
    elif not switches:
        yield by_completing_squares(refute), budget.left
    if switches and (len(system.free) <= 1 or switches[0].total_degree() == 1 or equations(system)):
        yield _split(switches[0]), budget.left
    elif change := without_monomial_radicals(system, refute):
        yield change, budget.left
    elif equations(system):
        options = list(eliminations(system, refute))
        if len(options) > 1 and budget.left > 20 * GLANCE:
            yield from ((tactic, 6 * GLANCE) for tactic in options)
        for count, tactic in enumerate(options, 1):
            yield tactic, budget.left * (1 if count == len(options) else 0.7)
    elif switches:
        yield by_cells(refute), budget.left / 3
        yield _split(switches[0]), budget.left
    elif all(is_linear(system, system.constraints[k]) for k in inequalities(system)):
        cells = by_cells(refute)
        yield from [(cells, 4 * GLANCE), (by_squares(refute), budget.left), (cells, budget.left)]
    elif change := simpler_coordinates(system, refute):
        yield change, budget.left
        yield by_cells(refute), budget.left
    else:
        yield _with_signs_of_factors, budget.left


def _by_linear_part(system: System, budget: Budget) -> Step:
    """Many cases of many absolute values are empty."""
    kept = tuple(k for k in inequalities(system) if is_linear(system, system.constraints[k]))
    space = variables(*(system.constraints[k].factors[0] for k in kept))
    require(len(kept) > len(space), "so few are unlikely to conflict")
    return lossy(move(reductions.keep_constraints, kept, then=refute))(system, budget)


def _switches(system: System) -> list[Polynomial]:
    """The factors inside absolute values whose signs are not known, innermost first."""
    roots = (r.exact_root for r in radicals(system))
    factors = (f for pair in roots for _, powers in pair or () for f, n in powers if n % 2)
    return [f for f in factors if system.signs_of_factored((fmpq(1), ((f, 1),))) >= NONZERO]


def _with_signs_of_factors(system: System, budget: Budget) -> Step:
    """Shows first that a small factor of the goal, such as a denominator, has one sign."""
    order = inequalities(system)
    powers = sorted(system.constraints[order[-1]].powers, key=lambda power: len(power[0]))
    for f in (f for f, n in powers[:-1] if n % 2 and len(f) > 2):
        if system.signs_of(f) >= NONZERO:
            for signs in (NONNEGATIVE, NONPOSITIVE):
                try:
                    return _given_sign(system, budget, f, signs)
                except _Unsigned:
                    continue
    return first(system, budget, _methods(system, budget))


class _Unsigned(Exception):
    """A factor has not been shown to keep its sign."""


def _given_sign(system: System, budget: Budget, f: Polynomial, signs: Signs) -> Step:
    """The other sign must be ruled out by the small constraints alone."""
    *expected, other = reductions.by_sign(system, f, signs) or [system]
    goal = system.constraints[inequalities(system)[-1]]
    small = size(goal) - max(map(len, goal.factors))
    kept = tuple(
        k
        for k in inequalities(other)
        if size(other.constraints[k]) <= max(small, 2 * len(f))
        and len(other.constraints[k].powers) == 1
    )
    try:
        require(len(expected) == 1, "a case is plain")
        aside = lossy(move(reductions.keep_constraints, kept, then=refute))
        impossible = aside(other, budget.share(GLANCE))
    except (Rejected, Exhausted):
        raise _Unsigned from None
    premises = _with_signs_of_factors(metered(expected[0], budget), budget), impossible
    return Step(reductions.by_sign.__name__, (f, signs), premises)


def _methods(system: System, budget: Budget) -> Ways:
    goal = system.constraints[inequalities(system)[-1]]
    roots = variables(*goal.factors) & system.defined
    cells = [by_cells(refute)]
    if _is_symmetric(system):
        cells.append(by_cells(refute, symmetric=True))
    yield _by_differences, GLANCE
    powers = [move(raise_to_power, inequalities(system)[-1], v, then=refute) for v in roots]
    if len(powers) == 1 and size(goal) <= SHORT:
        yield powers[0], GLANCE
    yield from ((tactic, 2 * GLANCE) for tactic in cells)
    if len(powers) == 1:
        yield powers[0], budget.left / 2
    yield _by_differences, budget.left / 20
    yield from ((tactic, budget.left / 6) for tactic in cells[::-1])
    if roots:
        yield by_tangents(refute), budget.left / 2
    yield by_squares(refute), budget.left / 2
    yield _by_differences, budget.left / 3
    yield from ((tactic, budget.left) for tactic in cells[::-1])
    if unsigned := [v for v in system.free if system.variable_signs[v] >= NONZERO]:
        yield _split(system.ring.gen(unsigned[0])), budget.left


def _split(p: Polynomial) -> Tactic:
    return move(reductions.by_sign, p, NONNEGATIVE, then=refute)


def _by_differences(system: System, budget: Budget) -> Step:
    position = inequalities(system)[-1]
    used = variables(*system.constraints[position].factors)
    require(used.isdisjoint(system.defined), "it has radicals")
    return move(difference_substitution, position, DEPTH, then=None)(system, budget)


def _is_symmetric(system: System) -> bool:
    """Whether the goal, or at least the set of its radicands, looks so in 3 or 4 variables."""
    goal = system.constraints[inequalities(system)[-1]]
    space = sorted(free_variables(system.definitions, *goal.factors))
    if len(space) not in (3, 4):
        return False
    shown = [max(goal.factors, key=len), *(r.top for r in radicals(system))]
    shown = [p for p in shown if variables(p).isdisjoint(system.defined)]
    return all(q in shown or -q in shown for p in shown for q in orbit(p, space))
