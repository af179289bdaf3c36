"""Half of the bags, if all are split.

With s = m the rounding's τ = s/2 + (m − s)/4 is m/2. The linear program has nothing to work on,
and the usual trick of taking a halfspace or its complement gains nothing: they satisfy the same
split bags.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from harness import Claim, Relation, at_least, equal, integers, less_than
from harness.llp import (
    planted_bags,
    round_until_bound,
    solve_monochromatic,
    solve_sdp,
    tight_family,
    two_fifths,
)
from harness.llp.instances import FAMILIES
from harness.llp.paper.expectation import expected_count

claim = Claim(
    "llp-all-split",
    statement=r"""
    If a halfspace satisfies $m$ bags of two points and all are split, then rounding any solution
    of the semidefinite program satisfies more than $m/2$ of them in expectation. With our
    redrawing it satisfies $\lceil m/2 \rceil$ on every run.
    """,
    source="Saket (2021), the 1/2 guarantee",
    uses=["llp-sdp-feasible", "llp-expected-count"],
    unchecked="Polynomial running time, and instances other than those drawn.",
)

# A bag whose cosine is −c is separated with this chance, so no constant above 1/2 holds.
claim.states(
    "1/2 < acos(-c)/pi <= 1/2 + c/2",
    given=["0 < c <= 1"],
    name="a_split_bag_gets_just_over_half",
    mutants={
        "0.501 for any solution": "0.501 < acos(-c)/pi",
        "0.49c": "acos(-c)/pi <= 1/2 + 0.49 c",
    },
)

HALF = Fraction(1, 2)


@claim.for_all(m=integers(1, 6), bits=integers(1, 40))
@claim.mutant("0.501 for any solution", {"HALF": "Fraction(501, 1000)"})
@claim.budget(cases=40)
def the_mean_exceeds_half(m: int, bits: int) -> Iterator[Relation]:
    """For solutions whose cosines are −2^(−bits), the mean is above m/2 and tends to it."""
    cosine = 2.0**-bits
    mean = expected_count(*tight_family(m, m, cosine))
    yield less_than(HALF * m, mean, label="above m/2")
    yield equal(mean, m * math.acos(-cosine) / math.pi, label="Σθ/π")


@claim.for_all(family=st.sampled_from(list(FAMILIES)), m=integers(1, 40), d=integers(1, 8))
@claim.mutant(
    "a constant or its complement gets half",
    {"two_fifths(bags, rng, solve_sdp)": "solve_monochromatic(bags)"},
)
@claim.budget(cases=40)
def the_algorithm_satisfies_half(
    family: str, m: int, d: int, rng: np.random.Generator
) -> Iterator[Relation]:
    """The whole algorithm with the fast solver, on planted split bags."""
    bags, _ = planted_bags(m, d, rng, family=family, n_split=m)
    found = two_fifths(bags, rng, solve_sdp)
    yield at_least(bags.satisfied(found), math.ceil(HALF * m), label="⌈m/2⌉")
    yield equal(bags.satisfied(-found), bags.satisfied(found), label="the complement")
    yield equal(bags.satisfied(solve_monochromatic(bags)), 0, label="the LP")


@claim.for_each(m=[1, 2, 5, 16])
@claim.mutant("strictly more than half", {"math.ceil(HALF * m)": "m // 2 + 1"})
def redrawing_satisfies_half(m: int, rng: np.random.Generator) -> Iterator[Relation]:
    """In each of 50 runs, from a solution whose cosines are only −1/10."""
    bags, factor = tight_family(m, m, cosine=0.1)
    for _ in range(50):
        yield at_least(bags.satisfied(round_until_bound(bags, factor, rng)), math.ceil(HALF * m))
