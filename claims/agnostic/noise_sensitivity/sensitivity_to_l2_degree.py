"""A Boolean function that is stable under noise is close to a polynomial of low degree.

With W_j the Hermite weight at degree j, twice the sensitivity at rate ρ is Σ(1 − (1 − ρ)^j)·W_j.
Every degree above d contributes at least 1 − (1 − ρ)^{d+1} times its weight, and those weights sum
to the squared L2 error.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from harness import Claim, Relation, at_most, equal
from harness.gaussian import (
    BoxFunction,
    Intersection,
    SignProduct,
    StepFunction,
    ball_noise_sensitivity,
    best_approximation,
    hermite_expansion,
    noise_sensitivity,
)
from harness.gaussian.balls import ball
from harness.gaussian.functions.boxes import as_box_function

claim = Claim(
    "sensitivity-to-l2-degree",
    statement=r"Let $f$ take values $\pm 1$, with sensitivity $G$ at correlation $1 - \rho$, for "
    r"$0 < \rho \le 1$. Its least errors in $L^1$ and $L^2$ at degree $d$ satisfy "
    r"$E_1^2 \le E_2^2 \le 2 G / (1 - (1 - \rho)^{d+1})$. This finite form is ours.",
    source="Klivans, O'Donnell, Servedio (2008), from noise sensitivity to Hermite concentration",
    uses=["correlation-lemma"],
    unchecked="Every measurable function in every dimension. The checks take step functions in one "
    "variable, and sign(xy).",
)

claim.states(
    "1 - (1 - rho)^j >= 1 - (1 - rho)^(d + 1)",
    given=["0 < rho < 1", "d >= 0", "j >= d + 1"],
    name="each_high_degree_contributes",
    mutants={"one degree more": "1 - (1 - rho)^j >= 1 - (1 - rho)^(d + 2)"},
)

POINTS = st.integers(-300, 300).map(lambda n: Fraction(n, 100))
EDGES = st.sets(POINTS, min_size=1, max_size=4)
RATES = st.integers(1, 1000).map(lambda n: Fraction(n, 1000))
BALANCED = {"edges": {0}, "d": 0, "rho": 1}  # equality
BOOLEAN: dict[str, StepFunction | Intersection | SignProduct | BoxFunction] = {
    "steps": StepFunction.alternating([-1.5, -0.25, 0, 0.5, 2]),
    "intersection": Intersection([0.5, -0.25]),
    "equal halfspaces": Intersection([1], copies=3),
    "product": SignProduct([0.25, -1]),
    "nearly balanced signs": SignProduct([0.25, -0.125]),
    "two equal signs": SignProduct([0.25], copies=2),
    "equal signs": SignProduct([0.25], copies=3),
    "boxes": BoxFunction([[-1, 0.5], [0.25]], [[1, -1], [-1, -1], [1, 1]]),
}


@claim.for_each(name=list(BOOLEAN), rho=[0.5, 1, 1.5])
@claim.mutant("the rate is the correlation", {"(1 - rho)": "rho"})
def sensitivity_is_a_sum_over_the_hermite_weights(name: str, rho: float) -> Iterator[Relation]:
    """2G = 1 − Σ(1 − ρ)^j·W_j, for each closed form of G. Degrees above 30 add under 1e-9."""
    f = BOOLEAN[name]
    weights = hermite_expansion(f, 30, variables=f.variables).weights()
    G = (1 - (1 - rho) ** np.arange(31) @ weights) / 2
    yield equal(noise_sensitivity(f, rate=rho).value, G, atol=1e-9, label="floats")
    if not isinstance(f, BoxFunction):
        yield equal(ball_noise_sensitivity(f, rate=rho), G, atol=1e-9, label="balls")


@claim.for_each(name=["intersection", "equal halfspaces", "product", "equal signs"])
@claim.mutant(
    "the table has the opposite sign", {"table.hermite_coefficients": "-table.hermite_coefficients"}
)
def closed_forms_agree_with_the_table_of_values(name: str) -> Iterator[Relation]:
    """A function of thresholds is constant on boxes. Its values there give its weights and its G."""
    f = BOOLEAN[name]
    assert isinstance(f, Intersection | SignProduct)
    table = as_box_function(f)
    yield equal(table.hermite_coefficients(3), f.hermite_coefficients(3), label="coefficients")
    yield equal(*(noise_sensitivity(g, rate=0.3).value for g in (table, f)), label="G")


@claim.for_all(edges=EDGES, d=st.integers(0, 40), rho=RATES)
@claim.example(edges={1}, d=0, rho=1)
@claim.mutant("1.99 for 2", {"2 * G": "1.99 * G"}, over={"d": st.just(0)}, at=BALANCED)
@claim.mutant(
    "no denominator",
    {"/ ball(1 - (1 - rho) ** (d + 1))": ""},
    at={"edges": {0}, "d": 1, "rho": Fraction(1, 100)},
)
def sensitivity_bounds_the_hermite_tail(edges: set[Fraction], d: int, rho: Fraction) -> Relation:
    """For ±1 steps: the weight above degree d, by Parseval, against a bivariate integral."""
    f = StepFunction.alternating(edges)
    tail, G = (
        1 - sum(c * c for c in f.ball_hermite_coefficients(d)),
        ball_noise_sensitivity(f, rate=rho),
    )
    return at_most(tail, 2 * G / ball(1 - (1 - rho) ** (d + 1)), atol=1e-30)


@claim.for_all(edges=EDGES, d=st.integers(1, 8))
@claim.budget(cases=30)
@claim.mutant("the square is forgotten", {"** 2": ""}, at={"edges": {0}, "d": 1})
def l1_error_is_at_most_l2_error(edges: set[Fraction], d: int) -> Relation:
    """The certified L1 optimum, squared, is at most the Hermite tail."""
    f = StepFunction.alternating(edges)
    tail = 1 - sum(c * c for c in f.ball_hermite_coefficients(d))
    return at_most(best_approximation(f, d).enclosure ** 2, tail, atol=1e-12)


@claim.check
@claim.mutant("degree 2 has no weight either", {"f, 1,": "f, 2,"})
def tight_for_a_product_of_two_signs() -> Relation:
    """sign(xy) has no weight below degree 2, and at rate 1 it changes half the time."""
    f = SignProduct([0, 0])
    tail = 1 - hermite_expansion(f, 1, variables=2).weights().sum()
    return equal(tail, 2 * noise_sensitivity(f, rate=1).value)
