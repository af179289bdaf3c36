"""Degrees that suffice for halfspaces, polynomial thresholds and intersections.

Bound the Hermite tail by the sensitivity at the rate ρ = 1/(d + 1). The denominator is then at
least 1 − 1/e and the angle at most (π/2)·√ρ. Insert the sensitivity kδ/π of a polynomial threshold,
or √(2/π)·Γδ for the surface area Γ. Halfspaces do better in L1, which we only compute.
"""

from fractions import Fraction

from flint import arb, arb_poly
from hypothesis import strategies as st

from harness import Claim, Relation, at_most
from harness.gaussian import Intersection, StepFunction, best_approximation
from harness.gaussian.balls import ball, ball_density
from harness.gaussian.functions.steps import ball_cell_moments

claim = Claim(
    "degree-upper-bounds",
    statement=r"For the error $\epsilon$ in $L^2$, and so in $L^1$, the degree $d$ suffices if "
    r"$d + 1 \ge 2.51 k^2 / \epsilon^4$ for the sign of a polynomial of degree $k$, and if "
    r"$d + 1 \ge 15.8 \Gamma^2 / \epsilon^4$ for a set of surface area $\Gamma$; for $k$ "
    r"halfspaces, $\Gamma \le \sqrt{2 \ln k} + 2$. For one halfspace in $L^1$, "
    r"$d + 1 \ge 1 / \epsilon^2$ suffices wherever we computed it. The constants are ours.",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Table 1",
    uses=["sensitivity-to-l2-degree", "kane-ptf-sensitivity", "kos-intersection-sensitivity"],
    unchecked="Every function and degree. The constant for one halfspace is computed up to degree "
    "30, not proved.",
)

# In these steps n = d + 1 = 1/ρ.
claim.states(
    "1 - (1 - 1/n)^n >= 1 - 1/e",
    given=["n > 1"],
    name="denominator_is_bounded_below",
    mutants={"0.633 for 1 − 1/e": "1 - (1 - 1/n)^n >= 0.633"},
)
claim.states(
    "acos(1 - rho) <= (pi/2) sqrt(rho)",
    given=["0 <= rho <= 1"],
    name="angle_is_bounded_above",
    mutants={"1.57 for π/2": "acos(1 - rho) <= 1.57 sqrt(rho)"},
)
claim.states(
    "n eps^4 <= 2.51 k^2",
    given=["n, k >= 1", "eps > 0", "(1 - 1/e) eps^2 <= k/sqrt(n)"],
    name="constant_for_thresholds",
    mutants={"2.5 for 2.51": "n eps^4 <= 2.5 k^2"},
)
claim.states(
    "n eps^4 <= 15.8 Gamma^2",
    given=["n >= 1", "Gamma, eps > 0", "(1 - 1/e) eps^2 <= sqrt(2 pi) Gamma/sqrt(n)"],
    name="constant_for_surfaces",
    mutants={"15.7 for 15.8": "n eps^4 <= 15.7 Gamma^2"},
)

POINTS = st.integers(-300, 300).map(lambda n: Fraction(n, 100))
PTF, SURFACE = Fraction("2.51"), Fraction("15.8")


@claim.for_all(roots=st.sets(POINTS, min_size=1, max_size=4), d=st.integers(0, 100))
@claim.example(roots={0}, d=0)
@claim.mutant("ε² for ε⁴", {"tail**2": "tail"}, over={"roots": st.just({0})})
@claim.mutant("0.99 for 2.51", {"PTF": "0.99"}, over={"roots": st.just({0})})
def enough_for_polynomial_thresholds(roots: set[Fraction], d: int) -> Relation:
    """For the sign of ∏(x − root), with the squared L2 error from its Hermite coefficients."""
    tail = 1 - sum(c * c for c in StepFunction.alternating(roots).ball_hermite_coefficients(d))
    return at_most((d + 1) * tail**2, PTF * len(roots) ** 2)


@claim.for_each(k=[2, 10, 1000], d=[0, 1, 10, 200])
@claim.mutant("ε² for ε⁴", {"tail**2": "tail"})
@claim.mutant("3.5 for 15.8", {"SURFACE": "3.5"})
def enough_for_intersections(k: int, d: int) -> Relation:
    """For k balanced halfspaces, whose Hermite weights are those of one, convolved k times."""
    (theta,) = Intersection.balanced(k).thresholds
    one = arb_poly([below * below for below, _ in ball_cell_moments([theta], d)])
    weights = arb_poly([1])
    for bit in f"{k:b}":
        weights = (weights * weights * (one if bit == "1" else 1)).truncate(d + 1)
    inside = 1 - arb(1) / k
    tail = 4 * (inside**k - sum(weights.coeffs()))
    area = k * ball_density(theta) * inside ** (k - 1)
    return at_most((d + 1) * tail**2, ball(SURFACE) * area**2)


@claim.for_all(threshold=POINTS, d=st.integers(1, 30))
@claim.budget(cases=40)
@claim.example(threshold=0, d=2)
@claim.mutant(
    "0.8 for 1",
    {"error**2, 1": "error**2, 0.8"},
    over={"threshold": st.just(0)},
    at={"threshold": 0, "d": 2},
)
def enough_for_one_halfspace(threshold: Fraction, d: int) -> Relation:
    """The certified L1 optimum of sign(x − t) has a square of at most 1/(d + 1)."""
    error = best_approximation(StepFunction.alternating([threshold]), d).enclosure
    return at_most((d + 1) * error**2, 1)
