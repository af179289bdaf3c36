"""The statistical-query dimension of a decision problem.

The task is to tell a reference law D from the members of a family. Their density ratios, less 1,
are vectors in L²(D), and the dimension counts how many of them are short and nearly orthogonal.
"""

import itertools
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from scipy.linalg import hadamard

from harness import Claim, Relation, equal, rationals
from harness.sq import FiniteLaw, pairwise_correlations, sq_dimension

claim = Claim(
    "sq-dimension",
    statement=r"""
    The correlation of two laws relative to $D$ is $\chi(A, B) = \sum AB/D - 1$. A family is
    $(\gamma, \beta)$-correlated if $|\chi| \le \gamma$ for distinct members and $\chi \le \beta$
    for equal ones, and $SD(\gamma, \beta)$ is the size of its largest such subfamily. Our example:
    the parities on $k$ bits and their negations have $SD(0, 1) = 2^k$.
    """,
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), "
    "Definition 1.8, Definition 1.9, Definition 1.10, Definition 1.11",
    unchecked="Infinite families, and laws with infinite support.",
)

masses = st.tuples(*[st.integers(1, 9)] * 3).map(lambda m: np.array(m) * Fraction(1, sum(m)))


def law(probabilities: np.ndarray) -> FiniteLaw:
    return FiniteLaw([0, 1, 2], [1, 1, 1], probabilities)


@claim.for_all(a=masses, b=masses, d=masses)
@claim.mutant("nothing is subtracted", {"- 1": ""})
@claim.budget(cases=40)
def correlation_follows_its_definition(a: np.ndarray, b: np.ndarray, d: np.ndarray) -> Relation:
    """The library's inner product of differences from D equals Σ A·B/D − 1."""
    return equal(pairwise_correlations([law(a), law(b)], law(d))[0, 1], sum(a * b / d) - 1)


@claim.for_all(
    family=st.lists(masses, min_size=3, max_size=6),
    gamma=rationals(0, Fraction(1, 10)),
    beta=rationals(Fraction(1, 10), 1),
)
@claim.mutant(
    "negative correlations are harmless",
    {"abs(gram[pair])": "gram[pair]"},
    at={
        "family": [np.roll([Fraction(1, 2), Fraction(1, 4), Fraction(1, 4)], k) for k in range(3)],
        "gamma": Fraction(0),
        "beta": Fraction(1),
    },
)
@claim.budget(cases=60)
def dimension_is_the_largest_correlated_subfamily(
    family: list[np.ndarray], gamma: Fraction, beta: Fraction
) -> Relation:
    """Branch and bound finds the same size as trying every subfamily."""
    gram = pairwise_correlations([law(m) for m in family], law(np.full(3, Fraction(1, 3))))
    short = [i for i in range(len(family)) if gram[i, i] <= beta]
    largest = max(
        size
        for size in range(len(short) + 1)
        for members in itertools.combinations(short, size)
        if all(abs(gram[pair]) <= gamma for pair in itertools.combinations(members, 2))
    )
    return equal(sq_dimension(gram, gamma, beta), largest)


@claim.for_each(bits=[1, 2, 3])
@claim.mutant("negations count as new members", {"1), 2**bits": "1), 2 ** (bits + 1)"})
def parities_have_full_dimension(bits: int) -> Relation:
    """Distinct parities are uncorrelated, while a parity and its negation have correlation −1."""
    parities = hadamard(2**bits)
    family = [FiniteLaw.planted(g) for g in (*parities, *-parities)]
    gram = pairwise_correlations(family, FiniteLaw.planted([0] * 2**bits))
    return equal(sq_dimension(gram, 0, 1), 2**bits)
