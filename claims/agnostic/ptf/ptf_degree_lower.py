"""Some polynomial threshold function of degree k needs L1 degree of order k²/ε².

The function F with k sign changes that is built on the comb is the sign of a polynomial of degree
k. Its error at degree d is about k/√d, so we choose the comb's d to make that 2ε. The hard function
thus depends on ε.
"""

from fractions import Fraction

import sympy

from harness import Claim, Relation, equal, integers, less_than, rationals
from harness.gaussian import best_approximation
from harness.gaussian.balls import ball
from harness.gaussian.laws.comb import Comb

claim = Claim(
    "ptf-degree-lower",
    statement=r"""For even $k \ge 2$ and $\varepsilon \le 0.01$ there is a polynomial threshold
    function of degree $k$ in one variable whose $L^1$ error exceeds $\varepsilon$ at every degree
    below $\lfloor (0.017 k/\varepsilon)^2 \rfloor$. The constants are ours.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Theorem 3.1",
    uses=["piecewise-constant-degree"],
    unchecked="All k and ε. The best error itself is computed only up to degree 45.",
)

CONSTANT = Fraction(17, 1000)


def hard_comb(k: int, epsilon: Fraction, constant: Fraction) -> Comb:
    """The comb for the last degree that is claimed to be too low."""
    return Comb(int((constant * k / epsilon) ** 2) - 1)


@claim.for_each(k=[2, 4, 8], d=[0, 2, 10])
@claim.mutant("degree k − 2 suffices", spare=2)
def hard_function_is_a_threshold_function(k: int, d: int, spare: int = 0) -> Relation:
    """F = sign(−∏(x − jα/2)) over j = 1..k, in each of its k+1 pieces."""
    comb, x = Comb(d), sympy.Symbol("x")
    half = 1 / (2 * sympy.sqrt(comb.summands))
    threshold = -sympy.prod(x - j * half for j in range(1, k + 1 - spare))
    middles = [(j + sympy.S.Half) * half for j in range(k + 1)]
    signs = [sympy.sign(threshold.subs(x, middle)) for middle in middles]
    return equal(signs, [int(comb.hard_function(k)(float(middle))) for middle in middles])


@claim.for_all(pairs=integers(1, 4), epsilon=rationals(Fraction(1, 200), Fraction(1, 100), 10_000))
@claim.mutant(
    "0.06 for 0.017", constant=Fraction(6, 100), at={"pairs": 1, "epsilon": Fraction(1, 100)}
)
@claim.budget(cases=40)
def witness_bound_exceeds_epsilon(
    pairs: int, epsilon: Fraction, constant: Fraction = CONSTANT
) -> Relation:
    """At the claimed degree, the lower bound 2γ(A) − 2β is still above ε."""
    comb = hard_comb(2 * pairs, epsilon, constant)
    return less_than(ball(epsilon), 2 * comb.hard_mass(2 * pairs) - 2 * comb.miss_probability())


@claim.for_each(k=[2, 4], epsilon=[Fraction(1, 100)])
@claim.mutant("the error even exceeds 4ε", margin=4)
def best_error_exceeds_epsilon(k: int, epsilon: Fraction, margin: int = 1) -> Relation:
    """The certified best error at that degree, found without the comb, is above ε."""
    comb = hard_comb(k, epsilon, CONSTANT)
    best = best_approximation(comb.hard_function(k), comb.degree)
    return less_than(margin * ball(epsilon), best.enclosure)
