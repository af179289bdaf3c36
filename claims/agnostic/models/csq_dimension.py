"""Small pairwise correlations give a large average correlational dimension.

Of the k² inner products in a subfamily, k are at most β and the rest at most γ. So its average
exceeds γ + γ′ only if k < (β − γ)/γ′.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from hypothesis.extra.numpy import arrays
from hypothesis.strategies import integers
from scipy.linalg import block_diag

from harness import Claim, Relation, at_least, at_most, equal, rationals
from harness.sq import average_correlation, average_dimension, correlation_bounds, sq_dimension

claim = Claim(
    "csq-dimension",
    statement=r"""
    $CSD(\gamma, \beta)$ is the size of the largest subfamily with squared norms at most $\beta$ and
    pairwise inner products at most $\gamma$ in absolute value. $CSDA(\gamma)$ is the largest $s$
    such that every subfamily with a $1/s$ share of the members has average absolute inner product
    at most $\gamma$, the diagonal included. In our finite form, if all $N$ members of a family are
    $(\gamma, \beta)$-correlated and $\gamma < \beta$, then
    $CSDA(\gamma + \gamma') \ge \lfloor N\gamma'/(\beta - \gamma) \rfloor$.
    """,
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Definition A.1, Definition A.2, Lemma A.3",
    unchecked="Families of more than 14 functions.",
)

MEMBERS = 8
ORTHOGONAL = np.zeros((MEMBERS, MEMBERS), dtype=int)
noises = arrays(int, (MEMBERS, MEMBERS), elements=integers(-1, 1))

claim.states(
    "k < (beta - gamma)/delta",
    given=["(k beta + k (k - 1) gamma)/k^2 > gamma + delta", "k >= 1", "delta > 0"],
    name="only_a_small_subfamily_has_a_large_average",
    mutants={"one percent smaller": "k < 0.99 (beta - gamma)/delta"},
)


def gram_matrix(noise: np.ndarray) -> np.ndarray:
    vectors = 10 * np.eye(MEMBERS, dtype=int) + noise
    return vectors @ vectors.T


@claim.for_all(noise=noises)
@claim.example(noise=ORTHOGONAL)
@claim.mutant("k + 1 for k", {"beta - gamma, k": "beta - gamma, k + 1"})
@claim.budget(cases=40)
def average_is_near_the_pairwise_bound(noise: np.ndarray) -> Iterator[Relation]:
    """The first k members have average correlation at most γ + (β − γ)/k."""
    gram = gram_matrix(noise)
    gamma, beta = correlation_bounds(gram)
    for k in range(1, MEMBERS + 1):
        bound = gamma + Fraction(beta - gamma, k)
        yield at_most(average_correlation(gram[:k, :k]), bound)


@claim.for_all(noise=noises, share=rationals(Fraction(1, 10), Fraction(9, 10)))
@claim.example(noise=ORTHOGONAL, share=Fraction(3, 10))
@claim.mutant("no rounding down", {"math.floor": "Fraction"})
@claim.budget(cases=40)
def average_dimension_is_large(noise: np.ndarray, share: Fraction) -> Relation:
    """With γ′ = share·(β − γ), a search through all subfamilies gives at least ⌊N·share⌋."""
    gram = gram_matrix(noise)
    gamma, beta = correlation_bounds(gram)
    return at_least(
        average_dimension(gram, gamma + share * (beta - gamma)), math.floor(MEMBERS * share)
    )


@claim.for_each(members=[8, 12], intruders=[0])
@claim.mutant(
    "it suffices to contain a correlated subfamily", over={"members": [7], "intruders": [7]}
)
def orthonormal_families_attain_the_bound(members: int, intruders: int) -> Relation:
    """Here CSDA(¼) = ⌊CSD(0, 1)/4⌋. Intruders, with mutual inner products 9/10, would break it."""
    crowd = 9 + np.eye(intruders, dtype=int)
    gram = block_diag(10 * np.eye(members, dtype=int), crowd) * Fraction(1, 10)
    return equal(average_dimension(gram, Fraction(1, 4)), sq_dimension(gram, 0, 1) // 4)


@claim.for_each(k=[1, 2, 5])
@claim.mutant("the diagonal is left out", {"gamma + (beta - gamma) / k": "gamma"})
def equal_angles_attain_the_average(k: int) -> Relation:
    """If distinct members all have the inner product −γ, the average is γ + (β − γ)/k."""
    gamma, beta = Fraction(1, 3), Fraction(2)
    gram = (beta + gamma) * np.eye(k, dtype=int) - gamma
    return equal(average_correlation(gram), gamma + (beta - gamma) / k)
