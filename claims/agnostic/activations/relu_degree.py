"""ReLU needs degree of order ε^{−2q/(q+1)} in L^q: 1/ε in L1, and ε^{−4/3} in L2.

Polynomials of degree d resolve lengths of about 1/√d. The kink thus leaves an error of that height
on an interval of that length, whose L^q norm is d^{−(q+1)/2q}.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import arb

from harness import Claim, Relation, at_least, at_most, equal, integers, reals
from harness.gaussian import best_approximation
from harness.gaussian.approximation.discretized.lq_distance import lq_distance
from harness.gaussian.balls import ball
from harness.gaussian.expansion.activations import relu_l2_error

claim = Claim(
    "relu-degree",
    statement=r"""Let $E_q$ be the least $L^q$ error of $\max(x, 0)$ at degree $d \ge 2$. For
    $1 \le q \le 2$, wherever we computed it, $0.2 \le (d+1)^{(q+1)/(2q)} E_q \le 0.32$. For $q = 1$
    the lower constant is $0.23$. The constants are ours, and we have not proved them.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Corollary 5.2",
    uses=["ganzburg-limit"],
    unchecked="""All d: the constants are computed, up to degree 50 in L1 and 2,000 in L2. Between
    those norms the error is that of a grid, up to degree 40.""",
)


@claim.for_each(d=[2, 3, 4, 5, 10, 21, 50])
@claim.mutant("the L2 rate holds in L1", power=Fraction(3, 4))
@claim.mutant("0.24 for 0.23", low=Fraction(24, 100))
def l1_error_falls_like_one_over_d(
    d: int, power: Fraction | int = 1, low: Fraction = Fraction(23, 100)
) -> Iterator[Relation]:
    """Both bounds hold at q = 1 for the certified optimum."""
    scaled = best_approximation("relu(x)", d).enclosure * arb(d + 1) ** ball(power)
    yield at_least(scaled, low, label="lower bound")
    yield at_most(scaled, Fraction(32, 100), label="upper bound")


@claim.for_all(d=integers(2, 2000))
@claim.example(d=3)
@claim.example(d=2000)
@claim.mutant("the L1 rate holds in L2", power=1)
@claim.mutant("degree 1 too", over={"d": integers(1, 2000)}, at={"d": 1})
def l2_error_falls_like_the_three_quarters_power(
    d: int, power: Fraction | int = Fraction(3, 4)
) -> Iterator[Relation]:
    """Both bounds hold at q = 2 for the tail of the Hermite weights."""
    scaled = relu_l2_error(d) * arb(d + 1) ** ball(power)
    yield at_least(scaled, Fraction(2, 10), label="lower bound")
    yield at_most(scaled, Fraction(32, 100), label="upper bound")


@claim.for_all(d=integers(2, 40), q=reals(1.05, 2))
@claim.mutant("the exponent 1/q", inverse=True, at={"d": 40, "q": 2.0})
@claim.budget(cases=40)
def other_norms_interpolate(d: int, q: float, inverse: bool = False) -> Iterator[Relation]:
    """Both bounds hold for q between 1 and 2."""
    lower, upper = lq_distance(lambda x: np.maximum(x, 0), d, q)
    scale = (d + 1) ** (1 / q if inverse else (q + 1) / (2 * q))
    yield at_least(scale * lower, 0.2, label="lower bound")
    yield at_most(scale * upper, 0.32, label="upper bound")


@claim.for_each(d=[0, 1, 2, 5, 20])
@claim.mutant("the tail starts at degree d", extra=1)
def weights_have_their_closed_form(d: int, extra: int = 0) -> Relation:
    """The closed form of the L2 error agrees with the general solver."""
    best = best_approximation("relu(x)", d + extra, norm=2)
    return equal(best.enclosure, relu_l2_error(d), atol=1e-14)
