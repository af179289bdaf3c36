"""Finds identities in sums of squares: exactly for a quadratic, and otherwise by an SDP."""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, islice, product
from math import comb, prod

from flint import fmpq, fmpq_mat

from harness.proofs.certificate import Rejected, Step, require
from harness.proofs.provers.algebraic.gram import Block, as_squares, kernel, solved_identity
from harness.proofs.provers.algebraic.moves import (
    Solved,
    Tactic,
    equations,
    first,
    inequalities,
    is_coordinate,
    move,
)
from harness.proofs.provers.attempt import Budget
from harness.proofs.rules.algebraic.points import Point
from harness.proofs.rules.algebraic.polynomials import Polynomial, is_homogeneous, variables
from harness.proofs.rules.algebraic.reductions import release_definitions
from harness.proofs.rules.algebraic.signs import NONNEGATIVE
from harness.proofs.rules.algebraic.squares import Square, sum_of_squares
from harness.proofs.rules.algebraic.system import System

MOST_GRID_POINTS = 700
MOST_BLOCKS = 200
MOST_MONOMIALS = 1500
LEAST_UNITS = 100  # less is not worth loading a solver for


def by_completing_squares(then: Tactic) -> Tactic:
    def tactic(system: System, budget: Budget) -> Step:
        order = inequalities(system)
        require(
            order
            and sum(n * f.total_degree() for f, n in system.constraints[order[-1]].powers) == 2,
            "it is not quadratic",
        )
        p, one = -system.oriented(order[-1]), system.ring.constant(1)
        space = sorted(variables(p))
        budget.spend(0.1 + len(space) ** 2 / 50 + len(space) ** 3 / 1000)
        origin, basis = [0] * system.ring.nvars(), [*map(system.ring.gen, space), one]
        slopes = [p.derivative(v) / 2 for v in space]
        rows = [[*(slope[x.monomial(0)] for x in basis)] for slope in slopes]
        rows.append([*(row[-1] for row in rows), p(*origin)])
        squares, direction = as_squares(rows, basis, ())
        if direction is not None:
            _try_direction(system, space, direction)
            raise Rejected("the quadratic takes both signs")
        return _concluding(system, [Square(fmpq(1), one, (order[-1],))], squares, [], then)(
            system, budget
        )

    return tactic


def _try_direction(system: System, space: list[int], direction: list[fmpq]) -> None:
    """A vector at which the form is negative gives a solution, if the other constraints allow."""
    for last in (direction[-1] or fmpq(1), direction[-1] or fmpq(1, 10**9)):
        values = {v: x / last for v, x in zip(space, direction, strict=False)}
        values = {v: values.get(v, fmpq(1)) for v in system.free}
        point = Point(values, system.definitions, system.spend)
        if not any(c.fails_at(point) for c in system.constraints):
            raise Solved(system, values)


def _concluding(
    system: System,
    leading: list[Square],
    squares: list[Square],
    multiples: list[tuple[Polynomial, int]],
    then: Tactic,
) -> Tactic:
    """The `leading` terms hold the goal. Unless it is strict, the squares have to vanish too."""
    terms = (*leading, *squares)
    is_strict = system.constraints[leading[0].positions[-1]].is_strict
    count = len(leading) if is_strict else len(terms)
    return move(sum_of_squares, terms, tuple(multiples), count, then=then)


def by_squares(then: Tactic) -> Tactic:
    def tactic(system: System, budget: Budget) -> Step:
        require(inequalities(system) and budget.left >= LEAST_UNITS, "it is not worth trying")
        if system.definitions:
            released = tuple(sorted(system.defined))
            return move(release_definitions, released, then=tactic)(system, budget)
        return first(
            system, budget, ((_by_program(level, then), budget.left) for level in range(3))
        )

    return tactic


def _by_program(level: int, then: Tactic) -> Tactic:
    """Writes a positive multiplier of this level, times the goal, as a sum of squares."""

    def tactic(system: System, budget: Budget) -> Step:
        *sides, goal = inequalities(system)
        given = {k: system.oriented(k) for k in (*sides, goal)}
        surfaces = {k: system.equation(k) for k in equations(system)}
        is_form = all(map(is_homogeneous, (*given.values(), *surfaces.values())))
        _limit_size(system, int(given[goal].total_degree()) + level, is_form)
        leading = _multiplier(system, level, is_form, goal)
        target: Polynomial = -sum(
            s.weight * s.base**2 * prod(given[k] for k in s.positions) for s in leading
        )
        total = int(max(p.total_degree() for p in (target, *surfaces.values())))
        total += 0 if is_form or (sides and not level) else total % 2
        _limit_size(system, total, is_form)
        zeros = list(_zeros(system, given, goal, list(surfaces.values())))
        blocks = []
        for positions in _products(system, sides, given, total):
            weight = prod((given[k] for k in positions), start=system.ring.constant(1))
            half, odd = divmod(total - int(weight.total_degree()), 2)
            if not (is_form and odd):
                blocks.append(Block(positions, weight, _monomials(system, half, is_form)))
        free = [
            (monomial, k)
            for k, p in surfaces.items()
            for monomial in _monomials(system, total - int(p.total_degree()), is_form)
        ]
        if not free:
            blocks = _without_unusable_monomials(blocks, target, budget)
        blocks = [_vanishing(block, zeros, budget) for block in blocks]
        squares, factors = solved_identity(
            target, blocks, [m * surfaces[k] for m, k in free], budget
        )
        multiples = [
            (sum(c * m for c, (m, j) in zip(factors, free, strict=True) if j == k), k)
            for k in surfaces
        ]
        return _concluding(system, leading, squares, multiples, then)(system, budget)

    return tactic


