"""A dictatorship test for split bags. It is our reconstruction: the slides do not give theirs.

T(k, M) has a block of k coordinates for each of M labels. In each block one of the bag's two
points, chosen by a coin, gets a unit vector or all ones, and the other gets zeros.

The OR of one block is true on exactly one of the points. A single coordinate, though, has
correlation −1/k between them. By Fourier expansion, a ±1-valued function of independent such
coordinates has mean product at least −1/k, so it splits the pair little more than half the time.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from harness import Claim, Relation, at_most, equal, less_than
from harness.llp import Halfspace
from harness.llp.hardness import dictatorship_bags, monotone_or, sampled_dictatorship_bags

claim = Claim(
    "llp-dictatorship-test",
    statement=r"""
    In our reconstruction $T(k, M)$ of the dictatorship test, the OR of the $k$ coordinates of any
    one label satisfies every bag. Any Boolean function that reads at most one coordinate of each
    label satisfies at most a share $1/2 + 1/(2k)$.
    """,
    source="Saket (2021), the dictatorship test (our reconstruction)",
    unchecked="""
    The paper's own test, which the slides do not give. NP-hardness, and soundness against
    arbitrary functions of several halfspaces.
    """,
)

# One coordinate is 1 on a given point with chance p, and never on both.
claim.states(
    "-p^2/(p (1 - p)) = -1/k",
    given=["k >= 2", "p = 1/(k + 1)"],
    name="one_coordinate_has_correlation_minus_one_over_k",
    mutants={"k + 1 for k": "-p^2/(p (1 - p)) = -1/(k + 1)"},
)
# A product of j such coordinates has correlation (−1/k)^j, which is negative only for odd j.
claim.states(
    "(1 + (1/k)^j)/2 <= 1/2 + 1/(2k)",
    given=["k >= 2", "j >= 1"],
    name="no_product_splits_more_often",
    mutants={"2.01 for 2": "(1 + (1/k)^j)/2 <= 1/2 + 1/(2.01 k)"},
)

SAMPLES = 100


@claim.for_each(k=[2, 3, 4], M=[2, 3])
@claim.mutant("each position may use its own label", {"label * k": "(label + positions) % M * k"})
def the_or_of_one_label_satisfies_every_bag(
    k: int, M: int, rng: np.random.Generator
) -> Iterator[Relation]:
    """Completeness for k ≤ 4 and M ≤ 3, on all (2k + 2)ᴹ bags and on samples of them."""
    bags, sample = dictatorship_bags(k, M), sampled_dictatorship_bags(k, M, SAMPLES, rng)
    positions = np.arange(k)
    for label in range(M):
        dictator = monotone_or(label * k + positions, k * M)
        yield equal(bags.satisfied(dictator), (2 * k + 2) ** M, label="all bags")
        yield equal(sample.satisfied(dictator), SAMPLES, label="sampled bags")


@claim.for_each(k=[2, 3, 4, 8], M=[1, 2, 3])
@claim.mutant("1/2 + 1/(3k + 1)", {"2 * k": "3 * k + 1"})
def one_coordinate_per_label_gets_about_half(k: int, M: int, rng: np.random.Generator) -> Relation:
    """Soundness for M ≤ 3, for the best of all Boolean functions of M such coordinates."""
    bags = dictatorship_bags(k, M)
    read = bags.points[:, np.arange(M) * k + rng.integers(k, size=M)].astype(int)
    inputs = read @ 2 ** np.arange(M)
    meetings = np.zeros((2**M, 2**M), dtype=int)
    np.add.at(meetings, (inputs[bags.first], inputs[bags.last]), 1)
    tables = np.arange(2**2**M)[:, None] >> np.arange(2**M) & 1
    best = ((tables[:, :, None] != tables[:, None, :]) * meetings).sum(axis=(1, 2)).max()
    return at_most(Fraction(int(best), len(bags)), Fraction(1, 2) + Fraction(1, 2 * k))


@claim.for_each(k=[2, 3, 4])
@claim.mutant("the two points are independent", {"Fraction(k - 1, k + 1) ** k": "one_false**2"})
def an_or_across_labels_has_a_closed_form(k: int) -> Relation:
    """For k ≤ 4, an OR with a label for each position satisfies 2(kᵏ − (k − 1)ᵏ)/(k + 1)ᵏ."""
    bags = dictatorship_bags(k, k)
    share = Fraction(bags.satisfied(monotone_or(np.arange(k) * (k + 1), k * k)), len(bags))
    one_false = Fraction(k, k + 1) ** k
    both_false = Fraction(k - 1, k + 1) ** k
    return equal(share, 2 * (one_false - both_false))


@claim.for_each(k=[3, 4], M=[3])
@claim.mutant(
    "the pattern of all ones is unnecessary",
    {"(k, M)": "(k, M); bags = bags.select(bags.totals(bags.points.sum(axis=1)) == M)"},
)
def equal_weights_do_not_pass(k: int, M: int) -> Relation:
    """A plain sum of all coordinates names no label, and misses a bag at every threshold."""
    bags = dictatorship_bags(k, M)
    best = max(bags.satisfied(Halfspace(np.ones(M * k), -t - 0.5)) for t in range(M * k))
    return less_than(best, len(bags))
