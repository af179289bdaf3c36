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

from harness import Claim, Relation, at_least, at_most, equal, integers, mean_of, rationals
from harness.gaussian import canonical_witness
from harness.gaussian.balls import ball
from harness.sq import FiniteLaw, Ridge, near_orthogonal_vectors, pairwise_correlations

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


def correlation_series(order: int, rho: Fraction) -> arb:
    """Σ ĝ_t²·ρ^t. The terms past t = 40 sum to at most |ρ|^41, since ‖g‖₂ = 1."""
    coefficients = WITNESSES[order].ball_hermite_coefficients(40)
    head = sum(c * c * ball(rho**t) for t, c in enumerate(coefficients))
    return head + arb(0, 1) * ball(rho**41)


@claim.for_all(g=tables, h=tables)
@claim.mutant("each label contributes, undivided", labels=2)
def correlation_is_an_inner_product(g: np.ndarray, h: np.ndarray, labels: int = 1) -> Relation:
    """On four points, χ of the laws planted with g and with h is E[g·h]."""
    first, second, null = (FiniteLaw.planted(bias, WEIGHTS) for bias in (g, h, 0 * g))
    return equal(pairwise_correlations([first, second], null)[0, 1], labels * WEIGHTS @ (g * h))


@claim.for_all(order=integers(1, 6), rho=rationals(Fraction(1, 100), Fraction(4, 5)))
@claim.example(order=3, rho=Fraction(1, 11))
@claim.mutant("one more power of ρ", extra=1)
@claim.mutant("sign serves at every order", matched=False)
@claim.budget(cases=60)
def correlation_decays_with_the_order(
    order: int, rho: Fraction, extra: int = 0, matched: bool = True
) -> Relation:
    """For the ±1 function of order d with the fewest sign changes, χ ≤ ρ^d."""
    return at_most(correlation_series(order if matched else 1, rho), rho ** (order + extra))


@claim.for_each(order=[3, 4], rho=[Fraction(-1, 2), Fraction(2, 11), Fraction(1, 2)])
@claim.mutant("only |ρ| matters", signed=False)
def gram_matrix_follows_the_series(order: int, rho: Fraction, signed: bool = True) -> Relation:
    """The library's floating correlations of two planted laws agree with the series in Arb."""
    gram = Ridge(WITNESSES[order], [[1.0, 0.0], [float(rho), math.sqrt(1 - rho**2)]]).gram()
    chi = float(correlation_series(order, rho if signed else abs(rho)))
    return equal(gram, np.array([[1, chi], [chi, 1]]))


@claim.check
@claim.mutant("τ in place of τ²", power=1.0)
@claim.mutant("shifts fall like 1/k", decay=2)
def a_group_query_nearly_meets_the_bound(
    rng: np.random.Generator, power: float = 0.5, decay: int = 1
) -> Iterator[Relation]:
    """The query y·sign(Σ g(uᵢ·x)) shifts k = 31 packed laws by E|Σ g(uᵢ·x)|/k on average."""
    group = rng.choice(near_orthogonal_vectors(1331, 121), 31, replace=False)
    votes = Ridge(WITNESSES[3], group)(rng.standard_normal((30_000, 121)))
    shift, gamma = mean_of(abs(votes.mean(axis=1)), 0, 1), (2 / 11) ** 3
    yield at_most(shift, (gamma + (1 - gamma) / 31**decay) ** power, label="the bound, 0.195")
    yield at_least(shift, 1 / 8, label="the tolerance")
