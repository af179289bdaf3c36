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

from harness import Claim, Relation, at_least, integers, less_than
from harness.llp import (
    planted_bags,
    round_once,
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

HALF = Fraction(1, 2)


@claim.for_all(m=integers(1, 6), bits=integers(1, 40))
@claim.mutant("0.51 for any solution", share=Fraction(51, 100), at={"m": 1, "bits": 10})
@claim.budget(cases=40)
def the_mean_exceeds_half(m: int, bits: int, share: Fraction = HALF) -> Relation:
    """For solutions whose cosines are −2^(−bits), the mean is above m/2 and tends to it."""
    return less_than(share * m, expected_count(*tight_family(m, m, cosine=2.0**-bits)))


@claim.for_all(family=st.sampled_from(list(FAMILIES)), m=integers(1, 40), d=integers(1, 8))
@claim.mutant("a constant or its complement gets half", with_sdp=False)
@claim.budget(cases=40)
def the_algorithm_satisfies_half(
    family: str, m: int, d: int, rng: np.random.Generator, with_sdp: bool = True
) -> Relation:
    """The whole algorithm with the fast solver, on planted split bags."""
    bags, _ = planted_bags(m, d, rng, family=family, n_split=m)
    found = two_fifths(bags, rng, solve_sdp) if with_sdp else solve_monochromatic(bags)
    return at_least(max(bags.satisfied(found), bags.satisfied(-found)), math.ceil(HALF * m))


@claim.for_each(m=[1, 2, 5, 16])
@claim.mutant("every single draw gets half", redraw=False)
def redrawing_satisfies_half(
    m: int, rng: np.random.Generator, redraw: bool = True
) -> Iterator[Relation]:
    """In each of 50 runs, from a solution whose cosines are only −1/10."""
    bags, factor = tight_family(m, m, cosine=0.1)
    rounding = round_until_bound if redraw else round_once
    for _ in range(50):
        yield at_least(bags.satisfied(rounding(bags, factor, rng)), math.ceil(HALF * m))
