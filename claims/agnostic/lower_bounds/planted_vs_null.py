"""Labels that match the null's low moments are hard to tell from coin flips.

The planted law has density 1 + y·g(Ux) relative to the null, so two such laws have correlation
E[g(Ux)·g(Vx)]. If g has order d, the correlation lemma bounds this by ρ^d, and the query bound
applies to a packing of frames.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import arb
from hypothesis import strategies as st

from harness import (
    Claim,
    Relation,
    at_least,
    at_most,
    equal,
    integers,
    less_than,
    mean_of,
    rationals,
)
from harness.gaussian import canonical_witness
from harness.gaussian.balls import ball
from harness.sq import (
    BooleanReduction,
    FiniteLaw,
    PackingExperiment,
    Ridge,
    pairwise_correlations,
    query_bound,
)

claim = Claim(
    "planted-vs-null",
    statement=r"""
    Let $|g| \le 1$ be orthogonal to all polynomials of degree below $d$, and let $s$ frames have
    pairwise $\|UV^T\|_2 \le \rho < 1$. Relative to fair labels, the laws planted with $g$ have
    $\chi(D_U, D_V) = E[g(Ux)g(Vx)]$, which is at most $\rho^d$ in absolute value. In our finite
    form, a deterministic algorithm that tells them all from the null at tolerance $\tau$ makes more
    than $s(\tau^2 - \rho^d)/(1 - \rho^d)$ queries.
    """,
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Proposition 2.8",
    uses=[
        "agnostic-models",
        "sq-query-bound",
        "hidden-subspace-correlation",
        "near-orthogonal-frames",
    ],
    unchecked="All algorithms, the asymptotic rates, and Gaussian subspaces of dimension above 1.",
)

WEIGHTS = np.array([Fraction(k, 10) for k in (1, 2, 3, 4)])
WITNESSES = {order: canonical_witness(order) for order in range(1, 7)}
tables = st.tuples(*[rationals(-1, 1, 12)] * 4).map(np.array)
ORDER = 3
PACKING = PackingExperiment(BooleanReduction("sign(x)", ORDER))
TERMS = 40

claim.states(
    "((1 + a)(1 + b) + (1 - a)(1 - b))/2 - 1 = a b",
    name="fair_labels_leave_the_product_of_the_biases",
    mutants={"each label contributes, undivided": "(1 + a)(1 + b) + (1 - a)(1 - b) - 2 = a b"},
)
claim.states(
    "(tau^2 - gamma beta)/(beta - gamma beta) >= (tau^2 - gamma)/(1 - gamma)",
    given=["0 < beta <= 1", "0 <= gamma < 1"],
    name="norm_one_is_the_worst_case",
    mutants={
        "a norm just above 1": "(tau^2 - gamma beta)/(beta - gamma beta) >= "
        "(tau^2 - gamma)/(1 - gamma) for 0 < beta <= 1.01, 0 <= gamma < 1"
    },
)
claim.states(
    "s (tau^2 - gamma)/(1 - gamma) >= s gamma",
    given=["s > 0", "0 < gamma < 1", "tau^2 >= 2 gamma"],
    name="either_a_small_tolerance_or_many_queries",
    mutants={"one percent more": "s (tau^2 - gamma)/(1 - gamma) >= 1.01 s gamma"},
)


def correlation_series(order: int, rho: Fraction) -> arb:
    """Σ ĝ_t²·ρ^t. Since ‖g‖₂ = 1, the terms past the first few sum to at most the next |ρ|^t."""
    coefficients = WITNESSES[order].ball_hermite_coefficients(TERMS)
    head = sum(c * c * ball(rho**t) for t, c in enumerate(coefficients))
    return head + arb(0, 1) * ball(rho ** (TERMS + 1))


@claim.for_all(g=tables, h=tables)
@claim.mutant("the points count alike", {"WEIGHTS @ (g * h)": "g @ h / 4"})
@claim.budget(cases=30)
def correlation_is_an_inner_product(g: np.ndarray, h: np.ndarray) -> Relation:
    """On four points, χ of the laws planted with g and with h is E[g·h]."""
    first, second, null = (FiniteLaw.planted(bias, WEIGHTS) for bias in (g, h, 0 * g))
    return equal(pairwise_correlations([first, second], null)[0, 1], WEIGHTS @ (g * h))


@claim.for_each(order=list(WITNESSES))
@claim.mutant("degree d is killed too", {"order - 1": "order"})
def the_witnesses_have_their_order(order: int) -> Iterator[Relation]:
    """Each changes sign d times, ends at +1, and is orthogonal to the degrees below d."""
    g = WITNESSES[order]
    yield equal(g.values, tuple((-1) ** k for k in range(order, -1, -1)), label="signs")
    yield equal(g.hermite_coefficients(order - 1), 0, atol=1e-14, label="moments")


@claim.for_all(order=integers(1, 6), rho=rationals(Fraction(1, 100), Fraction(4, 5)))
@claim.example(order=1, rho=Fraction(4, 5))
@claim.mutant("one more power of ρ", {"rho**order": "rho ** (order + 1)"})
@claim.mutant("sign serves at every order", {"(order, rho)": "(1, rho)"})
@claim.budget(cases=30)
def correlation_decays_with_the_order(order: int, rho: Fraction) -> Relation:
    """For the ±1 function of order d ≤ 6 with the fewest sign changes, χ ≤ ρ^d."""
    return at_most(correlation_series(order, rho), rho**order)


@claim.for_each(order=[3, 4], rho=[Fraction(-1, 2), Fraction(1, 10), Fraction(1, 2)])
@claim.mutant("only |ρ| matters", {"(order, rho)": "(order, abs(rho))"})
def gram_matrix_follows_the_series(order: int, rho: Fraction) -> Relation:
    """The library's floating correlations of two planted laws agree with the series in Arb."""
    gram = Ridge(WITNESSES[order], [[1.0, 0.0], [float(rho), math.sqrt(1 - rho**2)]]).gram()
    chi = float(correlation_series(order, rho))
    return equal(gram, np.array([[1, chi], [chi, 1]]))


