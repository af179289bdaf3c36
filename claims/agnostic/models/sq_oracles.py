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
from hypothesis import strategies as st

from harness import Claim, Relation, assume, at_most, equal, rationals
from harness.gaussian.polynomials import symbolic_expectation, symbolic_hermite
from harness.sq import (
    ExactOracle,
    FiniteLaw,
    HermiteBasis,
    LabelTimes,
    NoiselessLaw,
    NullAdversary,
    Oracle,
    PlantedLaw,
    Ridge,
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
    unchecked="The sampling oracle's failure probability is far too small to observe.",
)

NULL = FiniteLaw.planted([0, 0, 0])
tables = st.tuples(*[rationals(-1, 1, 12)] * 3).map(np.array)


@claim.for_all(g=tables, plus=tables, minus=tables, tau=rationals(Fraction(1, 100), Fraction(1, 4)))
@claim.mutant("only a shift past 2τ shows", hidden=2)
@claim.mutant("answers are within τ/2", accuracy=Fraction(1, 2))
@claim.example(
    g=np.array([1] * 3), plus=np.array([1] * 3), minus=np.array([0] * 3), tau=Fraction(1, 4)
)
def adversary_is_legal_and_reveals_least(
    g: np.ndarray,
    plus: np.ndarray,
    minus: np.ndarray,
    tau: Fraction,
    hidden: int = 1,
    accuracy: Fraction = Fraction(1),
) -> Iterator[Relation]:
    """The answer is within τ of the truth, and no legal answer is nearer to the null's mean."""
    adversary = NullAdversary(FiniteLaw.planted(g), NULL, tau)
    answer = adversary.stat(lambda x, y: np.where(y > 0, plus[x], minus[x]))
    innocent, shift = Fraction(1, 6) * sum(plus + minus), Fraction(1, 6) * sum(g * (plus - minus))
    yield at_most(abs(answer - innocent - shift), accuracy * tau, label="legal")
    yield equal(abs(answer - innocent), max(0, abs(shift) - hidden * tau), label="revealed")


def transcript(oracle: Oracle, start: np.ndarray) -> list[tuple[np.ndarray, Fraction]]:
    """An adaptive learner: each answer shapes the next table, whose query is table(x)·[y = 1]."""
    table, history = start, []
    for _ in range(3):
        answer = oracle.stat(lambda x, y, table=table: table[x] * (y > 0))  # type: ignore[misc]
        history.append((table, answer))
        table = (np.roll(table, 1) - answer) / 2
    return history


@claim.for_all(g=tables, start=tables)
@claim.mutant("99% of the largest shift hides it too", share=Fraction(99, 100))
@claim.budget(cases=40)
def learner_sees_the_null(
    g: np.ndarray, start: np.ndarray, share: Fraction = Fraction(1)
) -> Relation:
    """If τ covers every shift along the null's path, an adaptive learner follows that path."""
    tables, answers = zip(*transcript(ExactOracle(NULL), start), strict=True)
    largest_shift = max(abs(table @ g) / 6 for table in tables)
    assume(largest_shift > 0)
    adversary = NullAdversary(FiniteLaw.planted(g), NULL, share * largest_shift)
    return equal([answer for _, answer in transcript(adversary, start)], list(answers))


@claim.for_each(tau=[0.1, 0.05])
@claim.mutant("the error is at most τ²", power=2)
def samples_answer_within_tolerance(
    tau: float, rng: np.random.Generator, power: int = 1
) -> Iterator[Relation]:
    """Sampled answers match integrated ones, for bounded queries and for Hermite polynomials."""
    law = PlantedLaw(np.tanh, random_sign_vectors(1, 3, rng)[0])
    sampled, exact = SamplingOracle(law, tau, rng, failure=1e-12), ExactOracle(law)
    halfspaces, basis = LabelTimes(Ridge(np.sign, np.eye(3))), HermiteBasis(3, 4)
    yield at_most(abs(sampled.stat(halfspaces) - exact.stat(halfspaces)), tau**power)
    yield at_most(abs(sampled.correlate(basis) - exact.correlate(basis)), tau**power)


@claim.check
@claim.mutant("the polynomials are monic, not orthonormal", monic=True)
def exact_answers_are_gaussian_integrals(monic: bool = False) -> Relation:
    """For y = (u·x)³ + (u·x)⁴ in the plane, the oracle's E[y·H_J] is the symbolic integral."""
    x, basis = sympy.symbols("x:2"), HermiteBasis(2, 4)
    z = (3 * x[0] - 4 * x[1]) / 5
    integrals = [
        float(symbolic_expectation((z**3 + z**4) * symbolic_hermite(index, x), x))
        * math.sqrt(math.prod(map(math.factorial, index)) if monic else 1)
        for index in basis.indices.tolist()
    ]
    oracle = ExactOracle(NoiselessLaw(lambda t: t**3 + t**4, [0.6, -0.8]))
    return equal(oracle.correlate(basis), np.array(integrals))
