"""A large average dimension forces many correlational queries.

Answer every query with 0. The targets that one query kills have average correlation above τ², so
they are fewer than N/s. A hypothesis within α of a target correlates with it by √(η² − α²) or more,
so if that exceeds τ, the hypothesis itself acts as one more query.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from harness import Claim, Relation, less_than, rationals
from harness.sq import FiniteLaw, NullAdversary, Oracle, average_dimension

claim = Claim(
    "csq-query-bound",
    statement=r"""
    Let $N$ targets have norm at least $\eta$, and let $s = CSDA(\tau^2)$. A correlational query has
    mean above $\tau$ in absolute value for fewer than $N/s$ of them. In our finite form, if
    $\alpha^2 + \tau^2 < \eta^2$, a deterministic learner that gets within $\alpha$ of every target
    with $Q$ queries of tolerance $\tau$ has $Q + 1 > s$.
    """,
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Lemma A.4",
    uses=["sq-oracles", "csq-dimension"],
    unchecked="All learners, and randomized ones: only the group tester below is run.",
)

# As many targets as points. The counts are squares, so that queries of norm 1 are rational.
FEW, MANY = 9, 16
ORTHOGONAL = np.zeros((FEW, FEW), dtype=int)
JUST_BELOW_A_HALF = Fraction(49, 100)  # a query on 4 orthonormal targets shifts each by ½

claim.states(
    "c >= sqrt(eta^2 - alpha^2)",
    given=["n^2 - 2 t c + t^2 <= alpha^2", "t > 0", "0 <= alpha < eta <= n"],
    name="a_close_hypothesis_of_any_norm_t_correlates",
    mutants={"0.99 of the squared error is lost": "c >= sqrt(eta^2 - 0.99 alpha^2)"},
)


def adversary(target: np.ndarray, tau: Fraction) -> NullAdversary:
    """The labels are the target's values on equally likely points; the null's labels are 0."""
    points = range(len(target))
    return NullAdversary(FiniteLaw(points, target), FiniteLaw(points, 0 * target), tau)


@claim.for_all(
    noise=arrays(int, (FEW, FEW), elements=st.integers(0, 1)),
    size=st.sampled_from([1, 4, 9]),
    tau=rationals(Fraction(1, 3), Fraction(9, 10)),
)
@claim.example(noise=ORTHOGONAL, size=4, tau=JUST_BELOW_A_HALF)
@claim.mutant("τ in place of τ²", {"tau**2": "tau"})
@claim.budget(cases=24)
def a_query_kills_few(noise: np.ndarray, size: int, tau: Fraction) -> Relation:
    """The query is the normalized indicator of `size` points; each target peaks at one point."""
    targets = math.isqrt(FEW) * np.eye(FEW, dtype=int) + noise * Fraction(1, 4)
    adversaries = [adversary(target, tau) for target in targets]
    query = (np.arange(FEW) < size) * np.array(Fraction(math.isqrt(FEW), math.isqrt(size)))
    for oracle in adversaries:
        oracle.correlate(query.take)
    s = average_dimension(targets @ targets.T / FEW, tau**2)
    return less_than(s * sum(oracle.kills for oracle in adversaries), FEW)


def group_tester(oracle: Oracle, size: int) -> np.ndarray:
    """Ask about the points a group at a time; return the mean target of the group that answers."""
    groups = np.arange(MANY) // size == np.arange(MANY // size)[:, None]
    height = Fraction(math.isqrt(MANY), math.isqrt(size))
    found = (group for group in groups[:-1] if oracle.correlate((height * group).take))
    return next(found, groups[-1]) * Fraction(math.isqrt(MANY), size)


@claim.check
@claim.mutant("any error below η is hard", {"+ tau**2 < 1": "< 1"})
@claim.mutant("Q > s", {"asked + 1": "asked"})
def group_testing_meets_the_bound() -> Iterator[Relation]:
    """On 16 orthonormal targets, groups of 4 take s queries. One group of 16 lacks the margin."""
    tau, targets = JUST_BELOW_A_HALF, math.isqrt(MANY) * np.eye(MANY, dtype=int)
    s = average_dimension(targets @ targets.T * Fraction(1, MANY), tau**2)
    for size in (1, 4, MANY):
        oracles = [adversary(target, tau) for target in targets]
        hypotheses = np.array([group_tester(oracle, size) for oracle in oracles])
        alpha_squared = ((hypotheses - targets) ** 2).sum(axis=1).max() / MANY
        if alpha_squared + tau**2 < 1:
            asked = max(oracle.queries for oracle in oracles)
            yield less_than(s, asked + 1)
