"""A function with k sign changes that polynomials of degree d cannot follow.

Let F be +1 on a set A, the first k/2 second halves of the comb's periods, and −1 elsewhere. The
comb has density D ≤ 2φ and d Gaussian moments, so g = 1 − D/φ is a witness. It has correlation
2γ(A) − 2D(A) with F, and D(A) ≤ β. So no polynomial does much better than the constant −1.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

from flint import arb
from scipy.stats import norm

from harness import Claim, Relation, at_least, at_most, integers, reals
from harness.gaussian import best_approximation
from harness.gaussian.balls import ball
from harness.gaussian.functions.steps import StepFunction
from harness.gaussian.laws.comb import Comb

claim = Claim(
    "piecewise-constant-degree",
    statement=r"""Let $k$ be even and $\alpha = 1/\sqrt{12(d+1)}$. Let $F$ be $+1$ on the union $A$
    of the intervals $((i + 1/2)\alpha, (i+1)\alpha)$ for $0 \le i < k/2$, and $-1$ elsewhere. Its
    least $L^1$ error at degree $d$ lies between $2\gamma(A) - 2\beta$ and $2\gamma(A)$, where
    $\beta$ is the comb's mass on second halves. If $k\alpha \le 2$, it is at least
    $0.034 k/\sqrt{d+1} - e^{-(d+1)}$. The constants are ours.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Proposition 3.2",
    uses=["moment-matching-comb", "moment-matching"],
    unchecked="All k and d.",
)


@claim.for_all(d=integers(0, 12), pairs=integers(1, 30))
@claim.mutant("the comb misses A entirely", misses=0)
def comb_is_a_witness(d: int, pairs: int, misses: int = 1) -> Relation:
    """The correlation of F with 1 − D/φ, integrated numerically, is at least 2γ(A) − 2β."""
    comb, k = Comb(d), 2 * pairs
    x, dx = comb.quadrature()
    correlation = comb.hard_function(k)(x) * (norm.pdf(x) - comb.density(x)) @ dx
    bound = 2 * float(comb.hard_mass(k) - misses * comb.miss_probability())
    return at_least(correlation, bound, atol=1e-14)


@claim.for_all(d=integers(0, 12), pairs=integers(1, 8))
@claim.mutant("the same bound for values 0 and 1", low=0, at={"d": 4, "pairs": 4})
@claim.budget(cases=20)
def no_polynomial_beats_the_constant_by_much(
    d: int, pairs: int, low: int = -1
) -> Iterator[Relation]:
    """The best error, found without the comb, is between 2γ(A) − 2β and 2γ(A)."""
    comb, k = Comb(d), 2 * pairs
    f = comb.hard_function(k)
    f = StepFunction(f.edges, [max(value, low) for value in f.values])
    error = best_approximation(f, d, certify=False).error
    mass, beta = float(comb.hard_mass(k)), float(comb.miss_probability())
    yield at_least(error, 2 * mass - 2 * beta, label="lower bound")
    yield at_most(error, 2 * mass, label="upper bound")


@claim.for_all(d=integers(0, 400), fill=reals(0, 1))
@claim.example(d=400, fill=1.0)
@claim.mutant("k² for k", power=2)
@claim.mutant("0.05 for 0.034", constant=Fraction(5, 100))
@claim.mutant("no limit on kα", over={"fill": reals(0, 3)}, at={"d": 400, "fill": 3.0})
def error_grows_with_the_number_of_pieces(
    d: int, fill: float, power: int = 1, constant: Fraction = Fraction(34, 1000)
) -> Relation:
    """2γ(A) − 2β ≥ 0.034·k/√(d+1) − e^{−(d+1)} for every even k up to 2/α."""
    comb = Comb(d)
    k = 2 * max(1, int(fill * math.isqrt(comb.summands)))
    bound = ball(constant) * k**power / arb(d + 1).sqrt() - arb(-d - 1).exp()
    return at_least(2 * comb.hard_mass(k) - 2 * comb.miss_probability(), bound)
