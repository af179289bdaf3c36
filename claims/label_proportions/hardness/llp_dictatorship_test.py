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

from harness import Claim, Relation, at_most, equal
from harness.llp import Halfspace
from harness.llp.hardness import dictatorship_bags, monotone_or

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


@claim.for_each(k=[2, 3, 4], M=[2, 3])
@claim.mutant("each position may use its own label", stride=1)
def the_or_of_one_label_satisfies_every_bag(k: int, M: int, stride: int = 0) -> Iterator[Relation]:
    """Completeness, on all (2k + 2)ᴹ bags."""
    bags, positions = dictatorship_bags(k, M), np.arange(k)
    for label in range(M):
        chosen = (label + stride * positions) % M * k + positions
        yield equal(bags.satisfied(monotone_or(chosen, k * M)), (2 * k + 2) ** M)


@claim.for_each(k=[2, 3, 4, 8], M=[1, 2, 3])
@claim.mutant("exactly one half", excess=Fraction(0))
@claim.mutant("1/2 + 1/(4k)", excess=Fraction(1, 4))
def one_coordinate_per_label_gets_about_half(
    k: int, M: int, rng: np.random.Generator, excess: Fraction = Fraction(1, 2)
) -> Relation:
    """Soundness, for the best of all Boolean functions of M such coordinates."""
    bags = dictatorship_bags(k, M)
    read = bags.points[:, np.arange(M) * k + rng.integers(k, size=M)].astype(int)
    inputs = read @ 2 ** np.arange(M)
    meetings = np.zeros((2**M, 2**M), dtype=int)
    np.add.at(meetings, (inputs[bags.first], inputs[bags.last]), 1)
    tables = np.arange(2**2**M)[:, None] >> np.arange(2**M) & 1
    best = ((tables[:, :, None] != tables[:, None, :]) * meetings).sum(axis=(1, 2)).max()
    return at_most(Fraction(int(best), len(bags)), Fraction(1, 2) + excess / k)


@claim.for_each(k=[2, 3, 4])
@claim.mutant("the two points are independent", independent=True)
def an_or_across_labels_has_a_closed_form(k: int, independent: bool = False) -> Relation:
    """With a different label at each position, an OR satisfies 2(kᵏ − (k − 1)ᵏ)/(k + 1)ᵏ."""
    bags = dictatorship_bags(k, k)
    share = Fraction(bags.satisfied(monotone_or(np.arange(k) * (k + 1), k * k)), len(bags))
    one_false = Fraction(k, k + 1) ** k
    both_false = one_false**2 if independent else Fraction(k - 1, k + 1) ** k
    return equal(share, 2 * (one_false - both_false))


@claim.for_each(k=[3, 4])
@claim.mutant("the pattern of all ones is unnecessary", all_ones=False)
def equal_weights_do_not_pass(k: int, all_ones: bool = True) -> Relation:
    """A plain sum of all coordinates names no label, and misses a bag at every threshold."""
    bags = dictatorship_bags(k, 3, all_ones)
    best = max(bags.satisfied(Halfspace(np.ones(3 * k), -t - 0.5)) for t in range(3 * k))
    return at_most(best, len(bags) - 1)
