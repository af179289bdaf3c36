"""Some polynomial threshold function of degree k needs L1 degree of order k²/ε².

The function F with k sign changes that is built on the comb is the sign of a polynomial of degree
k. Its error at degree d is about k/√d, so we choose the comb's d to make that just over ε. The hard
function thus depends on ε.
"""

import math
from fractions import Fraction

import sympy

from harness import Claim, Relation, equal, integers, less_than, rationals
from harness.gaussian import best_approximation
from harness.gaussian.balls import ball
from harness.gaussian.laws.comb import Comb

claim = Claim(
    "ptf-degree-lower",
    statement=r"""For even $k \ge 2$ and $\varepsilon \le 0.02$ there is a polynomial threshold
    function of degree $k$ in one variable whose $L^1$ error exceeds $\varepsilon$ at every degree
    below $\lfloor (0.033 k/\varepsilon)^2 \rfloor$. The constants are ours.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Theorem 3.1",
    uses=["piecewise-constant-degree"],
    unchecked="The best error itself, which is computed only up to degree 42.",
)

# With m = d + 1 = ⌊(0.033k/ε)²⌋, the error is at least 0.034k/√m − e^{−m}, provided that kα ≤ 2.
claim.states(
    "k/sqrt(12 m) <= 2",
    given=["k >= 2", "0 < eps <= 0.06", "m > (0.033 k/eps)^2 - 1"],
    name="pieces_stay_near_the_origin",
    mutants={
        "ε up to 0.064": "k/sqrt(12 m) <= 2 for k >= 2, 0 < eps <= 0.064, m > (0.033 k/eps)^2 - 1"
    },
)
claim.states(
    "0.034 k/sqrt(m) >= 1.03 eps",
    given=["k >= 2", "eps > 0", "0 < m <= (0.033 k/eps)^2"],
    name="main_term_exceeds_epsilon",
    mutants={"1.031 for 1.03": "0.034 k/sqrt(m) >= 1.031 eps"},
)
claim.states(
    "m > log(1/(0.03 eps))",
    given=["k >= 2", "0 < eps <= 0.02", "m > (0.033 k/eps)^2 - 1"],
    name="misses_cost_less_than_the_excess",
    mutants={
        "ε up to 0.023": "m > log(1/(0.03 eps)) for k >= 2, 0 < eps <= 0.023, m > (0.033 k/eps)^2 - 1"
    },
)

CONSTANT = Fraction("0.033")


@claim.for_each(k=[2, 4, 8], d=[0, 2, 10])
@claim.mutant("degree k − 2 suffices", {"range(1, k + 1)": "range(1, k - 1)"})
def hard_function_is_a_threshold_function(k: int, d: int) -> Relation:
    """For k = 2, 4 and 8, F = sign(−∏(x − jα/2)) over j = 1..k, in each of its k+1 pieces."""
    comb, x = Comb(d), sympy.Symbol("x")
    half = 1 / (2 * sympy.sqrt(comb.summands))
    threshold = -sympy.prod(x - j * half for j in range(1, k + 1))
    middles = [(j + sympy.S.Half) * half for j in range(k + 1)]
    signs = [sympy.sign(threshold.subs(x, middle)) for middle in middles]
    return equal(signs, [int(comb.hard_function(k)(float(middle))) for middle in middles])


@claim.for_all(pairs=integers(1, 4), epsilon=rationals(Fraction(1, 100), Fraction(1, 50), 10_000))
@claim.mutant(
    "0.058 for 0.033", {"CONSTANT": "0.058"}, at={"pairs": 1, "epsilon": Fraction(1, 100)}
)
@claim.budget(cases=40)
def witness_bound_exceeds_epsilon(pairs: int, epsilon: Fraction) -> Relation:
    """For k ≤ 8, at the last degree that is claimed to be too low, 2γ(A) − 2β is above ε."""
    k = 2 * pairs
    comb = Comb(math.floor((CONSTANT * k / epsilon) ** 2) - 1)
    return less_than(ball(epsilon), 2 * comb.hard_mass(k) - 2 * comb.miss_probability())


@claim.for_each(k=[2, 4], epsilon=[Fraction(1, 50)])
@claim.mutant("the error even exceeds 1.8ε", {"ball(epsilon)": "1.8 * ball(epsilon)"})
def best_error_exceeds_epsilon(k: int, epsilon: Fraction) -> Relation:
    """For k = 2 and 4, the certified optimum at that degree, found without the comb, is above ε."""
    d = math.floor((CONSTANT * k / epsilon) ** 2) - 1
    return less_than(ball(epsilon), best_approximation(Comb(d).hard_function(k), d).enclosure)
