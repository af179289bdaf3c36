"""One query rules out few members of a nearly uncorrelated family.

A query q shifts its mean, between the null and member i, by ⟨q, D_i/D − 1⟩. Sum k such shifts with
their signs and apply Cauchy–Schwarz: the total is at most √(kβ + k(k−1)γ). Against the null
adversary, a distinguisher must kill every member, that is, shift it by more than τ.
"""

import itertools
from collections.abc import Iterator
from fractions import Fraction
from functools import cache

import numpy as np
from hypothesis import strategies as st
from scipy.linalg import hadamard

from harness import Claim, Relation, at_most, equal, less_than, rationals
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

MEMBERS = 16
FAIR = FiniteLaw.planted([0] * MEMBERS)
BENT = hadamard(4).ravel()  # correlates ±¼ with each parity on four bits
JUST_BELOW_A_QUARTER = Fraction(49, 200)
SHARES = [Fraction(0), Fraction(1, 10), Fraction(1, 2)]
masses = st.tuples(*[st.integers(1, 9)] * 4).map(lambda m: np.array(m) * Fraction(1, sum(m)))

claim.states(
    "k < (beta - gamma)/(tau^2 - gamma)",
    given=["k^2 tau^2 < k beta + k (k - 1) gamma", "k >= 1", "tau^2 > gamma"],
    name="cauchy_schwarz_bounds_the_kills",
    mutants={
        "one percent fewer": "k < 0.99 (beta - gamma)/(tau^2 - gamma)",
        "γ is ignored": "k < beta/tau^2",
    },
)
claim.states(
    "Q > s (tau^2 - gamma)/(beta - gamma)",
    given=["Q k >= s > 0", "0 < k < (beta - gamma)/(tau^2 - gamma)", "tau^2 > gamma"],
    name="few_kills_need_many_queries",
    mutants={"one percent more": "Q > 1.01 s (tau^2 - gamma)/(beta - gamma)"},
)


def sign_tables(points: int) -> np.ndarray:
    return np.array(list(itertools.product([-1, 1], repeat=points))).T


@claim.for_all(null=masses, family=st.lists(masses, min_size=2, max_size=4))
@claim.mutant("γ is ignored", {"gamma + (beta - gamma) / k": "beta / k"})
@claim.example(
    null=np.full(4, Fraction(1, 4)), family=[np.array([3, 3, 1, 1]) * Fraction(1, 8)] * 2
)
@claim.budget(cases=40)
def no_query_shifts_many_members_far(
    null: np.ndarray, family: list[np.ndarray]
) -> Iterator[Relation]:
    """The mean of the k largest shifts is convex in q, so the ±1 queries cover all queries."""
    reference, *laws = (FiniteLaw(range(4), [1] * 4, masses) for masses in (null, *family))
    gamma, beta = correlation_bounds(pairwise_correlations(laws, reference))
    means = np.array([law.mean(lambda x, y: sign_tables(4)[x]) for law in (reference, *laws)])
    ranked = np.sort(abs(means[1:] - means[0]), axis=0)
    for k in range(1, len(laws) + 1):
        shift = ranked[-k:].sum(axis=0).max() / k
        yield at_most(shift**2, gamma + (beta - gamma) / k)


@cache
def mixed_parities(shared: Fraction) -> tuple[list[FiniteLaw], Fraction, Fraction]:
    """16 laws, with their γ and β. Each mixes the bent function with a parity, signed to agree."""
    parities = [np.sign(parity @ BENT) * parity for parity in hadamard(MEMBERS)]
    family = [FiniteLaw.planted(shared * BENT + (1 - shared) * parity) for parity in parities]
    return family, *correlation_bounds(pairwise_correlations(family, FAIR))


def kills(family: list[FiniteLaw], table: np.ndarray, tau: Fraction) -> int:
    """The members that an adversary must give away when asked y·table(x)."""
    adversaries = [NullAdversary(law, FAIR, tau) for law in family]
    for adversary in adversaries:
        adversary.stat(LabelTimes(table.take))
    return sum(adversary.kills for adversary in adversaries)


@claim.for_each(shared=SHARES)
@claim.mutant("γ is ignored in the kills", {"kill_bound(gamma": "kill_bound(0"})
@claim.mutant("γ is ignored in the queries", {"MEMBERS, gamma": "MEMBERS, 0"})
def the_bent_function_attains_both_bounds(shared: Fraction) -> Iterator[Relation]:
    """It shifts all 16 laws alike. At that tolerance it kills none, and just below it all."""
    family, gamma, beta = mixed_parities(shared)
    shift = shared + (1 - shared) / 4
    yield equal(kills(family, BENT, shift), 0, label="at the shift")
    yield equal(kills(family, BENT, shift - Fraction(1, 10**9)), MEMBERS, label="just below it")
    yield equal(kill_bound(gamma, beta, shift), MEMBERS, label="kill bound")
    yield equal(query_bound(MEMBERS, gamma, beta, shift), 1, label="query bound")


@claim.for_all(
    shared=st.sampled_from(SHARES),
    flips=st.sets(st.integers(0, MEMBERS - 1), max_size=6),
    reach=rationals(JUST_BELOW_A_QUARTER, Fraction(3, 5), 200),
)
@claim.example(shared=Fraction(1, 2), flips=set(), reach=JUST_BELOW_A_QUARTER)
@claim.mutant("nine tenths of the bound", {"kill_bound": "Fraction(9, 10) * kill_bound"})
@claim.mutant("γ is ignored", {"kill_bound(gamma": "kill_bound(0"})
@claim.budget(cases=24)
def a_query_kills_few(shared: Fraction, flips: set[int], reach: Fraction) -> Relation:
    """The query is the bent function with some signs flipped. τ starts just below its shift."""
    family, gamma, beta = mixed_parities(shared)
    table = np.array([-sign if x in flips else sign for x, sign in enumerate(BENT)])
    tau = shared + (1 - shared) * reach
    return less_than(kills(family, table, tau), kill_bound(gamma, beta, tau))


@claim.check
@claim.mutant("three percent more queries", {"query_bound": "Fraction(103, 100) * query_bound"})
def greedy_distinguisher_needs_the_stated_queries() -> Iterator[Relation]:
    """Against 8 parities, always asking the ±1 query that kills most nearly meets the bound."""
    tables = sign_tables(8)
    laws = [FiniteLaw.planted(parity) for parity in hadamard(8)]
    shifts = np.array([abs(law.mean(LabelTimes(lambda x: tables[x]))) for law in laws])
    for tau in (Fraction(percent, 100) for percent in (24, 49, 74, 99)):
        survivors, queries = shifts > tau, 0
        while len(survivors):
            killed = survivors[:, survivors.sum(axis=0).argmax()]
            survivors, queries = survivors[~killed], queries + 1
        yield less_than(query_bound(8, 0, 1, tau), queries)
