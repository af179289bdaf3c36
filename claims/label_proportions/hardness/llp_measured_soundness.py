"""Halfspaces that favour no label do poorly on the test. The test is our reconstruction.

On the two points of a bag of T(k, M), a linear form takes values with correlation at least
−2k/(k² + 1). If its variance is spread over many labels, the two values are nearly Gaussian, and
then no threshold separates them more often than arccos(correlation)/π. That limit tends to 1/2 as
k grows. The correlation is exact; the approach to the limit is only measured.
"""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np
import sympy
from flint import arb
from scipy.stats import binom

from harness import Claim, Relation, at_most, equal, integers, mean_of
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


def limit(k: int) -> float:
    return 1 / 2 + 2 / math.pi * math.atan(1 / k)


@claim.for_each(k=[2, 3, 4, 5, 6])
@claim.mutant("−1/k, as for one coordinate", bound=lambda k: Fraction(-1, k))
def the_least_correlation_is_an_eigenvalue(
    k: int, bound: Callable[[int], Fraction] = lambda k: Fraction(-2 * k, k**2 + 1)
) -> Relation:
    """For one block, by enumeration. Blocks are independent, so no sum of them does worse."""
    x, y = (sympy.Matrix(block_outcomes(k)[:, point]) for point in (0, 1))
    centring = sympy.eye(x.rows) - sympy.ones(x.rows) / x.rows
    correlations = ((x.T * centring * x).inv() * (x.T * centring * y)).eigenvals()
    return equal(min(correlations), bound(k))


@claim.for_all(k=integers(2, 1000))
@claim.mutant("half the excess", factor=1)
def the_gaussian_limit_is_an_arctangent(k: int, factor: int = 2) -> Relation:
    """Standard Gaussians of correlation ρ differ in sign with probability arccos(ρ)/π."""
    separated = (arb(-2 * k) / (k**2 + 1)).acos() / arb.pi()
    return equal(separated, arb(1) / 2 + factor * (1 / arb(k)).atan() / arb.pi(), atol=1e-30)


@claim.for_each(k=[2, 4, 8])
@claim.mutant("five labels are many", M=5)
def equal_weights_come_close_to_the_limit(k: int, M: int = 101) -> Relation:
    """The best threshold, from the binomial law of the two sums, with no sampling."""
    owned, thresholds = np.arange(M + 1)[:, None], np.arange(k * M)
    # A point that owns j blocks has the sum j + (k − 1)·Binomial(j, 1/(k + 1)).
    below = binom.cdf((thresholds - owned) // (k - 1), owned, 1 / (k + 1))
    shares = 2 * (binom.pmf(owned, M, 1 / 2) * below * (1 - below[::-1])).sum(axis=0)
    return equal(shares.max(), limit(k), atol=0.003)


@claim.for_each(k=[4, 8], uneven=[0.0, 0.5])
@claim.mutant("the weight need not be spread", M=1)
def spread_weights_gain_little_over_the_limit(
    k: int, uneven: float, rng: np.random.Generator, M: int = 41
) -> Relation:
    """At most 0.04, on 50,000 bags of T(k, M), with the threshold at the mean score."""
    weights, outcomes = rng.uniform(1 - uneven, 1 + uneven, (M, k)), block_outcomes(k)
    scores = sum(rng.choice(outcomes @ block, 50_000) for block in weights)
    labels = scores > weights.sum() / (k + 1)
    return at_most(mean_of(labels[:, 0] != labels[:, 1], 0, 1), limit(k), atol=0.04)
