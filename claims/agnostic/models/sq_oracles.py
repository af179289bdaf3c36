"""Statistical queries, and three ways to answer them.

A statistical query is a function q(x, y) with values in [−1, 1]; a correlational one is y·h(x) with
‖h‖₂ ≤ 1. An oracle may return any number within τ of the mean. Samples give such a number, and so
does the null adversary, which stays as close as it may to the mean under a null law.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
import sympy
from flint import fmpz
from hypothesis import strategies as st

from harness import Claim, Relation, assume, at_most, equal, less_than, rationals
from harness.gaussian import StepFunction
from harness.gaussian.polynomials import symbolic_expectation, symbolic_hermite
from harness.sq import (
    ExactOracle,
    FiniteLaw,
    HermiteBasis,
    LabelTimes,
    Link,
    NoiselessLaw,
    NullAdversary,
    Oracle,
    PlantedLaw,
    Ridge,
    RidgeSum,
    SamplingOracle,
    random_sign_vectors,
)

claim = Claim(
    "sq-oracles",
    statement=r"""
    An oracle of tolerance $\tau$ answers a bounded or a correlational query within $\tau$ of its
    mean. Sampling is such an oracle with high probability. So is our null adversary, which departs
    from the null's mean only by the amount by which the true mean differs beyond $\tau$. A learner
    none of whose queries differs by more sees the same answers as under the null.
    """,
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Definition 1.2, Appendix A.1",
    uses=["agnostic-models"],
    unchecked="The inequalities of Hoeffding and Bernstein themselves.",
)

FAILURE = 1e-6
SPIKE = (1, 1.0001)  # narrower than the grid on which a link is sampled
NULL = FiniteLaw.planted([0, 0, 0])
tables = st.tuples(*[rationals(-1, 1, 12)] * 3).map(np.array)

claim.states(
    "abs(v - max(-c, min(c, v))) <= v^2/(4c)",
    given="c > 0",
    name="clipping_moves_a_mean_little",
    mutants={"4.01 for 4": "abs(v - max(-c, min(c, v))) <= v^2/(4.01c)"},
)
claim.states(
    "n t^2/(2 B^2 + 2 M t/3) >= L",
    given=["t = 3 tau/4", "M = 2 B^2/tau", "n >= 16/3 * B^2 L/tau^2", "B, tau, L > 0"],
    name="the_samples_reach_the_exponent_of_bernstein",
    mutants={"one percent more": "n t^2/(2 B^2 + 2 M t/3) >= 1.01 L"},
)
claim.states(
    "sum(1/(k (k + 1)), k, 1, n) = 1 - 1/(n + 1)",
    given="n in N",
    name="the_shares_of_the_failure_probability_stay_below_one",
    mutants={"shares 1/k²": "sum(1/k^2, k, 1, n) <= 1"},
)


@claim.for_all(g=tables, plus=tables, minus=tables, tau=rationals(Fraction(1, 100), Fraction(1, 4)))
@claim.mutant("one percent more stays hidden", {"abs(shift) - tau": "abs(shift) - tau * 101 / 100"})
@claim.mutant("answers are within 0.99τ", {"shift), tau": "shift), tau * 99 / 100"})
@claim.budget(cases=30)
@claim.example(
    g=np.array([1] * 3), plus=np.array([1] * 3), minus=np.array([0] * 3), tau=Fraction(1, 4)
)
def adversary_is_legal_and_reveals_least(
    g: np.ndarray, plus: np.ndarray, minus: np.ndarray, tau: Fraction
) -> Iterator[Relation]:
    """The answer is within τ of the truth, and no legal answer is nearer to the null's mean."""
    adversary = NullAdversary(FiniteLaw.planted(g), NULL, tau)
    answer = adversary.stat(lambda x, y: np.where(y > 0, plus[x], minus[x]))
    innocent, shift = Fraction(1, 6) * sum(plus + minus), Fraction(1, 6) * sum(g * (plus - minus))
    yield at_most(abs(answer - innocent - shift), tau, label="legal")
    yield equal(abs(answer - innocent), max(0, abs(shift) - tau), label="revealed")


def transcript(oracle: Oracle, start: np.ndarray) -> list[tuple[np.ndarray, Fraction]]:
    """An adaptive learner: each answer shapes the next table, whose query is table(x)·[y = 1]."""
    table, history = start, []
    for _ in range(3):
        answer = oracle.stat(lambda x, y, table=table: table[x] * (y > 0))  # type: ignore[misc]
        history.append((table, answer))
        table = (np.roll(table, 1) - answer) / 2
    return history


@claim.for_all(g=tables, start=tables)
@claim.mutant(
    "99% of the largest shift hides it too",
    {"NULL, largest_shift": "NULL, largest_shift * 99 / 100"},
)
@claim.budget(cases=24)
def learner_sees_the_null(g: np.ndarray, start: np.ndarray) -> Relation:
    """If τ covers every shift along the null's path, an adaptive learner follows that path."""
    tables, answers = zip(*transcript(ExactOracle(NULL), start), strict=True)
    largest_shift = max(abs(table @ g) / 6 for table in tables)
    assume(largest_shift > 0)
    adversary = NullAdversary(FiniteLaw.planted(g), NULL, largest_shift)
    return equal([answer for _, answer in transcript(adversary, start)], list(answers))


