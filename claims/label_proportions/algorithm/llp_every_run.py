"""From an expectation to a guarantee on every run. This strengthening is ours.

The count is an integer of at most m with mean at least τ, and 4τ is an integer. So the mean
exceeds ⌈τ⌉ − 1 by at least 1/4, and a draw reaches ⌈τ⌉ with probability at least 1/(4m). A recount
then certifies the result, however it was found.
"""

import math
import warnings
from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np
import sklearn.base  # noqa: F401  (loaded once, for all checks)
from flint import arb
from hypothesis import strategies as st

from harness import Claim, Relation, at_least, at_most, equal, integers
from harness.llp import (
    Bags,
    LabelProportionClassifier,
    UnidentifiedSignWarning,
    draw_limit,
    guaranteed_count,
    planted_bags,
)
from harness.llp.instances import FAMILIES

claim = Claim(
    "llp-every-run",
    statement=r"""
    Our strengthening. Of $m$ bags of at most two points let $s$ be split, and put
    $\tau = s/2 + (m - s)/4$. One rounding of a solution of the semidefinite program satisfies
    $\lceil \tau \rceil$ bags with probability at least $1/(4m)$, so $\lceil 4m \ln(1/\eta) \rceil$
    draws all fail with probability at most $\eta$. Hence, if a halfspace satisfies all bags, every
    fit of the classifier satisfies $\lceil 2m/5 \rceil$, and $\lceil m/2 \rceil$ if all are split.
    """,
    source="Saket (2021), the 2/5 guarantee, which the slides state in expectation",
    uses=["llp-expected-count", "llp-two-fifths", "llp-all-split"],
    unchecked="""
    Instances other than those drawn, and runs in which every draw fails, which are too rare to
    observe. Bags whose margin is below the precision of floats, where no solver can see it.
    """,
)


@claim.for_each(m=range(1, 25))
@claim.mutant("a mean of τ is reached half the time", chance=lambda m: Fraction(1, 2))
@claim.mutant("with probability 1/(3m)", chance=lambda m: Fraction(1, 3 * m))
def one_draw_succeeds_often_enough(
    m: int, chance: Callable[[int], Fraction] = lambda m: Fraction(1, 4 * m)
) -> Iterator[Relation]:
    """Over all counts with two values and mean τ, which are the extreme ones, for each τ ≤ m/2."""
    for tau in (Fraction(quarters, 4) for quarters in range(1, 2 * m + 1)):
        failures, successes = range(math.ceil(tau)), range(math.ceil(tau), m + 1)
        least = min((tau - low) / (high - low) for low in failures for high in successes)
        yield at_least(least, chance(m))


@claim.for_all(m=integers(1, 10**6), bits=integers(1, 60))
@claim.mutant("one percent fewer draws", percent=99, at={"m": 1000, "bits": 40})
def the_draw_limit_makes_failure_rare(m: int, bits: int, percent: int = 100) -> Relation:
    """(1 − 1/(4m))ᴺ ≤ η = 2^(−bits), for the number N of draws that the library allows."""
    draws = draw_limit(m, 2.0**-bits) * percent // 100
    return at_most((1 - 1 / arb(4 * m)) ** draws, Fraction(1, 2**bits))


@claim.for_each(m=range(1, 120))
@claim.mutant("one more bag", extra=1)
def whole_numbers_keep_the_guarantee(m: int, extra: int = 0) -> Relation:
    """max(m − s, ⌈τ⌉) is at least the count that the library promises, for every s."""
    reached = [max(m - s, math.ceil(Fraction(m + s, 4))) for s in range(m + 1)]
    return at_least(reached, [guaranteed_count(m, s) + extra for s in range(m + 1)])


@claim.for_all(
    family=st.sampled_from(list(FAMILIES)),
    s=integers(1, 20),
    others=st.sampled_from([0, 1, 10]),
    maximize_count=st.booleans(),
)
@claim.mutant("the bags need not be satisfiable", satisfiable=False)
@claim.budget(cases=40)
def every_fit_meets_the_guarantee(
    family: str,
    s: int,
    others: int,
    maximize_count: bool,
    rng: np.random.Generator,
    satisfiable: bool = True,
) -> Iterator[Relation]:
    """The fitted weights, recounted here in rational arithmetic on the caller's own rows."""
    bags, _ = planted_bags(s + others, 3, rng, family=family, n_split=s)
    if not satisfiable:
        bags = Bags(bags.points[bags.first[bags.owner]], bags.sizes, bags.positives)
    model = LabelProportionClassifier(maximize_count=maximize_count, random_state=rng)
    with warnings.catch_warnings(action="ignore", category=UnidentifiedSignWarning):
        model.fit(bags.points, bags.proportions[bags.owner], bags=bags.owner)

    rational = np.vectorize(Fraction, otypes=[object])
    scores = rational(bags.lifted) @ rational(np.append(model.coef_, model.intercept_))
    count = int(np.sum((scores > 0).reshape(-1, 2).sum(axis=1) == bags.positives))
    yield at_least(count, len(bags) * Fraction(2, 5) if others else Fraction(s, 2), label="count")
    yield equal(model.satisfied_, count, label="as reported")
