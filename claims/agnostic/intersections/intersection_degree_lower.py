"""Some intersection of k halfspaces needs degree √(ln k)/ε for the L1 error ε.

Take the balanced intersection, and the largest angle δ that is at most both π/(3d) and 1/√(ln k).
Its sensitivity there is at least δ√(ln k)/8, and the L1 error is at least a third of that. The
sharpened bound on the error saves the logarithmic factors that we recall in the source.
"""

from flint import arb
from hypothesis import strategies as st

from harness import Claim, Relation, at_least
from harness.gaussian import Intersection, ball_noise_sensitivity, best_grid_approximation

claim = Claim(
    "intersection-degree-lower",
    statement=r"Let $f_k$ be the $\pm 1$ indicator of $k \ge 2$ orthogonal halfspaces that each "
    r"cut off the mass $1/k$. If $p$ has degree at most $d \ge 1$, then "
    r"$E|f_k - p| \ge \min(1, \pi \sqrt{\ln k} / (3d)) / 24$. So an error $\epsilon < 1/24$ needs "
    r"$d \ge \pi \sqrt{\ln k} / (72 \epsilon)$. The constants are ours.",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Theorem 3.5",
    uses=["intersection-gns-lower", "gns-l1-degree-sharp"],
    unchecked="The least error itself for k above 3, where only the chain of bounds is checked, "
    "and every k and d.",
)

COUNTS = st.builds(
    lambda digits, power: digits * 10**power, st.integers(2, 99), st.integers(0, 298)
)


def promised(k: int, d: int, capped: bool = True) -> arb:
    """24 times the lower bound on the error."""
    growth = arb.pi() * arb(k).log().sqrt() / (3 * d)
    return growth.min(1) if capped else growth


@claim.for_all(k=COUNTS, d=st.integers(1, 30) | st.integers(1, 10**6))
@claim.example(k=26, d=2)
@claim.mutant("no minimum with 1", capped=False, at={"k": 10**300, "d": 1})
@claim.mutant("halfspaces through the origin", balanced=False, at={"k": 10, "d": 1})
def sensitivity_gives_the_bound(
    k: int, d: int, capped: bool = True, balanced: bool = True
) -> Relation:
    """The true sensitivity, times the factor (1 − s)/(1 + s) of the sharp bound, is enough."""
    f = Intersection.balanced(k) if balanced else Intersection([0], copies=k)
    delta = (arb.pi() / (3 * d)).min(arb(k).log().rsqrt())
    s = (d * delta / 2).sin()
    error = (1 - s) / (1 + s) * ball_noise_sensitivity(f, angle=delta)
    return at_least(error, promised(k, d, capped) / 24)


@claim.for_each({"k": 2, "cells": 30}, {"k": 3, "cells": 10}, d=[1, 2, 4])
@claim.mutant("no factor 1/24", divisor=1)
def best_error_exceeds_the_bound(k: int, cells: int, d: int, divisor: int = 24) -> Relation:
    """For two and three halfspaces, against a certified bracket of the optimum."""
    (theta,) = Intersection.balanced(k).thresholds
    best = best_grid_approximation(Intersection([float(theta)], copies=k), d, cells=cells)
    # Moving k faces to the nearest float changes the error by at most k times the distance.
    error = best.enclosure + arb(0, k * abs(theta - float(theta)))
    return at_least(error, promised(k, d) / divisor)
