"""The sign of a polynomial of degree k is at most k times as sensitive as a halfspace.

On the circle y cos θ + z sin θ the polynomial has trigonometric degree k, so it changes sign at
most 2k times. Each change falls between two angles δ apart with probability δ/2π.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import arb
from hypothesis import strategies as st

from harness import Claim, Relation, at_most, equal, integers, mean_of, reals
from harness.gaussian import SignProduct, StepFunction, ball_noise_sensitivity, hermite_features
from harness.gaussian.balls import ball

claim = Claim(
    "kane-ptf-sensitivity",
    statement=r"If $p$ has degree at most $k$, its sign differs on two standard Gaussians of "
    r"correlation $\cos \delta$ with probability at most $k \delta / \pi$. As $\delta \to 0$ this "
    r"is tight for $x_1 \cdots x_k$. The form for a finite angle is ours.",
    source="Kane (2010), the noise sensitivity of polynomial threshold functions",
    uses=["sheppard-formula"],
    unchecked="Every polynomial in every dimension, and the limit of small angles.",
)

POINTS = st.integers(-300, 300).map(lambda n: Fraction(n, 100))
ANGLES = st.integers(0, 3000).map(lambda n: Fraction(n, 1000))
SMALL = {"k": 4, "delta": Fraction(1, 1000)}


@claim.for_all(roots=st.sets(POINTS, min_size=1, max_size=5), delta=ANGLES)
@claim.example(roots={0}, delta=1)
@claim.mutant(
    "one percent tighter",
    {"len(roots)": "0.99 * len(roots)"},
    over={"roots": st.sets(POINTS, min_size=1, max_size=1)},
    at={"roots": {0}, "delta": 1},
)
def holds_in_one_variable(roots: set[Fraction], delta: Fraction) -> Relation:
    """For the sign of ∏(x − root). A single root at 0 gives equality."""
    sensitivity = ball_noise_sensitivity(StepFunction.alternating(roots), angle=delta)
    return at_most(sensitivity, len(roots) * ball(delta) / arb.pi(), atol=1e-30)


@claim.for_all(k=st.integers(1, 1000), delta=ANGLES)
@claim.example(**SMALL)
@claim.mutant("the square root of the degree", {"k * ball": "k**0.5 * ball"}, at=SMALL)
@claim.mutant("one percent tighter", {"k * ball": "0.99 * k * ball"}, at=SMALL)
def nearly_tight_for_products(k: int, delta: Fraction) -> Iterator[Relation]:
    """For sign(x₁⋯x_k), which changes if an odd number of its signs do."""
    sensitivity = ball_noise_sensitivity(SignProduct([0], copies=k), angle=delta)
    odd = (1 - (1 - 2 * ball(delta) / arb.pi()) ** k) / 2
    yield equal(sensitivity, odd, atol=1e-25, label="closed form")
    yield at_most(sensitivity, k * ball(delta) / arb.pi(), atol=1e-30, label="bound")


@claim.for_all(k=integers(3, 5), delta=reals(0.3, 0.6))
@claim.budget(cases=40)
@claim.mutant("no worse than a halfspace", {"k * delta": "delta"})
def holds_for_random_polynomials(k: int, delta: float, rng: np.random.Generator) -> Relation:
    """On 10,000 sampled pairs, for Gaussian Hermite coefficients in three variables."""
    y, z = rng.standard_normal((2, 10_000, 3))
    before, after = (hermite_features(x, k) for x in (y, y * np.cos(delta) + z * np.sin(delta)))
    coefficients = rng.standard_normal(before.shape[1])
    changed = (before @ coefficients > 0) != (after @ coefficients > 0)
    return at_most(mean_of(changed, 0, 1), k * delta / np.pi)
