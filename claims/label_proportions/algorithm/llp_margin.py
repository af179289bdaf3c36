"""On finitely many points, a halfspace may be assumed to have a margin.

The slides assume it; the proof is ours. Let μ be the least positive score. Lowering the offset by
μ/2 leaves the positive scores positive, and moves the others, zeros included, to −μ/2 or less.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
import sympy

from harness import Claim, Relation, at_least, at_most, equal, integers, reals
from harness.llp import Halfspace, planted_bags

claim = Claim(
    "llp-margin",
    statement=r"""
    Let $\mu$ be the least positive value of $\langle r, x \rangle + c$ on a finite set of points,
    or 1 if there is none. In our proof, replacing $c$ by $c - \mu/2$ changes no label, and
    leaves every value at least $\mu/2$ away from zero.
    """,
    source="Saket (2021), the assumption of a non-zero margin",
    unchecked="Nothing is claimed for infinite sets, where it fails: take pos(x) on the line.",
)

HALF = Fraction(1, 2)


@claim.check(mu=reals(0, 10), distance=reals(0, 10))
@claim.mutant("shift by μ/3", share=Fraction(1, 3))
@claim.mutant("shift by 2μ/3", share=Fraction(2, 3))
def half_the_gap_clears_both_sides(
    mu: sympy.Symbol, distance: sympy.Symbol, share: Fraction = HALF
) -> Iterator[Relation]:
    """A score is μ + distance or −distance, and ends at least μ/2 from zero on its own side."""
    yield at_least(mu + distance - share * mu, mu / 2, label="label 1")
    yield at_most(-distance - share * mu, -mu / 2, label="label 0")


@claim.for_all(d=integers(1, 4), n=integers(1, 60))
@claim.mutant("shift upward", stretch=-1)
@claim.mutant("shift by all of μ", stretch=2)
@claim.mutant("no shift", stretch=0)
def labels_stay_and_the_boundary_empties(
    d: int, n: int, rng: np.random.Generator, stretch: int = 1
) -> Iterator[Relation]:
    """Integer points, some of them on the hyperplane. All scores are exact in floats."""
    bags, truth = planted_bags(n, d, rng, family="lattice", size=1)
    shift = truth.with_margin(bags.points).intercept - truth.intercept
    shifted = Halfspace(truth.coef, truth.intercept + stretch * shift)
    yield equal(bags.satisfied(shifted), n, label="labels kept")
    mu = min((score for score in truth.scores(bags.points) if score > 0), default=1)
    too_near = int(np.count_nonzero(abs(shifted.scores(bags.points)) < mu / 2))
    yield equal(too_near, 0, label="scores nearer to zero than μ/2")
