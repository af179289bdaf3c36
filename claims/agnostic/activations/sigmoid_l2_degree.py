"""The sigmoid needs degree about ln²(1/ε)/π² for L2 error ε.

The best polynomial is the truncated Hermite expansion. Its error is the norm of the omitted
coefficients, so it is at least the first of them.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

from flint import arb

from harness import Claim, Relation, at_least, at_most, equal
from harness.gaussian import best_approximation
from harness.gaussian.expansion.activations import sigmoid_l2_errors

claim = Claim(
    "sigmoid-l2-degree",
    statement=r"""Let $E_2$ be the least $L^2$ error of the sigmoid at degree $d$, and $n$ the least
    odd number above $d$. Then $E_2 \ge 2 n^{-1/4} e^{-\pi\sqrt{n+1}}$. For $1 \le d \le 100$,
    $0.6 \le e^{\pi\sqrt{d}} E_2 \le 8.5$. The constants are ours.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Corollary 5.4",
    uses=["sigmoid-hermite-decay"],
    unchecked="The bounds 0.6 and 8.5 at degrees above 100.",
)

# The left side bounds ln(1/E_2), so the error ε needs n ≥ ln²(1/ε)/3.75².
claim.states(
    "log(n)/4 + pi sqrt(n + 1) - log(2) <= 3.75 sqrt(n)",
    given=["n >= 1"],
    name="degree_is_a_squared_logarithm",
    mutants={"3.74 for 3.75": "log(n)/4 + pi sqrt(n + 1) - log(2) <= 3.74 sqrt(n)"},
)

LOW, HIGH = Fraction("0.6"), Fraction("8.5")
LEAST_CONSTANT = Fraction("17.7")  # as computed; the proof gives 2


@claim.check
@claim.mutant("0.61 for 0.6", {"LOW": "0.61"})
@claim.mutant("8.4 for 8.5", {"HIGH": "8.4"})
def error_decays_like_exp_of_a_root() -> Iterator[Relation]:
    """e^{π√d}·E_2 stays between 0.6 and 8.5 at every degree from 1 to 100."""
    errors = sigmoid_l2_errors(100)
    scaled = [errors[d] * (arb.pi() * arb(d).sqrt()).exp() for d in range(1, 101)]
    yield at_least(reduce(arb.min, scaled), LOW, label="lower bound")
    yield at_most(reduce(arb.max, scaled), HIGH, label="upper bound")


@claim.check
@claim.mutant("17.8 for 17.7", {"LEAST_CONSTANT": "17.8"})
def error_exceeds_the_bound_on_the_next_coefficient() -> Iterator[Relation]:
    """At every degree up to 100, E_2 ≥ 2n^{−1/4}·e^{−π√(n+1)}, even with 17.7 for 2."""
    for d, error in enumerate(sigmoid_l2_errors(100)):
        n = arb((d + 1) | 1)
        yield at_least(error * n.root(4) * (arb.pi() * (n + 1).sqrt()).exp(), LEAST_CONSTANT)


@claim.for_each(d=[0, 1, 4, 15])
@claim.mutant("the tail starts one degree later", {"(d)[-1]": "(d + 1)[-1]"})
def parseval_gives_the_best_error(d: int) -> Iterator[Relation]:
    """At d = 0, 1, 4 and 15, E s² = ½ − c_1 less the squared coefficients is the squared error."""
    error, (lower, upper) = (
        sigmoid_l2_errors(d)[-1],
        best_approximation("sigmoid(x)", d, norm=2).bounds,
    )
    yield at_most([lower, error], [error, upper], label="within the solver's bounds")
    yield equal(lower, upper, atol=1e-14, label="which are close")
