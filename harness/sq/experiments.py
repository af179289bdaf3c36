"""Two experiments that any reduction can run against the null adversary."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from harness.gaussian.functions.callables import Floats
from harness.sq.learners import group_learner
from harness.sq.links import Link
from harness.sq.oracles import Oracle
from harness.sq.packings import near_orthogonal_vectors, random_sign_vectors
from harness.sq.queries import Function
from harness.sq.reductions import Outcome, Reduction

# The theorems need a tolerance strictly below half the margin, and the largest says the most.
_NEARLY_HALF = 0.495


@dataclass(frozen=True)
class PackingExperiment:
    """Counts the queries of a learner that comes close to the lower bound.

    The hidden direction is one of the p^(r+1) graphs of polynomials of degree r modulo a prime p.
    With labels of norm R, a query on a group of k directions has a mean of about R/√k for each of
    them. So the learner asks about nearly R²/τ² at a time, where the bound allows hardly more.
    """

    reduction: Reduction
    prime: int = 17
    degree: int = 2

    @property
    def members(self) -> int:
        return int(self.prime ** (self.degree + 1))

    @property
    def overlap(self) -> float:
        return self.degree / self.prime

    @property
    def tolerance(self) -> float:
        return _NEARLY_HALF * self.reduction.margin

    @property
    def group_size(self) -> int:
        return math.floor((self.reduction.hard_function.norm / self.tolerance) ** 2)

    @cached_property
    def directions(self) -> Floats:
        return near_orthogonal_vectors(self.members, self.prime**2)

    def run(self, hidden: int, tolerance: float) -> Outcome:
        """With the labels planted along direction number `hidden`."""
        return self.reduction.run(self._learner, self.directions[hidden], tolerance)

    @cached_property
    def under_the_null(self) -> Outcome:
        """Every answer is then 0. These are the queries that the lower bound counts."""
        return self.reduction.run(self._learner, self.directions[0], self.tolerance, planted=False)

    def _learner(self, oracle: Oracle) -> Function:
        concept, probe = self.reduction.concept, self.reduction.hard_function
        return group_learner(oracle, concept, self.directions, probe, self.group_size)


@dataclass(frozen=True)
class HermiteExperiment:
    """Runs a learner that asks for every E[y·H_J] up to a degree, and knows no packing.

    `learner` takes an oracle, the concept and the degree. The direction is drawn from {±1/√n}ⁿ.
    """

    reduction: Reduction
    learner: Callable[[Oracle, Link, int], Function]
    dimension: int = 16

    @property
    def critical_tolerance(self) -> float:
        """The largest E[y·H_J] of degree d ≤ n, which is |ĝ_d|·√(d!/n^d)."""
        d = self.reduction.order
        top = self.reduction.hard_function.coefficients(d)[d]
        return float(abs(top)) * math.sqrt(math.factorial(d) / self.dimension**d)

    def run(self, degree: int, tolerance: float, rng: Any = None) -> Outcome:
        [direction] = random_sign_vectors(1, self.dimension, rng)
        concept = self.reduction.concept
        return self.reduction.run(
            lambda oracle: self.learner(oracle, concept, degree), direction, tolerance
        )
