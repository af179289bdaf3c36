"""Sums of squares, weighted by constraints."""

from collections.abc import Sequence
from dataclasses import dataclass

from flint import fmpq

from harness.proofs.certificate import require
from harness.proofs.rules.algebraic.polynomials import Polynomial, expanded
from harness.proofs.rules.algebraic.signs import ZERO
from harness.proofs.rules.algebraic.simplification import unsettled
from harness.proofs.rules.algebraic.system import System


@dataclass(frozen=True)
class Square:
    """weight · base² · the product of the inequalities at these positions."""

    weight: fmpq
    base: Polynomial
    positions: tuple[int, ...] = ()


def sum_of_squares(
    system: System,
    squares: Sequence[Square],
    multiples: Sequence[tuple[Polynomial, int]],
    concluded: int,
) -> list[System]:
    """Terms that are ≥ 0, and multiples of equations, add up to the zero polynomial.

    So each term is 0 at a solution. What remains is the system with that said of the first few.
    """
    total, terms = system.ring.constant(0), []
    for square in squares:
        system.own(square.base)
        require(isinstance(square.weight, fmpq) and square.weight > 0, "a weight is not positive")
        terms.append([(square.base, 2), *((system.oriented(k), 1) for k in square.positions)])
        total += square.weight * expanded(terms[-1], system.ring, system.spend)
    for multiplier, position in multiples:
        system.own(multiplier)
        total += multiplier * system.equation(position)
    require(not total, "the terms do not add up to zero")
    for term in terms[:concluded]:
        system = system.given_product(term, ZERO)
    return unsettled(system)