@claim.check
@claim.mutant("1.15 times the bound", {"less_than(bound": "less_than(1.15 * bound"})
@claim.mutant(
    "groups may be a tenth larger", {"PACKING.group_size": "PACKING.group_size * 11 // 10"}
)
def a_distinguisher_needs_the_stated_queries() -> Iterator[Relation]:
    """84 queries y·Σ g(uᵢ·x), at norm 1, shift all 17³ laws by more than τ. The bound is 74.1."""
    s, rho, tau, size = PACKING.members, PACKING.overlap, PACKING.tolerance, PACKING.group_size
    directions, g = PACKING.directions, PACKING.reduction.hard_function
    grams = [Ridge(g, directions[start : start + size]).gram() for start in range(0, s, size)]
    shifts = np.concatenate([gram.sum(axis=1) / math.sqrt(gram.sum()) for gram in grams])
    bound = query_bound(s, rho**ORDER, 1, tau)
    yield equal((directions[1:] @ directions[0]).max(), rho, label="ρ")
    yield less_than(tau, shifts, label="every law is killed")
    yield less_than(bound, len(grams), label="queries")


@claim.for_each(k=[3, 15])
@claim.mutant("shifts fall like 1/k", {"/ k": "/ k**2"})
@claim.mutant("0.78 of the bound", {"at_most(shift, bound": "at_most(shift, 0.78 * bound"})
def a_bounded_query_comes_near_the_bound_too(
    k: int, rng: np.random.Generator
) -> Iterator[Relation]:
    """The query y·sign(Σ g(uᵢ·x)) shifts k packed laws by E|Σ g(uᵢ·x)|/k on average."""
    group = rng.choice(PACKING.directions, k, replace=False)
    span = np.linalg.cholesky(group @ group.T)  # the same inner products in k dimensions
    votes = Ridge(WITNESSES[ORDER], span)(rng.standard_normal((30_000, k)))
    shift, gamma = mean_of(abs(votes.mean(axis=1)), 0, 1), PACKING.overlap**ORDER
    bound = math.sqrt(gamma + (1 - gamma) / k)
    yield at_most(shift, bound, label="at most the bound")
    yield at_least(shift, bound / math.sqrt(2), label="nearly attained")
