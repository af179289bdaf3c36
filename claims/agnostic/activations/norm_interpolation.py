"""The L2 norm lies between the L1 and L4 norms.

Two uses of Cauchy-Schwarz give (E r²)² ≤ E|r|·E|r|³ and (E|r|³)² ≤ E r²·E r⁴. Multiples of an
indicator make both equalities, so no other exponents and no better constant will do.
"""

from collections.abc import Iterator
from fractions import Fraction

import sympy
from hypothesis import strategies as st

from harness import Claim, Relation, at_most, equal, reals

claim = Claim(
    "norm-interpolation",
    statement=r"""Every random variable $r$ with a fourth moment has
    $\|r\|_2 \le \|r\|_1^{1/3} \|r\|_4^{2/3}$, with equality for indicators.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Claim 5.6",
    unchecked="Laws with infinitely many values, which follow by taking limits.",
)

# Here m_j = E|r|^j.
claim.states(
    "m_2^3 <= m_1^2 m_4",
    given=["m_1, m_2, m_3, m_4 > 0", "m_2^2 <= m_1 m_3", "m_3^2 <= m_2 m_4"],
    name="the_two_steps_combine",
    mutants={"one percent tighter": "m_2^3 <= 0.99 m_1^2 m_4"},
)

Law = list[tuple[Fraction, int]]  # values with their weights
values = st.builds(Fraction, st.integers(-500, 500), st.integers(1, 100))
laws = st.lists(st.tuples(values, st.integers(1, 100)), min_size=1, max_size=8)
INDICATOR = [(Fraction(1), 1), (Fraction(0), 15)]
THETA = Fraction(1, 3)  # the exponent on the L1 norm


def moment(law: Law, power: int) -> Fraction:
    return Fraction(sum(w * abs(r) ** power for r, w in law), sum(w for _, w in law))


@claim.for_all(law=laws)
@claim.example(law=INDICATOR)
@claim.mutant("exponents swapped", {"THETA": "(1 - THETA)"})
@claim.mutant("0.34 for 1/3", {"THETA": "Fraction(34, 100)"})
def l2_norm_is_below_the_geometric_mean(law: Law) -> Relation:
    """‖r‖₂ ≤ ‖r‖₁^θ·‖r‖₄^(1−θ) at θ = a/b, raised to the power 4b to stay rational."""
    a, b = THETA.as_integer_ratio()
    return at_most(moment(law, 2) ** (2 * b), moment(law, 1) ** (4 * a) * moment(law, 4) ** (b - a))


@claim.check(u=reals(0, 10), v=reals(0, 10), w=reals(0, 1))
@claim.mutant("the fourth moment in place of the third", {"m[3]": "m[4]"})
def both_steps_lose_a_square(
    u: sympy.Symbol, v: sympy.Symbol, w: sympy.Symbol
) -> Iterator[Relation]:
    """If |r| takes the values u and v, each Cauchy-Schwarz step loses a multiple of (u − v)²."""
    m = [w * u**power + (1 - w) * v**power for power in range(5)]
    spread = w * (1 - w) * (u - v) ** 2
    yield equal(m[1] * m[3] - m[2] ** 2, u * v * spread, label="first step")
    yield equal(m[2] * m[4] - m[3] ** 2, (u * v) ** 2 * spread, label="second step")
