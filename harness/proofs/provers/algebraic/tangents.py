"""Bounds on a sum of radicals by tangents, as in the inequalities of Jensen and Hölder."""

from collections.abc import Iterator

from flint import fmpq

from harness.proofs.certificate import Step, require
from harness.proofs.provers.algebraic.moves import Tactic, first, inequalities, lossy, move
from harness.proofs.provers.attempt import Budget
from harness.proofs.rules.algebraic.definitions import Radical, free_variables
from harness.proofs.rules.algebraic.polynomials import Polynomial, coefficients, degree, variables
from harness.proofs.rules.algebraic.radicals import tangent_bound
from harness.proofs.rules.algebraic.signs import NONNEGATIVE, NONPOSITIVE
from harness.proofs.rules.algebraic.system import System

Ratio = tuple[Polynomial, Polynomial]


def by_tangents(then: Tactic) -> Tactic:
    def tactic(system: System, budget: Budget) -> Step:
        radicals = _summands(system)
        require(len(radicals) > 1, "it is not a sum of radicals")
        position, names = inequalities(system)[-1], tuple(r.variable for r in radicals)
        ways = [
            move(tangent_bound, position, names, *w, then=then) for w in _means(system, radicals)
        ]
        ways += [_one_by_one(names, order, then) for order in (1, 0)]
        return first(system, budget, ((lossy(way), budget.left / 2) for way in ways))

    return tactic


def _summands(system: System) -> list[Radical]:
    """The largest set of like radicals that stand in the goal with coefficients of one sign."""
    p, groups = system.oriented(inequalities(system)[-1]), dict[object, list[Radical]]()
    for r in system.definitions:
        if isinstance(r, Radical) and degree(p, r.variable) > 0:
            signs = system.signs_of(coefficients(p, r.variable)[-1])
            varies = free_variables(system.definitions, *r.parts)
            if varies and (signs <= NONNEGATIVE or signs <= NONPOSITIVE):
                groups.setdefault((r.index, signs <= NONNEGATIVE), []).append(r)
    return max(groups.values(), key=len, default=[])


def _means(system: System, radicals: list[Radical]) -> Iterator[Ratio]:
    """The mean of the radicands, with the weights that Jensen's inequality gives them."""
    p = system.oriented(inequalities(system)[-1])
    weights = [coefficients(p, r.variable)[-1] for r in radicals]
    top, bottom = weights[0] * 0, weights[0] ** 0
    for weight, r in zip(weights, radicals, strict=True):
        top, bottom = top * r.bottom + weight * r.top * bottom, bottom * r.bottom
    if system.signs_of(weights[0]) <= NONNEGATIVE:
        yield _lowest_terms(top, bottom * sum(weights))
        return
    # A term brᵉ is bf/rᵏ⁻ᵉ, and a negative power of f is convex.
    squares, below = top * 0, bottom**0
    for weight, r in zip(weights, radicals, strict=True):
        squares = squares * r.bottom**2 + weight * r.top**2 * below
        below *= r.bottom**2
    yield _lowest_terms(-squares * bottom, -top * below)


def _lowest_terms(top: Polynomial, bottom: Polynomial) -> Ratio:
    common = top.gcd(bottom)
    return top / common, bottom / common


def _one_by_one(names: tuple[int, ...], order: int, then: Tactic) -> Tactic:
    """Gives each radical a tangent of its own, which meets it to this order at (1, …, 1)."""

    def tactic(system: System, budget: Budget) -> Step:
        position = inequalities(system)[-1]
        left = variables(*system.constraints[position].factors) & set(names)
        for r in system.definitions:
            if isinstance(r, Radical) and r.variable in left:
                w = _touching(system, r, order)
                return move(tangent_bound, position, (r.variable,), *w, then=tactic)(system, budget)
        return then(system, budget)

    return tactic


def _touching(system: System, r: Radical, order: int) -> Ratio:
    """The kth power of a ratio of linear forms that has the value, and perhaps the slopes, of r."""
    require(variables(*r.parts).isdisjoint(system.defined), "the radicals are nested")
    ones, k = [1] * system.ring.nvars(), r.index
    top, bottom = (p(*ones) for p in r.parts)
    require(top > 0 and bottom > 0, "the radicand is not positive at the centre")
    gens = {v: system.ring.gen(v) for v in system.free}
    slopes = {
        v: (r.top.derivative(v)(*ones) / top - r.bottom.derivative(v)(*ones) / bottom) / k
        for v in gens
    }
    centre = sum(gens.values()) / len(gens)
    weight = sum(slopes.values(), fmpq(0))
    is_form = weight * k == r.top.total_degree() - r.bottom.total_degree() and weight.q == 1
    scale = centre if is_form else centre**0
    if not order:
        n = int(weight.p) if is_form else 0
        return top * scale ** (k * max(n, 0)), bottom * scale ** (k * max(-n, 0))
    linear = scale + sum(slopes[v] * (x - scale) for v, x in gens.items())
    n = (int(weight.p) if is_form else 0) - 1
    return top * (linear * scale ** max(n, 0)) ** k, bottom * scale ** (k * max(-n, 0))
