"""A candidate answer, as the steps of the solver hand it on."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from harness.gaussian.approximation.polynomial import Polynomial
from harness.gaussian.functions.steps import StepFunction


@dataclass(frozen=True)
class Solution:
    """A polynomial, its estimated error, and a witness that takes `values` between `edges`."""

    polynomial: Polynomial
    error: float
    edges: tuple[arb, ...] = ()
    values: tuple[float, ...] = (0.0,)
    roots: tuple[int, ...] = ()  # the edges at which f − p crosses zero rather than jumps

    @property
    def witness(self) -> StepFunction:
        return step_function(self.edges, self.values)


def step_function(edges: Iterable[arb], values: Iterable[float]) -> StepFunction:
    """The step function with these exact edges, less any piece of no length."""
    first, *others = values
    value_after = dict(zip(map(_exact_number, edges), others, strict=True))
    ordered = sorted(value_after)
    return StepFunction(ordered, [first, *(value_after[edge] for edge in ordered)])


def _exact_number(x: arb) -> float | Fraction:
    return float(x) if x == float(x) else Fraction(*map(int, (x.fmpq().p, x.fmpq().q)))
