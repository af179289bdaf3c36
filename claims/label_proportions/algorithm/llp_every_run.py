"""From an expectation to a guarantee on every run. This strengthening is ours.

The count is an integer of at most m with mean at least τ, and 4τ is an integer. So the mean
exceeds ⌈τ⌉ − 1 by at least 1/4, and a draw reaches ⌈τ⌉ with probability at least 1/(4m). A recount
then certifies the result, however it was found.
"""

import math
import warnings
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

import numpy as np
import sklearn.base  # noqa: F401  (loaded once, for all checks)
from flint import arb
from hypothesis import strategies as st

from harness import Claim, Relation, at_least, at_most, equal, integers, less_than
from harness.llp import (
    Bags,
    LabelProportionClassifier,
    UnidentifiedSignWarning,
    draw_limit,
    guaranteed_count,
    planted_bags,
)
from harness.llp.estimator import Guarantee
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
    source="Saket (2021), the 2/5 guarantee (our form for every run)",
    uses=["llp-expected-count", "llp-two-fifths", "llp-all-split"],
    unchecked="""
    Instances other than those drawn, and runs in which every draw fails, which are too rare to
    observe. Bags whose margin is below the precision of floats, where no solver can see it.
    """,
)

# A draw succeeds with chance p. Its count is then at most m, and otherwise at most c = ⌈τ⌉ − 1.
claim.states(
    "p >= 1/(4m)",
    given=["m >= 1", "0 <= p <= 1", "0 <= c <= tau - 1/4", "tau <= p m + (1 - p) c"],
    name="the_mean_forces_a_chance_of_success",
    mutants={"3.99 for 4": "p >= 1/(3.99 m)"},
)
# So each 4m draws cut the chance that all fail by a factor e.
claim.states(
    "(1 - 1/(4m))^(4m) <= 1/e",
    given=["m >= 1"],
    name="all_draws_rarely_fail",
    mutants={"3.99m draws": "(1 - 1/(4m))^(3.99 m) <= 1/e"},
)


@claim.for_each(m=range(1, 25))
@claim.mutant("a mean of τ is reached half the time", {"4 * m": "2"})
@claim.mutant("with probability 1/(4m − 1)", {"4 * m": "4 * m - 1"})
def one_draw_succeeds_often_enough(m: int) -> Iterator[Relation]:
    """For m ≤ 24 and each τ ≤ m/2, over all counts with two values, which are the extreme ones."""
    for tau in (Fraction(quarters, 4) for quarters in range(1, 2 * m + 1)):
        failures, successes = range(math.ceil(tau)), range(math.ceil(tau), m + 1)
        least = min((tau - low) / (high - low) for low in failures for high in successes)
        yield at_least(least, Fraction(1, 4 * m))


@claim.for_all(m=st.integers(1, 10**6), bits=st.integers(1, 60))
@claim.mutant("one percent fewer draws", {"N =": "N = 0.99 *"})
def the_draw_limit_makes_failure_rare(m: int, bits: int) -> Iterator[Relation]:
    """The library allows N = ⌈4m·ln(1/η)⌉ draws, and (1 − 1/(4m))ᴺ ≤ η, for η = 2^(−bits)."""
    eta = arb(2) ** -bits
    N = draw_limit(m, float(eta))
    yield at_most((1 - 1 / arb(4 * m)) ** N, eta, label="failure")
    yield less_than(N - 1, -4 * m * eta.log(), label="no more draws than that")


@claim.for_each(m=range(1, 120))
@claim.mutant(
    "one more bag", {"at_least(reached, promised": "at_least(reached, [n + 1 for n in promised]"}
)
def whole_numbers_keep_the_guarantee(m: int) -> Iterator[Relation]:
    """For m < 120 and every s, max(m − s, ⌈τ⌉) is at least the count that the library promises."""
    reached = [max(m - s, math.ceil(Fraction(m + s, 4))) for s in range(m + 1)]
    promised = [guaranteed_count(m, s) for s in range(m + 1)]
    yield at_least(reached, promised, label="reached")
    yield equal(promised, [math.ceil(2 * m / 5)] * m + [math.ceil(m / 2)], label="as stated")


@claim.for_all(
    family=st.sampled_from(list(FAMILIES)),
    s=integers(1, 20),
    others=st.sampled_from([0, 1, 10]),
    maximize_count=st.booleans(),
)
@claim.mutant(
    "the bags need not be satisfiable", {"= bags.points": "= bags.points[bags.first[bags.owner]]"}
)
@claim.budget(cases=40)
def every_fit_meets_the_guarantee(
    family: str, s: int, others: int, maximize_count: bool, rng: np.random.Generator
) -> Iterator[Relation]:
    """The fitted weights, recounted here in rational arithmetic on the caller's own rows."""
    bags, _ = planted_bags(s + others, 3, rng, family=family, n_split=s)
    X = bags.points
    model = LabelProportionClassifier(maximize_count=maximize_count, random_state=rng)
    with warnings.catch_warnings(action="ignore", category=UnidentifiedSignWarning):
        model.fit(X, bags.proportions[bags.owner], bags=bags.owner)

    rational = np.vectorize(Fraction, otypes=[object])
    scores = rational(X) @ rational(np.ravel(model.coef_)) + rational(model.intercept_)
    count = int(np.sum((scores > 0).reshape(-1, 2).sum(axis=1) == bags.positives))
    yield at_least(count, len(bags) * Fraction(2, 5) if others else Fraction(s, 2), label="count")
    yield equal(model.satisfied_, count, label="as reported")


@claim.for_each(sizes=[(1, 2), (2, 2), (1, 3), (2, 4)])
@claim.mutant("the guarantee covers triples", {"max(sizes) <= 2": "max(sizes) <= 3"})
@claim.mutant("any split bags hide the sign", {"bags.evenly_split": "bags.n_split == len(bags)"})
def a_fit_reads_its_bags_rightly(
    sizes: tuple[int, int], rng: np.random.Generator
) -> Iterator[Relation]:
    """For all counts in two bags, what the classifier relies on agrees with listing all labellings."""
    scores = rng.standard_normal(sum(sizes))
    labellings = np.array(list(product([False, True], repeat=len(scores))))
    counts = np.column_stack([part.sum(axis=1) for part in np.split(labellings, sizes[:1], axis=1)])
    for positives in np.unique(counts, axis=0):
        bags, fits = (
            Bags(scores[:, None], np.array(sizes), positives),
            (counts == positives).all(axis=1),
        )
        best = max(labellings[fits], key=scores.dot)
        applies = Guarantee.of(bags, len(bags), estimated=False).applies
        yield equal(
            set(np.flatnonzero(bags.likeliest_labels(scores))),
            set(np.flatnonzero(best)),
            label="likeliest",
        )
        yield equal(
            int(bags.evenly_split), int(bags.matches(~best).all()), label="the opposite fits"
        )
        yield equal(int(bool(applies)), int(max(sizes) <= 2), label="scope")
