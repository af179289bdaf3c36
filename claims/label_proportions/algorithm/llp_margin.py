"""On finitely many points, a halfspace may be assumed to have a margin.

The slides assume it; the proof is ours. Let μ be the least positive score. Lowering the offset by
μ/2 leaves the positive scores positive, and moves the others, zeros included, to −μ/2 or less.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from harness import Claim, Relation, equal, integers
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

# A score a is at least μ or at most 0.
claim.states(
    "a - mu/2 >= mu/2",
    given=["a >= mu > 0"],
    name="positive_scores_stay_clear",
    mutants={"shift by 0.51μ": "a - 0.51 mu >= mu/2"},
)
claim.states(
    "a - mu/2 <= -mu/2",
    given=["a <= 0 < mu"],
    name="other_scores_move_clear",
    mutants={"shift by 0.49μ": "a - 0.49 mu <= -mu/2"},
)


@claim.for_all(d=integers(1, 4), n=integers(1, 60))
@claim.mutant("shift upward", {"- shift": "+ shift"})
@claim.mutant("shift by all of μ", {"- shift": "- 2 * shift"})
@claim.mutant("no shift", {"- shift": ""})
def labels_stay_and_the_boundary_empties(
    d: int, n: int, rng: np.random.Generator
) -> Iterator[Relation]:
    """Integer points, some of them on the hyperplane. All scores are exact in floats."""
    bags, truth = planted_bags(n, d, rng, family="lattice", size=1)
    shift = truth.intercept - truth.with_margin(bags.points).intercept
    shifted = Halfspace(truth.coef, truth.intercept - shift)
    mu = min((score for score in truth.scores(bags.points) if score > 0), default=1)
    yield equal(shift, mu / 2, label="the library's shift")
    yield equal(bags.satisfied(shifted), n, label="labels kept")
    too_near = int(np.count_nonzero(abs(shifted.scores(bags.points)) < mu / 2))
    yield equal(too_near, 0, label="scores nearer to zero than μ/2")


@claim.for_each(d=[2, 3, 10])
@claim.mutant("floats suffice", {"h.labels(points)": "1 * (points @ h.coef + h.intercept > 0)"})
def labels_are_exact_without_a_margin(d: int, rng: np.random.Generator) -> Relation:
    """For 200 points that lie on the hyperplane up to rounding, against rational arithmetic."""
    h, points = Halfspace(rng.standard_normal(d), rng.standard_normal()), rng.normal(size=(200, d))
    points[:, 0] -= (points @ h.coef + h.intercept) / h.coef[0]
    rational = np.vectorize(Fraction, otypes=[object])
    scores = rational(points) @ rational(h.coef) + Fraction(h.intercept)
    return equal(h.labels(points), 1 * (scores > 0))
