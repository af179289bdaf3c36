"""A Boolean function that is stable under noise is close to a polynomial of low degree.

With W_j the Hermite weight at degree j, twice the sensitivity at rate ρ is Σ(1 − (1 − ρ)^j)·W_j.
Every degree above d contributes at least 1 − (1 − ρ)^{d+1} times its weight, and those weights sum
to the squared L2 error.
"""

from fractions import Fraction

from hypothesis import strategies as st

from harness import Claim, Relation, at_most, equal, rationals
from harness.gaussian import (
    SignProduct,
    StepFunction,
    ball_noise_sensitivity,
    best_approximation,
    hermite_expansion,
    noise_sensitivity,
)
from harness.gaussian.balls import ball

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

EDGES = st.sets(rationals(-3, 3), min_size=1, max_size=4)
RATES = st.fractions(Fraction(1, 1000), 1, max_denominator=1000)


@claim.for_all(edges=EDGES, d=st.integers(0, 40), rho=RATES)
@claim.example(edges={1}, d=0, rho=1)
@claim.mutant("no factor 2", factor=1, at={"edges": {0}, "d": 0, "rho": 1})
@claim.mutant("no denominator", divided=False, at={"edges": {0}, "d": 1, "rho": Fraction(1, 100)})
def sensitivity_bounds_the_hermite_tail(
    edges: set[Fraction], d: int, rho: Fraction, factor: int = 2, divided: bool = True
) -> Relation:
    """For ±1 steps: the weight above degree d, by Parseval, against a bivariate integral."""
    f = StepFunction.alternating(edges)
    tail = 1 - sum(c * c for c in f.ball_hermite_coefficients(d))
    denominator = ball(1 - (1 - rho) ** (d + 1)) if divided else 1
    return at_most(tail, factor * ball_noise_sensitivity(f, rate=rho) / denominator, atol=1e-30)


@claim.for_all(edges=EDGES, d=st.integers(1, 8))
@claim.budget(cases=30)
@claim.mutant("the square is forgotten", power=1, at={"edges": {0}, "d": 1})
def l1_error_is_at_most_l2_error(edges: set[Fraction], d: int, power: int = 2) -> Relation:
    """The certified L1 optimum, squared, is at most the Hermite tail."""
    f = StepFunction.alternating(edges)
    tail = 1 - sum(c * c for c in f.ball_hermite_coefficients(d))
    return at_most(best_approximation(f, d).enclosure ** power, tail, atol=1e-12)


@claim.check
@claim.mutant("no factor 2", factor=1)
def tight_for_a_product_of_two_signs(factor: int = 2) -> Relation:
    """sign(xy) has no weight below degree 2, and at rate 1 it changes half the time."""
    f = SignProduct([0, 0])
    tail = 1 - hermite_expansion(f, 1, variables=2).weights().sum()
    return equal(tail, factor * noise_sensitivity(f, rate=1).value)
