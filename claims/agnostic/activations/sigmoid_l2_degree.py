"""The sigmoid needs degree about ln²(1/ε)/π² for L2 error ε.

The best polynomial is the truncated Hermite expansion. Its error is the norm of the omitted
coefficients, so it is at least the first of them.
"""

from collections.abc import Iterator
from fractions import Fraction

from flint import arb

from harness import Claim, Relation, at_least, at_most, equal, integers
from harness.gaussian import best_approximation
from harness.gaussian.balls import ball
from harness.gaussian.expansion.activations import sigmoid_l2_errors

claim = Claim(
    "sigmoid-l2-degree",
    statement=r"""Let $E_2$ be the least $L^2$ error of the sigmoid at degree $d$, and $n$ the least
    odd number above $d$. Then $E_2 \ge 2 n^{-1/4} e^{-\pi\sqrt{n+1}}$. For $1 \le d \le 100$,
    $0.6 \le e^{\pi\sqrt{d}} E_2 \le 8.5$. The constants are ours.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Corollary 5.4",
    uses=["sigmoid-hermite-decay"],
    unchecked="Degrees above 100.",
)


@claim.check
@claim.mutant("decay like e^{−d}", power=1)
@claim.mutant("decay like e^{−2√d}", rate=2)
def error_decays_like_exp_of_a_root(
    power: Fraction | int = Fraction(1, 2), rate: int | None = None
) -> Iterator[Relation]:
    """e^{π√d}·E_2 stays between 0.6 and 8.5 at every degree from 1 to 100."""
    errors = sigmoid_l2_errors(100)
    scaled = [errors[d] * ((rate or arb.pi()) * arb(d) ** ball(power)).exp() for d in range(1, 101)]
    yield at_least(scaled, Fraction(6, 10), label="lower bound")
    yield at_most(scaled, Fraction(85, 10), label="upper bound")


@claim.for_all(d=integers(0, 40))
@claim.example(d=40)
@claim.mutant("2.7 for π", rate=Fraction(27, 10))
@claim.budget(cases=20)
def error_exceeds_the_bound_on_the_next_coefficient(
    d: int, rate: Fraction | None = None
) -> Relation:
    """E_2 ≥ 2n^{−1/4}·e^{−π√(n+1)}."""
    n = arb((d + 1) | 1)
    growth = (ball(rate or arb.pi()) * (n + 1).sqrt()).exp()
    return at_least(sigmoid_l2_errors(d)[d] * n.root(4) * growth, 2)


@claim.for_each(d=[0, 1, 4, 15])
@claim.mutant("the tail starts one degree later", shift=1)
def parseval_gives_the_best_error(d: int, shift: int = 0) -> Relation:
    """Subtracting the squared coefficients from E s² = ½ − c_1 agrees with the general solver."""
    best = best_approximation("sigmoid(x)", d, norm=2)
    return equal(best.enclosure, sigmoid_l2_errors(d + shift)[-1], atol=1e-14)