def _limit_size(system: System, total: int, is_form: bool) -> None:
    require(comb(total + len(system.free) - is_form, total) <= MOST_MONOMIALS, "it is too large")


def _multiplier(system: System, level: int, is_form: bool, goal: int) -> list[Square]:
    """The terms of (Σx)ʲ on an orthant, or else of (Σx²)ʲ, times the goal. 1 counts as an x."""
    one = system.ring.constant(1)
    signed = [k for k in inequalities(system)[:-1] if is_coordinate(system.constraints[k])]
    if len(signed) == len(system.free):
        terms = [Square(fmpq(1), one, (k,)) for k in signed]
    else:
        terms = [Square(fmpq(1), system.ring.gen(v)) for v in system.free]
    terms = [Square(fmpq(1), one)] * (not is_form) + terms
    return [
        Square(
            fmpq(1),
            prod((term.base for term in chosen), start=one),
            (*(k for term in chosen for k in term.positions), goal),
        )
        for chosen in product(terms, repeat=level)
    ]


def _products(
    system: System, sides: list[int], given: dict[int, Polynomial], total: int
) -> Iterator[tuple[int, ...]]:
    """Sets of inequalities whose product has at most this degree, smallest first."""
    sets = (chosen for n in range(min(total, len(sides)) + 1) for chosen in combinations(sides, n))
    for chosen in islice(sets, MOST_BLOCKS):
        others = sum(not is_coordinate(system.constraints[k]) for k in chosen)
        if others <= 3 and sum(given[k].total_degree() for k in chosen) <= total:
            yield chosen


def _monomials(system: System, total: int, is_form: bool) -> list[Polynomial]:
    """Of this degree, or at most this degree. The constant comes last."""
    system.spend(comb(len(system.free) + max(total, 0), len(system.free)) * (1 + abs(total)) / 1000)
    one = system.ring.constant(1)
    gens = [*map(system.ring.gen, system.free), *[one] * (not is_form)]
    choices = combinations_with_replacement(gens, total) if total >= 0 else ()
    return [prod(chosen, start=one) for chosen in choices]


def _zeros(
    system: System, given: dict[int, Polynomial], goal: int, surfaces: list[Polynomial]
) -> Iterator[list[int]]:
    """Points of a small grid, in the closed region, at which the goal is tight."""
    for values in ((1, 0, -1, 2, 3), (1, 0, -1, 2), (1, 0, -1), (1,)):
        axes = [
            [x for x in values if x >= 0 or not signs <= NONNEGATIVE] if v in system.free else [0]
            for v, signs in enumerate(system.variable_signs)
        ]
        if (count := prod(map(len, axes))) <= MOST_GRID_POINTS:
            break
    system.spend(count * (0.01 + len(given[goal]) / 2000))
    for point in product(*axes):
        is_tight = all(p(*point) == 0 for p in (given[goal], *surfaces))
        if is_tight and all(p(*point) >= 0 for p in given.values()):
            yield list(point)


def _vanishing(block: Block, zeros: list[list[int]], budget: Budget) -> Block:
    """Each term of the identity is zero wherever the goal is tight."""
    budget.spend(len(zeros) * (1 + len(block.basis)) / 200)
    rows = [[b(*z) for b in block.basis] for z in zeros if block.weight(*z)]
    return block.within(kernel(fmpq_mat(rows))) if rows and block.basis else block


def _without_unusable_monomials(
    blocks: list[Block], target: Polynomial, budget: Budget
) -> list[Block]:
    """A monomial goes if its square is not in the target, and nothing could cancel it."""
    while True:
        budget.spend(sum(len(block.basis) ** 2 for block in blocks) / 500)
        possible = set(target.monoms())
        for block in blocks:
            is_simple = len(block.weight) == 1 and block.weight.coefficient(0) > 0
            pairs = combinations if is_simple else combinations_with_replacement
            for a, b in pairs(block.basis, 2):
                possible.update((a * b * block.weight).monoms())
        smaller = [
            Block(
                b.positions,
                b.weight,
                [m for m in b.basis if (m * m * b.weight).monomial(0) in possible],
            )
            for b in blocks
        ]
        if smaller == blocks:
            return blocks
        blocks = smaller
