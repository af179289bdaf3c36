"""Some intersection of k halfspaces needs degree √(ln k)/ε for the L1 error ε.

Take the balanced intersection, and the largest angle δ that is at most both π/(3d) and 1/√(ln k).
Its sensitivity there is at least δ√(ln k)/6, and the L1 error is at least a third of that. The
sharpened bound on the error saves the logarithmic factors that we recall in the source.
"""

from collections.abc import Iterator

import numpy as np
from flint import arb
from hypothesis import strategies as st

from harness import Claim, Relation, at_least, at_most, equal
from harness.gaussian import (
    BoxFunction,
    Intersection,
    StepFunction,
    ball_noise_sensitivity,
    best_approximation,
    best_grid_approximation,
)
from harness.gaussian.grid_certificate import bracket_grid_error

claim = Claim(
    "intersection-degree-lower",
    statement=r"Let $f_k$ be the $\pm 1$ indicator of $k \ge 2$ orthogonal halfspaces that each "
    r"cut off the mass $1/k$. If $p$ has degree at most $d \ge 1$, then "
    r"$E|f_k - p| \ge \min(1, \pi \sqrt{\ln k} / (3d)) / 18$. So an error $\epsilon < 1/18$ needs "
    r"$d \ge \pi \sqrt{\ln k} / (54 \epsilon)$. The constants are ours.",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Theorem 3.5",
    uses=["intersection-gns-lower", "gns-l1-degree-sharp"],
    unchecked="The least error itself for k above 3, where only the chain of bounds is checked, "
    "and every k and d.",
)

# Here L = ln k.
claim.states(
    "d >= pi sqrt(L)/(54 eps)",
    given=["d >= 1", "L > 0", "eps < 1/18", "18 eps >= min(1, pi sqrt(L)/(3d))"],
    name="small_error_needs_high_degree",
    mutants={"53 for 54": "d >= pi sqrt(L)/(53 eps)"},
)

COUNTS = st.builds(
    lambda digits, power: digits * 10**power, st.integers(2, 99), st.integers(0, 298)
)
CLOSEST = {"k": 26, "d": 2}


def growth(k: int, d: int) -> arb:
    return arb.pi() * arb(k).log().sqrt() / (3 * d)


@claim.for_all(k=COUNTS, d=st.integers(1, 30) | st.integers(1, 10**6))
@claim.example(**CLOSEST)
@claim.mutant("10 for 18", {"18": "10"}, at=CLOSEST)
@claim.mutant("no minimum with 1", {".min(1)": ""}, at={"k": 10**300, "d": 1})
@claim.mutant(
    "halfspaces through the origin", {".balanced(k)": "([0], copies=k)"}, at={"k": 10, "d": 1}
)
def sensitivity_gives_the_bound(k: int, d: int) -> Relation:
    """The true sensitivity, times the factor (1 − s)/(1 + s) of the sharp bound, is enough."""
    delta = (arb.pi() / (3 * d)).min(arb(k).log().rsqrt())
    s = (d * delta / 2).sin()
    error = (1 - s) / (1 + s) * ball_noise_sensitivity(Intersection.balanced(k), angle=delta)
    return at_least(error, growth(k, d).min(1) / 18)


@claim.for_each({"k": 2, "cells": 30}, {"k": 3, "cells": 10}, d=[1, 2, 4])
@claim.mutant("1.7 for 18", {"18": "1.7"})
def best_error_exceeds_the_bound(k: int, cells: int, d: int) -> Relation:
    """For two and three halfspaces, at d = 1, 2 and 4, against a certified bracket."""
    (theta,) = Intersection.balanced(k).thresholds
    best = best_grid_approximation(Intersection([float(theta)], copies=k), d, cells=cells)
    # Moving k faces to the nearest float changes the error by at most k times the distance.
    error = best.enclosure + arb(0, k * abs(theta - float(theta)))
    return at_least(error, growth(k, d).min(1) / 18)


@claim.for_each(d=[1, 3])
@claim.mutant("2^d for 3^d", {"3**d": "2**d"})
def poor_inputs_only_widen_the_bracket(d: int) -> Iterator[Relation]:
    """The certificate behind these brackets, on a function of one variable and spoiled inputs."""
    f = BoxFunction([[0.5], []], [[-1], [2]])
    best = best_grid_approximation(f, d, cells=40)
    error = best_approximation(StepFunction([0.5], [-1, 2]), d, certify=False).error
    yield at_most([best.lower, error], [error, best.upper], label="the error on the line")
    yield equal(best.lower, best.upper, rtol=0.03, label="narrow")

    g = BoxFunction(best.witness.edges, 0.999 * best.witness.values + 0.001)
    fg = BoxFunction(g.edges, f.refined(g.edges).values * g.values)
    mean, norm = (h.hermite_coefficients(0)[0] for h in (fg, BoxFunction(f.edges, abs(f.values))))
    lower = mean - 2 * 3**d * norm * np.linalg.norm(g.hermite_coefficients(d))
    yield equal(bracket_grid_error(f, best.polynomial, g).lower, lower, label="a spoiled witness")

    zero = BoxFunction([[], []], [[0]])
    upper = bracket_grid_error(zero, best.polynomial, zero).upper
    yield equal(upper, np.linalg.norm(best.polynomial.coefficients), label="one cell gives ‖p‖₂")
