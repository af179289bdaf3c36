"""One query rules out few members of a nearly uncorrelated family.

A query q shifts its mean, between the null and member i, by ⟨q, D_i/D − 1⟩. Sum k such shifts with
their signs and apply Cauchy–Schwarz: the total is at most √(kβ + k(k−1)γ). Against the null
adversary, a distinguisher must kill every member, that is, shift it by more than τ.
"""

import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache

import numpy as np
from hypothesis import strategies as st
from scipy.linalg import hadamard

from harness import Claim, Relation, at_most, less_than, rationals
from harness.sq import (
    FiniteLaw,
    LabelTimes,
    NullAdversary,
    correlation_bounds,
    kill_bound,
    pairwise_correlations,
    query_bound,
)

claim = Claim(
    "sq-query-bound",
    statement=r"""
    Let $s$ laws be $(\gamma, \beta)$-correlated relative to a null, with $\gamma < \beta$ and
    $\tau^2 > \gamma$. In our finite form, one query moves fewer than
    $(\beta - \gamma)/(\tau^2 - \gamma)$ of them by more than $\tau$. So a deterministic algorithm
    that tells them all from the null makes more than $s(\tau^2 - \gamma)/(\beta - \gamma)$ queries.
    """,
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Lemma 1.12",
    uses=["sq-oracles", "sq-dimension"],
    unchecked="All algorithms, and randomized ones. All queries are covered only on four points.",
)

Bound = Callable[[Fraction, Fraction, Fraction], Fraction]
FAIR = FiniteLaw.planted([0] * 16)
BENT = tuple(hadamard(4).ravel().tolist())  # correlates ±¼ with each parity on four bits
masses = st.tuples(*[st.integers(1, 9)] * 4).map(lambda m: np.array(m) * Fraction(1, sum(m)))


def sign_tables(points: int) -> np.ndarray:
    return np.array(list(itertools.product([-1, 1], repeat=points))).T


@claim.for_all(null=masses, family=st.lists(masses, min_size=2, max_size=4))
@claim.mutant("γ is ignored", weight=0)
@claim.example(
    null=np.full(4, Fraction(1, 4)), family=[np.array([3, 3, 1, 1]) * Fraction(1, 8)] * 2
)
@claim.budget(cases=40)
def no_query_shifts_many_members_far(
    null: np.ndarray, family: list[np.ndarray], weight: int = 1
) -> Iterator[Relation]:
    """The mean of the k largest shifts is convex in q, so the ±1 queries cover all queries."""
    reference, *laws = (FiniteLaw(range(4), [1] * 4, masses) for masses in (null, *family))
    gamma, beta = correlation_bounds(pairwise_correlations(laws, reference))
    means = np.array([law.mean(lambda x, y: sign_tables(4)[x]) for law in (reference, *laws)])
    ranked = np.sort(abs(means[1:] - means[0]), axis=0)
    for k in range(1, len(laws) + 1):
        shift = ranked[-k:].sum(axis=0).max() / k
        yield at_most(shift**2, weight * gamma + (beta - weight * gamma) / k)


@cache
def mixed_parities(shared: Fraction) -> tuple[list[FiniteLaw], Fraction, Fraction]:
    """15 laws whose labels mix a parity with a shared constant, and their γ and β."""
    family = [FiniteLaw.planted(shared + (1 - shared) * parity) for parity in hadamard(16)[1:]]
    return family, *correlation_bounds(pairwise_correlations(family, FAIR))


@claim.for_all(
    shared=st.sampled_from([Fraction(0), Fraction(1, 2)]),
    table=st.tuples(*[st.sampled_from([-1, 1])] * 16),
    margin=rationals(Fraction(1, 100), Fraction(1, 4)),
)
@claim.example(shared=Fraction(0), table=BENT, margin=Fraction(24, 97))
@claim.example(shared=Fraction(1, 2), table=(1,) * 16, margin=Fraction(1, 100))
@claim.mutant("τ in place of τ²", bound=lambda gamma, beta, tau: (beta - gamma) / (tau - gamma))
@claim.mutant("nine tenths of the bound", bound=lambda *given: kill_bound(*given) * 9 / 10)
@claim.budget(cases=40)
def a_query_kills_few(
    shared: Fraction, table: tuple[int, ...], margin: Fraction, bound: Bound = kill_bound
) -> Relation:
    """Count the members that an adversary must give away. A bent function kills all at τ < ¼."""
    (family, gamma, beta), tau = mixed_parities(shared), shared + margin
    adversaries = [NullAdversary(law, FAIR, tau) for law in family]
    for adversary in adversaries:
        adversary.stat(LabelTimes(lambda x: np.array(table)[x]))
    return less_than(sum(adversary.kills for adversary in adversaries), bound(gamma, beta, tau))


@claim.check
@claim.mutant("five percent more queries", factor=Fraction(105, 100))
def greedy_distinguisher_needs_the_stated_queries(
    factor: Fraction = Fraction(1),
) -> Iterator[Relation]:
    """Against 8 parities, always asking the ±1 query that kills most nearly meets the bound."""
    tables = sign_tables(8)
    laws = [FiniteLaw.planted(parity) for parity in hadamard(8)]
    shifts = np.array([abs(law.mean(LabelTimes(lambda x: tables[x]))) for law in laws])
    for tau in (Fraction(percent, 100) for percent in (24, 49, 74, 99)):
        survivors, queries = shifts > tau, 0
        while len(survivors):
            killed = survivors[:, survivors.sum(axis=0).argmax()]
            survivors, queries = survivors[~killed], queries + 1
        yield less_than(factor * query_bound(8, 0, 1, tau), queries)
