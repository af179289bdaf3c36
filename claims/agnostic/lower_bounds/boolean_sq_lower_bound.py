"""Agnostic learning of a Boolean f is as hard as its L1 approximation degree says.

Plant the witness g of η = E_{d−1}(f) along a hidden direction u. Then f(u·x) has error (1 − η)/2,
so an accurate hypothesis correlates with the labels, and one more query tells them from the null.

The learners below face the null adversary with f = sign and d = 3. For u in {±¼}¹⁶ the largest mean
of any query y·H_J of degree 3 is |ĝ₃|·√3!/4³, which is therefore their critical tolerance.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np
from flint import arb
from hypothesis import strategies as st

from harness import Claim, Relation, at_least, at_most, equal, integers, less_than, rationals, reals
from harness.gaussian import best_approximation
from harness.gaussian.balls import ball_cdf
from harness.sq import (
    BooleanReduction,
    FiniteLaw,
    LabelTimes,
    Outcome,
    direction_learner,
    near_orthogonal_vectors,
    query_bound,
    random_sign_vectors,
    scan_learner,
)

claim = Claim(
    "boolean-sq-lower-bound",
    statement=r"""
    Let a Boolean $f$ be at $L^1$ distance $\eta$ from the polynomials of degree below $d$, and let
    $s$ frames have pairwise $\|UV^T\|_2 \le \rho$. In our finite form, under the law planted along
    $U$, a Boolean $h$ whose error exceeds that of $f(Ux)$ by at most $\alpha < \eta/2$ has
    $E[hy] \ge \kappa = \eta - 2\alpha$. So for $\rho^{d/2} < \tau < \kappa/2$, a deterministic
    learner that is so accurate for every $U$ makes $Q$ queries of tolerance $\tau$ with
    $Q + 1 > s(\tau^2 - \rho^d)/(1 - \rho^d)$.
    """,
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Theorem 1.4",
    uses=["moment-matching", "planted-vs-null"],
    unchecked="All learners and the asymptotic rates. Two learners are run, on halfspaces.",
)

REDUCTION = BooleanReduction("sign(x)", order=3)
CRITICAL_TOLERANCE = abs(REDUCTION.hard_function.coefficients(3)[3]) * math.sqrt(6) / 4**3
PACKING = near_orthogonal_vectors(1331, 121)
signs = st.tuples(*[st.sampled_from([-1, 1])] * 4).map(np.array)


def learn(degree: int, tolerance: float, rng: np.random.Generator, planted: bool = True) -> Outcome:
    learner = partial(direction_learner, link=REDUCTION.concept, degree=degree)
    return REDUCTION.run(learner, random_sign_vectors(1, 16, rng)[0], tolerance, planted=planted)


@claim.for_all(g=st.tuples(*[rationals(-1, 1, 12)] * 4).map(np.array), f=signs, h=signs)
@claim.mutant("κ = η − α", cost=1)
def accuracy_forces_correlation(
    g: np.ndarray, f: np.ndarray, h: np.ndarray, cost: int = 2
) -> Relation:
    """On four points, with η = E[f·g] and α the excess error of h over f, E[hy] = η − 2α."""
    law = FiniteLaw.planted(g)
    alpha = law.mean(lambda x, y: h[x] != y) - law.mean(lambda x, y: f[x] != y)
    return equal(law.mean(LabelTimes(h.take)), f @ g / 4 - cost * alpha)


@claim.check
@claim.mutant("excess error η/2 is accurate enough", share=2)
def the_theorem_covers_tolerance_one_eighth(share: int = 4) -> Iterator[Relation]:
    """Here η = 4Φ(√(2 ln 2)) − 3, and τ = ⅛ lies between ρ^(d/2) and κ/2 for α = η/4, ρ = 2/11."""
    eta = best_approximation("sign(x)", 2).enclosure
    yield equal(eta, 4 * ball_cdf((2 * arb(2).log()).sqrt()) - 3, atol=1e-12)
    yield less_than(Fraction(2, 11) ** 3, Fraction(1, 8) ** 2)
    yield less_than(Fraction(1, 8), (eta - 2 * eta / share) / 2)


@claim.for_all(hidden=integers(0, 1330))
@claim.mutant("a tolerance above η serves too", tau=0.53)
@claim.budget(cases=20)
def scanning_a_packing_succeeds_past_the_bound(
    hidden: int, tau: float = 1 / 8
) -> Iterator[Relation]:
    """Of 1331 queries, one for each direction, exactly one reveals anything."""
    learner = partial(scan_learner, link=REDUCTION.concept, candidates=PACKING)
    outcome = REDUCTION.run(learner, PACKING[hidden], tau)
    yield equal((outcome.kills, outcome.decision), (1, "planted"), label="kills and decision")
    yield equal(outcome.error, (1 - REDUCTION.eta) / 2, label="error")
    yield less_than(query_bound(1331, (2 / 11) ** 3, 1, tau), outcome.queries + 1, label="queries")


@claim.for_each(
    {"degree": 2, "share": 1e-9, "planted": True},
    {"degree": 3, "share": 1.001, "planted": True},
    {"degree": 3, "share": 1e-9, "planted": False},
)
@claim.mutant("degree 3 learns nothing either", degree=3)
@claim.mutant("nothing shows just below the critical tolerance", share=0.999)
def nothing_is_learned_before_the_threshold(
    degree: int, share: float, planted: bool, rng: np.random.Generator
) -> Iterator[Relation]:
    """Below degree 3, above the critical tolerance, or under the null, every answer is 0."""
    outcome = learn(degree, share * CRITICAL_TOLERANCE, rng, planted)
    yield equal((outcome.kills, outcome.decision), (0, "null"), label="kills and decision")
    yield at_least(outcome.error, 0.49, label="error")


@claim.for_all(share=reals(0.001, 0.999))
@claim.mutant("degree 2 suffices", degree=2)
@claim.mutant("just above the critical tolerance", over={"share": reals(1.001, 1.01)})
@claim.budget(cases=20)
def learning_succeeds_past_the_threshold(
    share: float, rng: np.random.Generator, degree: int = 3
) -> Iterator[Relation]:
    """At degree 3 and below the critical tolerance, the learner is accurate and the test right."""
    tau = share * CRITICAL_TOLERANCE
    outcome = learn(degree, tau, rng)
    yield at_most(outcome.excess, REDUCTION.accuracy, label="excess error")
    yield at_least(outcome.final_answer + tau, REDUCTION.margin, label="final query")
    yield equal(outcome.decision, "planted", label="decision")
