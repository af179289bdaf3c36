"""Halfspaces that favour no label do poorly on the test. The test is our reconstruction.

On the two points of a bag of T(k, M), a linear form takes values with correlation at least
−2k/(k² + 1). If its variance is spread over many labels, the two values are nearly Gaussian, and
then no threshold separates them more often than arccos(correlation)/π. That limit tends to 1/2 as
k grows. The correlation is exact; the approach to the limit is only measured.
"""

import math
from fractions import Fraction

import numpy as np
import sympy
from scipy.stats import binom

from harness import Claim, Relation, at_most, equal, mean_of
from harness.llp.hardness import block_outcomes

claim = Claim(
    "llp-measured-soundness",
    statement=r"""
    In our reconstruction $T(k, M)$, a linear form has correlation at least $-2k/(k^2 + 1)$ between
    the two points of a bag. In the Gaussian limit a halfspace therefore satisfies at most a share
    $1/2 + (2/\pi) \arctan(1/k)$. As measured, halfspaces whose weight is spread over many labels
    come close to this limit or stay below it.
    """,
    source="Saket (2021), the soundness of the dictatorship test (our reconstruction)",
    uses=["llp-dictatorship-test", "llp-hyperplane-rounding"],
    unchecked="""
    NP-hardness. The Berry-Esseen step, all halfspaces other than those measured, and functions of
    several halfspaces.
    """,
)

# On one block, let the weights have the sum s and the squared norm Q. The form has the mean μ on
# each point, and is zero on one of the two.
claim.states(
    "-mu^2/((Q + s^2)/(2 (k + 1)) - mu^2) >= -2k/(k^2 + 1)",
    given=["k >= 2", "Q > 0", "s^2 <= k Q", "mu = s/(k + 1)"],
    name="no_form_has_a_lower_correlation",
    mutants={"1.99 for 2": "-mu^2/((Q + s^2)/(2 (k + 1)) - mu^2) >= -1.99 k/(k^2 + 1)"},
)
# Gaussians of correlation −ρ differ in sign with probability 1/2 + arcsin(ρ)/π.
claim.states(
    "asin(2k/(k^2 + 1)) = 2 atan(1/k)",
    given=["k >= 2"],
    name="the_gaussian_limit_is_an_arctangent",
    mutants={"the tangent for the angle": "asin(2k/(k^2 + 1)) = 2/k"},
)

MANY_LABELS, SAMPLED_LABELS, BAGS = 101, 41, 50_000


def limit(k: int) -> float:
    return 1 / 2 + 2 / math.pi * math.atan(1 / k)


@claim.for_each(k=[2, 3, 4, 5, 6])
@claim.mutant("−1/k, as for one coordinate", {"-2 * k, k**2 + 1": "-1, k"})
def the_least_correlation_is_an_eigenvalue(k: int) -> Relation:
    """For one block and k ≤ 6, by enumeration. Blocks are independent, so no sum does worse."""
    x, y = (sympy.Matrix(block_outcomes(k)[:, point]) for point in (0, 1))
    centring = sympy.eye(x.rows) - sympy.ones(x.rows) / x.rows
    correlations = ((x.T * centring * x).inv() * (x.T * centring * y)).eigenvals()
    return equal(min(correlations), Fraction(-2 * k, k**2 + 1))


@claim.for_each(k=[2, 4, 8])
@claim.mutant("25 labels are many", {"MANY_LABELS": "25"})
def equal_weights_come_close_to_the_limit(k: int) -> Relation:
    """For 101 labels, the best threshold, from the binomial law of the two sums."""
    M = MANY_LABELS
    owned, thresholds = np.arange(M + 1)[:, None], np.arange(k * M)
    # A point that owns j blocks has the sum j + (k − 1)·Binomial(j, 1/(k + 1)).
    below = binom.cdf((thresholds - owned) // (k - 1), owned, 1 / (k + 1))
    shares = 2 * (binom.pmf(owned, M, 1 / 2) * below * (1 - below[::-1])).sum(axis=0)
    return equal(shares.max(), limit(k), atol=0.003)


@claim.for_each(k=[4, 8], uneven=[0.0, 0.5])
@claim.mutant("the weight need not be spread", {"SAMPLED_LABELS": "1"})
def spread_weights_gain_little_over_the_limit(
    k: int, uneven: float, rng: np.random.Generator
) -> Relation:
    """At most 0.04, on 50,000 bags of T(k, 41), with the threshold at the mean score."""
    weights, outcomes = rng.uniform(1 - uneven, 1 + uneven, (SAMPLED_LABELS, k)), block_outcomes(k)
    scores = sum(rng.choice(outcomes @ block, BAGS) for block in weights)
    labels = scores > weights.sum() / (k + 1)
    return at_most(mean_of(labels[:, 0] != labels[:, 1], 0, 1), limit(k), atol=0.04)
