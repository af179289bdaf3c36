"""With any statistical queries, agnostic learning of a real f is as hard as its L1 degree says.

Plant the witness of η = E_{d−1}(f) in ±1 labels y, and have the learner fit C·y with C = 1/η. Then
OPT² ≤ C² − 1, so an accurate h correlates with y. A statistical query must be bounded, so the final
one is y·clip(h/C), which keeps a mean of η²/4.

The learner below faces the null adversary with f = √2·ReLU and d = 4. For u in {±¼}¹⁶ the largest
mean of any query y·H_J of degree 4 is |ĝ₄|·√4!/4⁴, which is therefore its critical tolerance.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np
import sympy
from flint import arb
from hypothesis import strategies as st

from harness import Claim, Relation, at_least, at_most, equal, rationals, reals
from harness.gaussian import best_approximation
from harness.sq import (
    ExactOracle,
    FiniteLaw,
    LabelTimes,
    Outcome,
    RealReduction,
    Ridge,
    direction_learner,
    random_sign_vectors,
)

claim = Claim(
    "real-sq-lower-bound",
    statement=r"""
    Let $f$ have $L^2$ norm 1 and $L^1$ distance $\eta > 0$ from the polynomials of degree below
    $d$, and let $s$ frames have pairwise $\|UV^T\|_2 \le \rho$. In our finite form, with
    $C = 1/\eta$, a loss within $\eta/4$ of that of $f(Ux)$ on the planted labels $Cy$ gives the
    bounded query $y \cdot clip(h/C)$ a mean of at least $\kappa = \eta^2/4$. So for
    $\rho^{d/2} < \tau < \kappa/2$, a deterministic learner that is so accurate for every $U$ makes
    $Q$ queries of tolerance $\tau$ with $Q + 1 > s(\tau^2 - \rho^d)/(1 - \rho^d)$.
    """,
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Theorem 1.7",
    uses=["moment-matching", "planted-vs-null"],
    unchecked="All learners and the asymptotic rates. One learner is run, on ReLUs.",
)

REDUCTION = RealReduction("relu(x)", order=4)
CRITICAL_TOLERANCE = abs(REDUCTION.hard_function.coefficients(4)[4]) * math.sqrt(24) / 4**4
ONES = np.full(3, Fraction(1))


def learn(degree: int, tolerance: float, rng: np.random.Generator, planted: bool = True) -> Outcome:
    learner = partial(direction_learner, link=REDUCTION.concept, degree=degree)
    return REDUCTION.run(learner, random_sign_vectors(1, 16, rng)[0], tolerance, planted=planted)


@claim.check(eta=reals(0.001, 1))
@claim.mutant("excess loss η/3 gives the same margin", share=3)
def accuracy_beats_the_zero_hypothesis(eta: sympy.Symbol, share: int = 4) -> Relation:
    """√(C² − 1) + η/4 ≤ C − η/4, so an accurate h has ‖h/C − y‖₂ ≤ 1 − η²/4."""
    return at_most(1 / eta**2 - 1, (1 / eta - eta / 4 - eta / share) ** 2)


@claim.for_all(
    g=st.tuples(*[rationals(-1, 1, 12)] * 3).map(np.array),
    v=st.tuples(*[rationals(-3, 3, 12)] * 3).map(np.array),
)
@claim.example(g=ONES, v=ONES / 100)
@claim.mutant("the loss is halved", factor=Fraction(1, 2))
def clipping_keeps_the_correlation(
    g: np.ndarray, v: np.ndarray, factor: Fraction = Fraction(1)
) -> Relation:
    """For v = h/C of any size, 1 − E[y·clip(v)] = E|y − clip(v)| ≤ ‖v − y‖₂."""
    law = FiniteLaw.planted(g)
    answer = ExactOracle(law).stat(LabelTimes(np.clip(v, -1, 1).take))
    return at_most((1 - answer) ** 2, factor**2 * law.mean(lambda x, y: (v[x] - y) ** 2))


@claim.for_each(order=[2, 4, 6])
@claim.mutant("the clipped query keeps a mean of η/4", power=1)
def the_clipped_query_has_mean_of_order_eta_squared(
    order: int, power: int = 2
) -> Iterator[Relation]:
    """For h = f itself the final query has mean at least η²/4, and f has squared loss C² − 1."""
    reduction = RealReduction("relu(x)", order)
    law, h = reduction.law([1]), Ridge(reduction.concept, [1])
    eta = float(arb(2).sqrt() * best_approximation("relu(x)", order - 1).enclosure)
    yield at_least(reduction.final_query(ExactOracle(law), h), eta**power / 4, label="final query")
    yield equal(reduction.error(law, h) ** 2, 1 / eta**2 - 1, label="squared loss")


@claim.for_each(
    {"degree": 3, "share": 1e-9, "planted": True},
    {"degree": 4, "share": 1.001, "planted": True},
    {"degree": 4, "share": 1e-9, "planted": False},
)
@claim.mutant("degree 4 learns nothing either", degree=4)
@claim.mutant("nothing shows just below the critical tolerance", share=0.999)
def nothing_is_learned_before_the_threshold(
    degree: int, share: float, planted: bool, rng: np.random.Generator
) -> Iterator[Relation]:
    """Below degree 4, above the critical tolerance, or under the null, h does worse than 0."""
    outcome = learn(degree, share * CRITICAL_TOLERANCE, rng, planted)
    yield equal((outcome.kills, outcome.decision), (0, "null"), label="kills and decision")
    yield at_least(outcome.error, REDUCTION.scale, label="loss")


@claim.for_all(share=reals(0.001, 0.999))
@claim.mutant("degree 3 suffices", degree=3)
@claim.mutant("just above the critical tolerance", over={"share": reals(1.001, 1.01)})
@claim.budget(cases=20)
def learning_succeeds_past_the_threshold(
    share: float, rng: np.random.Generator, degree: int = 4
) -> Iterator[Relation]:
    """At degree 4 and below the critical tolerance, the learner is accurate and the test right."""
    tau = share * CRITICAL_TOLERANCE
    outcome = learn(degree, tau, rng)
    yield at_most(outcome.excess, REDUCTION.accuracy, label="excess loss")
    yield at_least(outcome.final_answer + tau, REDUCTION.margin, label="final query")
    yield equal(outcome.decision, "planted", label="decision")
