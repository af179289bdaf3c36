"""The sign function needs degree of order 1/ε² for L1 error ε, and 1/ε⁴ for L2 error ε.

The L1 errors are certified optima. The L2 errors are tails of the Hermite weights of sign,
c_{2m+1}² = 2·C(2m,m)/(4^m·π·(2m+1)).
"""

import math
from collections.abc import Iterator
from fractions import Fraction

from flint import arb

from harness import Claim, Relation, at_least, at_most, equal, integers
from harness.gaussian import best_approximation
from harness.gaussian.balls import ball
from harness.gaussian.expansion.activations import sign_l2_error, sign_weights
from harness.gaussian.functions.steps import StepFunction

claim = Claim(
    "sign-l1-degree",
    statement=r"""At each degree $d \ge 1$ that we computed, the least errors $E_1$ and $E_2$ of
    sign, in $L^1$ and $L^2$, satisfy $0.73 \le (d+1)^{1/2} E_1 \le 0.91$ and
    $0.71 \le (d+1)^{1/4} E_2 \le 0.8$. There, $L^1$ error $\varepsilon$ needs
    $d + 1 \ge 0.53/\varepsilon^2$. The constants are ours, and we have not proved them.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Corollary B.1",
    uses=["ganzburg-limit"],
    unchecked="All d: the constants are computed, up to degree 200 in L1 and 2,000 in L2.",
)


@claim.for_each(d=[1, 2, 3, 4, 5, 10, 21, 50])
@claim.mutant("the L2 rate holds in L1", power=Fraction(1, 4))
@claim.mutant("0.74 for 0.73", low=Fraction(74, 100))
def l1_error_falls_like_an_inverse_root(
    d: int, power: Fraction = Fraction(1, 2), low: Fraction = Fraction(73, 100)
) -> Iterator[Relation]:
    """Both L1 bounds hold for the certified optimum."""
    scaled = best_approximation("sign(x)", d).enclosure * arb(d + 1) ** ball(power)
    yield at_least(scaled, low, label="lower bound")
    yield at_most(scaled, Fraction(91, 100), label="upper bound")


@claim.for_all(d=integers(1, 200))
@claim.mutant("the limit √π/2 is a lower bound", low=math.sqrt(math.pi) / 2, at={"d": 1})
@claim.budget(cases=40)
def l1_bounds_hold_at_random_degrees(d: int, low: float = 0.73) -> Iterator[Relation]:
    """The same bounds hold in floating point at higher degrees."""
    scaled = best_approximation("sign(x)", d, certify=False).error * math.sqrt(d + 1)
    yield at_least(scaled, low, label="lower bound")
    yield at_most(scaled, 0.91, label="upper bound")


@claim.for_all(d=integers(1, 2000))
@claim.example(d=2000)
@claim.mutant("0.72 for 0.71", low=Fraction(72, 100))
def l2_error_falls_like_an_inverse_fourth_root(
    d: int, low: Fraction = Fraction(71, 100)
) -> Iterator[Relation]:
    """Both L2 bounds hold for the tail of the Hermite weights."""
    scaled = sign_l2_error(d) * arb(d + 1).root(4)
    yield at_least(scaled, low, label="lower bound")
    yield at_most(scaled, Fraction(8, 10), label="upper bound")


@claim.check
@claim.mutant("the same weights for values 0 and 1", left=0)
def weights_have_their_closed_form(left: int = -1) -> Relation:
    """The closed form agrees with integrating each h_n over the two half-lines, for n ≤ 60."""
    coefficients = StepFunction([0], [left, 1]).ball_hermite_coefficients(60)
    return equal([c * c for c in coefficients], sign_weights(60), atol=1e-25)
