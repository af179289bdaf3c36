"""With correlational queries, agnostic learning of a real f is as hard as its L2 degree says.

Let f have norm 1, and let its Hermite parts of degree ≥ d have norm η. Take them, rescaled to
norm R = 2/η, as the labels. They have inner product 2 with f, so OPT² ≤ R² − 3, and an accurate
hypothesis must correlate with them. Under the null the labels are 0.

L2 regression faces the null adversary with f = √2·ReLU and d = 4. For u in {±¼}¹⁶ the largest mean
of any query y·H_J of degree 4 is |ŷ₄|·√4!/4⁴, which is therefore its critical tolerance.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np
import sympy
from flint import arb
from hypothesis import strategies as st

from harness import Claim, Relation, assume, at_least, at_most, equal, rationals, reals
from harness.gaussian.expansion.activations import relu_l2_error
from harness.gaussian.polynomials import coordinates, expectation, hermite_parts
from harness.sq import CorrelationalReduction, Outcome, projection_learner, random_sign_vectors

claim = Claim(
    "csq-lower-bound",
    statement=r"""
    Let $f$ have norm 1 and $L^2$ distance $\eta > 0$ from the polynomials of degree below $d$, and
    let $s$ frames have pairwise $\|UV^T\|_2 \le \rho$. In our finite form, with $R = 2/\eta$, each
    $U$ has labels for which a loss within $\eta/4$ of that of $f(Ux)$ forces
    $E[hy]/\|h\|_2 \ge \kappa = \sqrt{2 - \eta^2/4}$. So for $R\rho^{d/2} < \tau < \kappa/2$, a
    deterministic learner that is so accurate for every $U$ makes $Q$ correlational queries of
    tolerance $\tau$ with $Q + 1 > s(\tau^2/R^2 - \rho^d)/(1 - \rho^d)$.
    """,
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Theorem 1.6",
    uses=[
        "agnostic-models",
        "correlation-lemma",
        "near-orthogonal-frames",
        "csq-query-bound",
        "sq-query-bound",  # its count of kills gives the constant, with no rounding down
    ],
    unchecked="All learners and the asymptotic rates. One learner is run, on ReLUs.",
)

REDUCTION = CorrelationalReduction("relu(x)", order=4)
CRITICAL_TOLERANCE = abs(REDUCTION.hard_function.coefficients(4)[4]) * math.sqrt(24) / 4**4


def learn(degree: int, tolerance: float, rng: np.random.Generator, planted: bool = True) -> Outcome:
    learner = partial(projection_learner, degree=degree)
    return REDUCTION.run(learner, random_sign_vectors(1, 16, rng)[0], tolerance, planted=planted)


@claim.for_all(monomials=st.tuples(*[rationals(-2, 2, 8)] * 6), order=st.integers(1, 5))
@claim.mutant("labels of norm 1/η", height=1)
def labels_hide_from_low_degrees_but_not_from_f(
    monomials: tuple[Fraction, ...], order: int, height: int = 2
) -> Iterator[Relation]:
    """For any polynomial f, y is orthogonal to low degrees and ‖y‖² − ‖f − y‖² = 3‖f‖²."""
    assume(any(monomials[order:]))
    [x] = coordinates(1)
    f = sum(x**k * c.numerator / c.denominator for k, c in enumerate(monomials))
    tail = sum(hermite_parts(f)[order:])
    y = height * expectation(f * f) / expectation(tail * tail) * tail
    yield equal([expectation(y * x**k) for k in range(order)], [0] * order, label="moments")
    yield equal(
        expectation(y * y) - expectation((f - y) ** 2), 3 * expectation(f * f), label="gain"
    )


@claim.check(eta=reals(0.001, 1))
@claim.mutant("excess loss η/3 gives the same margin", share=3)
def accuracy_forces_correlation(eta: sympy.Symbol, share: int = 4) -> Iterator[Relation]:
    """OPT + η/4 ≤ R − η/2, and a hypothesis so near to y has correlation at least κ."""
    radius = 2 / eta
    yield at_most(radius**2 - 3, (radius - eta / 2 - eta / share) ** 2, label="squared OPT")
    yield equal(radius**2 - (radius - eta / 2) ** 2, 2 - eta**2 / 4, label="squared margin")


@claim.for_each(order=[2, 4, 6, 20])
@claim.mutant("the zero hypothesis has excess loss η", share=1.0)
def zero_is_not_accurate_for_relu(order: int, share: float = 0.75) -> Relation:
    """With η in Arb, h = 0 has excess loss R − √(R² − 3) ≥ 3η/4."""
    eta = arb(2).sqrt() * relu_l2_error(order - 1)
    return at_least(2 / eta - (4 / eta**2 - 3).sqrt(), share * eta)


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
    """Below degree 4, above the critical tolerance, or under the null, the output is 0."""
    outcome = learn(degree, share * CRITICAL_TOLERANCE, rng, planted)
    radius = math.sqrt(2) / float(relu_l2_error(3))
    yield equal((outcome.kills, outcome.decision), (0, "null"), label="kills and decision")
    if planted:
        yield equal(outcome.error, radius, label="loss")
        yield equal(outcome.concept_error**2, radius**2 - 3, label="the concept's loss")


@claim.for_all(share=reals(0.001, 0.98))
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
