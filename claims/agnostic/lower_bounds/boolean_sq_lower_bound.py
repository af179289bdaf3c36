"""Agnostic learning of a Boolean f is as hard as its L1 approximation degree says.

Plant the witness g of η = E_{d−1}(f) along a hidden direction u. Then f(u·x) has error (1 − η)/2,
so an accurate hypothesis correlates with the labels, and one more query tells them from the null.

The experiments take f = sign, d = 3 and α = η/4. They are those of `harness.sq.experiments`.
Their learners ask queries of norm 1 that exceed 1 in places. The proof uses only the norm.
"""

from collections.abc import Iterator

import numpy as np
from flint import arb
from hypothesis import strategies as st

from harness import Claim, Relation, at_most, equal, less_than, rationals
from harness.gaussian import best_approximation
from harness.gaussian.balls import ball_cdf
from harness.sq import (
    BooleanReduction,
    ExactOracle,
    FiniteLaw,
    HermiteExperiment,
    LabelTimes,
    PackingExperiment,
    Ridge,
    direction_learner,
    query_bound,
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

ORDER = 3
REDUCTION = BooleanReduction("sign(x)", ORDER)
PACKING = PackingExperiment(REDUCTION)
HERMITE = HermiteExperiment(REDUCTION, direction_learner)
signs = st.tuples(*[st.sampled_from([-1, 1])] * 4).map(np.array)

claim.states(
    "c >= eta - 2 alpha",
    given="(1 - c)/2 <= (1 - eta)/2 + alpha",
    name="accuracy_forces_correlation",
    mutants={"1.99 for 2": "c >= eta - 1.99 alpha"},
)
claim.states(
    "b < kappa/2 < a",
    given=["m >= kappa", "abs(a - m) <= tau", "abs(b) <= tau", "tau < kappa/2"],
    name="half_the_margin_parts_the_final_answers",
    mutants={"a slightly higher cut": "b < 0.501 kappa < a"},
)


@claim.for_all(g=st.tuples(*[rationals(-1, 1, 12)] * 4).map(np.array), f=signs, h=signs)
@claim.mutant("κ = η − α", {"2 * alpha": "alpha"})
@claim.budget(cases=30)
def excess_error_costs_twice_in_correlation(
    g: np.ndarray, f: np.ndarray, h: np.ndarray
) -> Relation:
    """On four points, with η = E[f·g] and α the excess error of h over f, E[hy] = η − 2α."""
    law = FiniteLaw.planted(g)
    alpha = law.mean(lambda x, y: h[x] != y) - law.mean(lambda x, y: f[x] != y)
    return equal(law.mean(LabelTimes(h.take)), f @ g / 4 - 2 * alpha)


@claim.check
@claim.mutant("a slightly larger excess keeps the margin", {"eta / 4": "eta / 3.99"})
def the_margin_is_attained() -> Iterator[Relation]:
    """For η = 4Φ(√(2 ln 2)) − 3, the hypothesis f/2 has excess error η/4 and E[hy] = κ."""
    enclosure = 4 * ball_cdf((2 * arb(2).log()).sqrt()) - 3
    yield equal(best_approximation("sign(x)", ORDER - 1).enclosure, enclosure, atol=1e-12)
    eta = float(enclosure)
    law, h = REDUCTION.law([3, 4]), Ridge(REDUCTION.concept.scaled(1 / 2), [3 / 5, 4 / 5])
    excess = REDUCTION.error(law, h) - (1 - eta) / 2
    yield equal([excess, REDUCTION.accuracy], [eta / 4] * 2, label="α")
    yield equal(REDUCTION.final_query(ExactOracle(law), h), REDUCTION.margin, label="κ")


@claim.check
@claim.mutant("κ = η − α", {"final_answer, 0": "final_answer, REDUCTION.eta / 2"})
def a_constant_has_half_of_eta_as_excess() -> Iterator[Relation]:
    """So α < η/2 is needed: the hypothesis 1 learns nothing, and has no correlation with y."""
    outcome = REDUCTION.run(lambda oracle: Ridge("1", [1]), [1], PACKING.tolerance)
    yield equal(outcome.excess, REDUCTION.eta / 2, label="excess error")
    yield equal(outcome.final_answer, 0, label="final query")


@claim.for_each(share=[0.49, 0.51])
@claim.mutant("the cut is at a third of the margin", {"1 / 2": "1 / 3"})
def the_final_query_is_cut_at_half_the_margin(share: float) -> Iterator[Relation]:
    """The hypothesis c·f has E[hy] = cη, of which the adversary hides τ."""
    tau = PACKING.tolerance
    c = (share * REDUCTION.margin + tau) / REDUCTION.eta
    outcome = REDUCTION.run(lambda oracle: Ridge(REDUCTION.concept.scaled(c), [1]), [1], tau)
    yield equal(outcome.final_answer, share * REDUCTION.margin, label="answer")
    yield equal(outcome.decision, "planted" if share > 1 / 2 else "null", label="decision")


@claim.check
@claim.mutant("1.25 times the bound", {"less_than(bound": "less_than(1.25 * bound"})
def a_learner_needs_the_stated_queries() -> Iterator[Relation]:
    """With s = 17³ and ρ = 2/17 the bound is 74.1, and the group learner has Q + 1 = 90."""
    s, rho, tau = PACKING.members, PACKING.overlap, PACKING.tolerance
    bound = query_bound(s, rho**ORDER, 1, tau)
    asked = PACKING.under_the_null.queries + 1
    yield less_than([rho ** (ORDER / 2), tau], [tau, REDUCTION.margin / 2], label="window")
    yield less_than(bound, asked, label="queries")
    yield at_most(asked, 1.25 * bound, label="nearly attained")


@claim.for_each(hidden=[0, 1000, PACKING.members - 2])
@claim.mutant("a quarter more tolerance", {"PACKING.tolerance": "1.25 * PACKING.tolerance"})
def that_learner_is_accurate(hidden: int) -> Iterator[Relation]:
    """Against the adversary, the group learner finds the hidden direction."""
    outcome = PACKING.run(hidden, PACKING.tolerance)
    yield equal(outcome.error, outcome.concept_error, label="error")
    yield equal(outcome.decision, "planted", label="decision")


@claim.for_each(degree=[ORDER - 1, ORDER], share=[0.001, 0.999, 1.001])
@claim.mutant("one degree less suffices", {"ORDER": "ORDER - 1"})
@claim.mutant("a slightly larger tolerance suffices", {"share < 1": "share < 1.002"})
def regression_has_a_sharp_threshold(
    degree: int, share: float, rng: np.random.Generator
) -> Iterator[Relation]:
    """Hermite queries learn f exactly when they reach degree d below the critical tolerance."""
    outcome = HERMITE.run(degree, share * HERMITE.critical_tolerance, rng)
    if degree >= ORDER and share < 1:
        yield at_most(outcome.excess, REDUCTION.accuracy, label="accurate")
        yield equal(outcome.decision, "planted", label="found")
    else:
        yield less_than(REDUCTION.accuracy, outcome.excess, label="not accurate")
        yield equal((outcome.kills, outcome.decision), (0, "null"), label="nothing shows")
