"""With any statistical queries, agnostic learning of a real f is as hard as its L1 degree says.

Plant the witness of η = E_{d−1}(f) in ±1 labels y, and have the learner fit C·y with C = 1/η. Then
OPT² ≤ C² − 1, so an accurate h correlates with y. A statistical query must be bounded, so the final
one is y·clip(h/C), which keeps a mean of η²/4.

The experiments are those of `harness.sq.experiments`. Hermite queries learn f = √2·ReLU at d = 4.
There η is only 0.11, and the bound needs millions of directions to say anything. So queries are
counted for f proportional to sin 3x, which has η = 0.90 at d = 3.
Their learners ask queries of norm 1 that exceed 1 in places. The proof uses only the norm.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import arb
from hypothesis import strategies as st

from harness import Claim, Relation, at_least, at_most, equal, less_than, rationals
from harness.gaussian import best_approximation
from harness.sq import (
    ExactOracle,
    FiniteLaw,
    HermiteExperiment,
    LabelTimes,
    PackingExperiment,
    RealReduction,
    Ridge,
    direction_learner,
    query_bound,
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
    unchecked="All learners and the asymptotic rates. Two learners are run, on ReLUs and sines.",
)

ORDER = 4
REDUCTION = RealReduction("relu(x)", ORDER)
HERMITE = HermiteExperiment(REDUCTION, direction_learner)
SINE = RealReduction("sin(3x)", order=3)
PACKING = PackingExperiment(SINE)
ONES = np.full(3, Fraction(1))

claim.states(
    "sqrt(C^2 - 1) + eta/4 <= C - eta/4",
    given=["C = 1/eta", "0 < eta <= 1"],
    name="accuracy_beats_the_zero_hypothesis",
    mutants={"a slightly larger excess": "sqrt(C^2 - 1) + 0.251 eta <= C - eta/4"},
)
claim.states(
    "1 - y max(-1, min(1, v)) <= abs(v - y)",
    given="y^2 = 1",
    name="clipping_costs_at_most_the_distance",
    mutants={"0.99 of the distance": "1 - y max(-1, min(1, v)) <= 0.99 abs(v - y)"},
)
claim.states(
    "m >= eta^2/4",
    given=["1 - m <= L/C", "L <= sqrt(C^2 - 1) + eta/4", "C = 1/eta", "0 < eta <= 1"],
    name="the_clipped_query_keeps_the_margin",
    mutants={"η²/3.99": "m >= eta^2/3.99"},
)


@claim.for_all(
    g=st.tuples(*[rationals(-1, 1, 12)] * 3).map(np.array),
    v=st.tuples(*[rationals(-3, 3, 12)] * 3).map(np.array),
)
@claim.example(g=ONES, v=ONES / 100)
@claim.mutant("0.99 of the loss", {"** 2, squared_loss": "** 2, squared_loss * 99 / 100"})
@claim.budget(cases=30)
def clipping_keeps_the_correlation(g: np.ndarray, v: np.ndarray) -> Relation:
    """For v = h/C of any size, 1 − E[y·clip(v)] = E|y − clip(v)| ≤ ‖v − y‖₂."""
    law = FiniteLaw.planted(g)
    answer = ExactOracle(law).stat(LabelTimes(np.clip(v, -1, 1).take))
    squared_loss = law.mean(lambda x, y: (v[x] - y) ** 2)
    return at_most((1 - answer) ** 2, squared_loss)


@claim.for_each(order=[2, 4, 6])
@claim.mutant("the clipped query keeps a mean of η/4", {"reduction.margin": "eta / 4"})
@claim.mutant("a slightly larger margin", {"reduction.margin": "eta**2 / 3.98"})
def the_clipped_query_has_mean_of_order_eta_squared(order: int) -> Iterator[Relation]:
    """For the ReLU, the multiple of the labels with excess loss η/4 has a mean just above η²/4."""
    reduction = RealReduction("relu(x)", order)
    eta = float(arb(2).sqrt() * best_approximation("relu(x)", order - 1).enclosure)
    law, opt = reduction.law([1]), math.sqrt(1 / eta**2 - 1)
    h = Ridge(reduction.hard_function.scaled(1 / eta - opt - eta / 4), [1])
    answer = reduction.final_query(ExactOracle(law), h)
    yield equal(reduction.error(law, Ridge(reduction.concept, [1])), opt, label="loss of f")
    yield equal(reduction.error(law, h), opt + reduction.accuracy, label="loss of h")
    yield at_least(answer, reduction.margin, label="final query")
    yield at_most(answer, (1 + 2 * eta**2) * reduction.margin, label="nearly attained")


@claim.check
@claim.mutant("1.4 times the bound", {"less_than(bound": "less_than(1.4 * bound"})
def a_learner_needs_the_stated_queries() -> Iterator[Relation]:
    """With s = 17³ and ρ = 2/17 the bound is 41.1, and the group learner has Q + 1 = 56."""
    s, rho, tau = PACKING.members, PACKING.overlap, PACKING.tolerance
    bound = query_bound(s, rho**SINE.order, 1, tau)
    asked = PACKING.under_the_null.queries + 1
    yield less_than([rho ** (SINE.order / 2), tau], [tau, SINE.margin / 2], label="window")
    yield less_than(bound, asked, label="queries")
    yield at_most(asked, 1.4 * bound, label="nearly attained")


@claim.for_each(hidden=[0, 1000, PACKING.members - 2])
@claim.mutant("a quarter more tolerance", {"PACKING.tolerance": "1.25 * PACKING.tolerance"})
def that_learner_is_accurate(hidden: int) -> Iterator[Relation]:
    """Against the adversary, the group learner finds the hidden direction."""
    outcome = PACKING.run(hidden, PACKING.tolerance)
    yield equal(outcome.error, outcome.concept_error, label="loss")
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
