"""With correlational queries, agnostic learning of a real f is as hard as its L2 degree says.

Let f have norm 1, and let its Hermite parts of degree ≥ d have norm η. Take them, rescaled to
norm R = 2/η, as the labels. They have inner product 2 with f, so OPT² ≤ R² − 3, and an accurate
hypothesis must correlate with them. Under the null the labels are 0.

The experiments take f = √2·ReLU and d = 4. They are those of `harness.sq.experiments`.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from harness import (
    Claim,
    Relation,
    assume,
    at_least,
    at_most,
    equal,
    less_than,
    rationals,
)
from harness.gaussian.expansion.activations import relu_l2_error
from harness.gaussian.polynomials import coordinates, expectation, hermite_parts
from harness.sq import (
    CorrelationalReduction,
    ExactOracle,
    HermiteExperiment,
    NullAdversary,
    PackingExperiment,
    Ridge,
    projection_learner,
    query_bound,
    scan_learner,
)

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
    unchecked="All learners and the asymptotic rates. Two learners are run, on ReLUs.",
)

ORDER = 4
REDUCTION = CorrelationalReduction("relu(x)", ORDER)
PACKING = PackingExperiment(REDUCTION)
HERMITE = HermiteExperiment(REDUCTION, lambda oracle, _, degree: projection_learner(oracle, degree))

claim.states(
    "sqrt(R^2 - 3) + eta/4 <= R - eta/2",
    given=["R = 2/eta", "0 < eta <= 1"],
    name="accuracy_beats_the_zero_hypothesis",
    mutants={"a slightly larger excess": "sqrt(R^2 - 3) + 0.251 eta <= R - eta/2"},
)
claim.states(
    "c >= sqrt(2 - eta^2/4)",
    given=["R^2 - 2 t c + t^2 <= (R - eta/2)^2", "t > 0", "R = 2/eta", "0 < eta <= 1"],
    name="a_hypothesis_of_any_norm_t_then_correlates",
    mutants={"η²/4.1 for η²/4": "c >= sqrt(2 - eta^2/4.1)"},
)


@claim.for_all(monomials=st.tuples(*[rationals(-2, 2, 8)] * 6), order=st.integers(1, 5))
@claim.mutant("labels of norm 1/η", {"2 * expectation(f * f)": "expectation(f * f)"})
@claim.budget(cases=40)
def labels_hide_from_low_degrees_but_not_from_f(
    monomials: tuple[Fraction, ...], order: int
) -> Iterator[Relation]:
    """For f of degree up to 5, y is orthogonal to low degrees and ‖y‖² − ‖f − y‖² = 3‖f‖²."""
    assume(any(monomials[order:]))
    [x] = coordinates(1)
    f = sum(x**k * c.numerator / c.denominator for k, c in enumerate(monomials))
    tail = sum(hermite_parts(f)[order:])
    y = 2 * expectation(f * f) / expectation(tail * tail) * tail
    yield equal([expectation(y * x**k) for k in range(order)], [0] * order, label="moments")
    yield equal(
        expectation(y * y) - expectation((f - y) ** 2), 3 * expectation(f * f), label="gain"
    )


@claim.for_each(order=[1, 2, 4, 6])
@claim.mutant("a slightly larger excess keeps the margin", {"reduction.accuracy": "eta / 3.97"})
def the_margin_is_nearly_attained(order: int) -> Iterator[Relation]:
    """Project y on a line with which it has correlation κ. The excess loss is just above η/4."""
    reduction = CorrelationalReduction("relu(x)", order)
    eta = math.sqrt(2) * float(relu_l2_error(order - 1))
    radius, kappa = 2 / eta, math.sqrt(2 - eta**2 / 4)
    y, cosine = reduction.hard_function, kappa / radius
    h = Ridge(lambda z: kappa * (cosine * y(z) / radius + math.sqrt(1 - cosine**2)), [1])
    law, opt = reduction.law([1]), math.sqrt(radius**2 - 3)
    answer = reduction.final_query(ExactOracle(law), h)
    yield equal([answer, reduction.margin], [kappa] * 2, label="κ")
    yield equal(reduction.error(law, Ridge(reduction.concept, [1])), opt, label="loss of f")
    yield equal(reduction.error(law, h), radius - eta / 2, label="loss of h")
    yield at_least(radius - eta / 2 - opt, reduction.accuracy, label="excess loss")


@claim.for_each(d=[1, 2, 4])
@claim.mutant("a power is its own top Hermite part", {"math.factorial(d) / squared_norm": "1"})
def a_power_is_hard_up_to_its_degree(d: int) -> Relation:
    """The top Hermite part of xᵈ has squared norm d!, out of E[x²ᵈ] = 1·3···(2d − 1)."""
    squared_norm = math.prod(range(1, 2 * d, 2))
    return equal(CorrelationalReduction(f"x^{d}", d).eta ** 2, math.factorial(d) / squared_norm)


@claim.for_each(height=[0.2, 5], share=[0.99, 1.01])
@claim.mutant("a slightly larger tolerance suffices", {"share < 1": "share < 1.02"})
def a_query_of_norm_one_shows_at_most_the_norm_of_the_labels(
    height: float, share: float
) -> Relation:
    """Cauchy–Schwarz is tight for a scan with any multiple of y: it shows iff τ < R = 2/η."""
    law = REDUCTION.law([0, 1])
    adversary = NullAdversary(law, law.null(), share * 2 / REDUCTION.eta)
    scan_learner(adversary, REDUCTION.hard_function.scaled(height), np.eye(2))
    return equal(adversary.kills, int(share < 1))


@claim.check
@claim.mutant("1.9 times the bound", {"less_than(bound": "less_than(1.9 * bound"})
def a_learner_needs_the_stated_queries() -> Iterator[Relation]:
    """With s = 17³ and ρ = 2/17 the bound is 12.6, and the group learner has Q + 1 = 23."""
    s, rho, tau = PACKING.members, PACKING.overlap, PACKING.tolerance
    radius = 2 / REDUCTION.eta
    bound = query_bound(s, rho**ORDER, 1, tau / radius)
    asked = PACKING.under_the_null.queries + 1
    yield less_than([radius * rho ** (ORDER / 2), tau], [tau, REDUCTION.margin / 2], label="window")
    yield less_than(bound, asked, label="queries")
    yield at_most(asked, 1.9 * bound, label="nearly attained")


@claim.for_each(hidden=[0, 1000, PACKING.members - 2])
@claim.mutant("a quarter more tolerance", {"PACKING.tolerance": "1.25 * PACKING.tolerance"})
def that_learner_is_accurate(hidden: int) -> Iterator[Relation]:
    """Against the adversary, the group learner finds the hidden direction."""
    outcome = PACKING.run(hidden, PACKING.tolerance)
    yield equal(outcome.error, outcome.concept_error, label="loss")
    yield equal(outcome.decision, "planted", label="decision")


@claim.for_each(degree=[ORDER - 1, ORDER], share=[0.001, 0.98, 1.001])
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