@claim.for_each(tau=[0.1, 0.05])
@claim.mutant("the error is at most τ²", {"), tau)": "), tau**2)"})
def samples_answer_within_tolerance(tau: float, rng: np.random.Generator) -> Iterator[Relation]:
    """Sampled answers match integrated ones, for bounded queries and for Hermite polynomials."""
    law = PlantedLaw(np.tanh, random_sign_vectors(1, 3, rng)[0])
    sampled, exact = SamplingOracle(law, tau, rng, failure=1e-12), ExactOracle(law)
    halfspaces, basis = LabelTimes(Ridge(np.sign, np.eye(3))), HermiteBasis(3, 4)
    yield at_most(abs(sampled.stat(halfspaces) - exact.stat(halfspaces)), tau)
    yield at_most(abs(sampled.correlate(basis) - exact.correlate(basis)), tau)


@claim.for_each(tau=[0.3, 0.01], height=[0.5, 1.5])
@claim.mutant("a union bound is not needed", {"FAILURE / (k * (k + 1))": "FAILURE"})
@claim.mutant("Hoeffding's constant serves for correlations", {"16 / 3": "2"})
def the_oracle_draws_just_enough_samples(tau: float, height: float) -> Iterator[Relation]:
    """Query k takes the least n for which its tail bound is below failure/(k·(k + 1)).

    That is 2·exp(−nτ²/2) for a bounded query, and 2·exp(−3nτ²/(16B²)) for labels of size B.
    """
    oracle = SamplingOracle(FiniteLaw([0, 1], [height, height]), tau, 0, FAILURE)
    questions = [
        (lambda: oracle.stat(lambda x, y: np.sign(y)), 2),
        (lambda: oracle.correlate(lambda x: 1) / height, 16 / 3 * height**2),
    ]
    for k, (ask, constant) in enumerate(2 * questions, 1):
        before = oracle.samples
        yield equal(ask(), 1, label="a constant label")
        n, share = oracle.samples - before, FAILURE / (k * (k + 1))
        yield at_most(2 * math.exp(-n * tau**2 / constant), share, label="enough")
        yield less_than(share, 2 * math.exp(-(n - 1) * tau**2 / constant), label="no more")


@claim.for_each(tau=[Fraction(1, 4), Fraction(1, 10)])
@claim.mutant("two thirds of the samples suffice", {"oracle.samples": "oracle.samples * 2 // 3"})
def a_fair_coin_rarely_misleads(tau: Fraction) -> Relation:
    """The exact binomial chance that the first answer misses by more than τ is within its share."""
    oracle = SamplingOracle(NULL, float(tau), 0, FAILURE)
    oracle.stat(lambda x, y: y)
    n = oracle.samples
    misses = 2 * sum(fmpz.bin_uiui(n, heads) for heads in range(math.ceil(n * (1 - tau) / 2)))
    return at_most(Fraction(int(misses), 2**n), Fraction(FAILURE) / 2)


@claim.check
@claim.mutant("the direction's sign does not matter", {"- 4 * x[1]": "+ 4 * x[1]"})
def exact_answers_are_gaussian_integrals() -> Relation:
    """For y = (u·x)³ + (u·x)⁴ in the plane, the oracle's E[y·H_J] is the symbolic integral."""
    x, basis = sympy.symbols("x:2"), HermiteBasis(2, 4)
    z = (3 * x[0] - 4 * x[1]) / 5
    integrals = [
        float(symbolic_expectation((z**3 + z**4) * symbolic_hermite(index, x), x))
        for index in basis.indices.tolist()
    ]
    oracle = ExactOracle(NoiselessLaw(lambda t: t**3 + t**4, [0.6, -0.8]))
    return equal(oracle.correlate(basis), np.array(integrals))


@claim.for_each(height=[0.5, 1, -3])
@claim.mutant("0.999 of the height bounds a query", {"abs(height)": "0.999 * abs(height)"})
def a_query_is_sized_by_its_supremum(height: float) -> Iterator[Relation]:
    """Whether it is approached far out or taken on a narrow interval. A line has no bound."""
    start, end = SPIKE
    spike = Link(lambda z: height * ((start < z) & (z < end)), SPIKE)
    limit, line = Link(lambda z: height * np.tanh(z)), Link(lambda z: height * z)
    yield equal([spike.magnitude, limit.magnitude], abs(height), label="bounded")
    yield equal(1 / line.magnitude, 0, label="unbounded")


@claim.for_each(weight=[0.3, -2])
@claim.mutant("the directions are orthogonal", {"math.asin(0.6)": "0"})
def a_sum_of_halfspaces_has_both_its_norms(weight: float) -> Iterator[Relation]:
    """They decide which queries are legal. The L2 norm follows from Sheppard's formula."""
    law = NoiselessLaw(StepFunction([0], [-3, 1]), [1, 0])
    h = RidgeSum(Ridge(StepFunction([0], [-0.5, 0.5]), [[1.0, 0.0], [0.6, 0.8]]), weight)
    squared_norm = weight**2 * (1 + 2 / math.pi * math.asin(0.6)) / 2
    yield equal(law.squared_norm(h), squared_norm, label="E[h²]")
    yield equal(law.magnitude(LabelTimes(h)), 3 * abs(weight), label="sup |y·h|")


@claim.for_each(h=[(2, -1, 9), (1, -4, 9)])
@claim.mutant("a label of probability 0 counts", {"label_bound, 3": "label_bound, 5"})
def a_finite_query_has_both_its_norms(h: tuple[int, ...]) -> Iterator[Relation]:
    """The supremum is over all listed points, and the bound on the labels over the possible ones."""
    labels, table = np.array([1, -3, 5]), np.array(h)
    law = FiniteLaw(range(3), labels, [0.25, 0.75, 0])
    yield equal(law.squared_norm(table.take), (h[0] ** 2 + 3 * h[1] ** 2) / 4, label="E[h²]")
    yield equal(law.magnitude(LabelTimes(table.take)), max(abs(labels * h)), label="sup |y·h|")
    yield equal(law.label_bound, 3, label="sup |y|")
