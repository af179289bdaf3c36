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

from harness import Claim, Relation, at_least, at_most, equal, integers
from harness.gaussian import best_approximation
from harness.gaussian.balls import ball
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
    unchecked="The comb as a witness at degrees above 12.",
)

# A has the length kα/4, and lies in [0, 1] if kα ≤ 2. So the left side bounds 2γ(A) from below.
claim.states(
    "k alpha normpdf(x)/2 >= 0.034 k/sqrt(d + 1)",
    given=["k >= 2", "d >= 0", "alpha = 1/sqrt(12 (d + 1))", "0 <= x <= 1"],
    name="each_piece_has_enough_mass",
    mutants={"0.035 for 0.034": "k alpha normpdf(x)/2 >= 0.035 k/sqrt(d + 1)"},
)

PER_PIECE = Fraction("0.034")


@claim.for_each(d=range(13))
@claim.mutant("the comb misses A entirely", {"- 2 * beta": ""})
def comb_is_a_witness(d: int) -> Iterator[Relation]:
    """For d ≤ 12 and k ≤ 60, F has correlation at least 2γ(A) − 2β with 1 − D/φ, by quadrature."""
    comb = Comb(d)
    x, dx = comb.quadrature()
    gaussian, D, beta = norm.pdf(x) * dx, comb.density(x) * dx, float(comb.miss_probability())
    for k in range(2, 61, 2):
        F, mass = comb.hard_function(k)(x), float(comb.hard_mass(k))
        yield equal((F > 0) @ gaussian, mass, label="γ(A)")
        yield at_least(F @ (gaussian - D), 2 * mass - 2 * beta, atol=1e-14, label="correlation")


@claim.for_all(d=integers(0, 12), pairs=integers(1, 8))
@claim.mutant(
    "the same bound for values 0 and 1",
    {".error": ".error / 2"},
    at={"d": 4, "pairs": 4},
)
@claim.budget(cases=20)
def no_polynomial_beats_the_constant_by_much(d: int, pairs: int) -> Iterator[Relation]:
    """For d ≤ 12, the best error, found without the comb, is between 2γ(A) − 2β and 2γ(A)."""
    comb, k = Comb(d), 2 * pairs
    f = comb.hard_function(k)
    error = best_approximation(f, d, certify=False).error
    mass, beta = float(comb.hard_mass(k)), float(comb.miss_probability())
    yield at_least(error, 2 * mass - 2 * beta, label="lower bound")
    yield at_most(error, 2 * mass, label="upper bound")


@claim.for_each(d=[*range(21), 50, 100, 200, 400])
@claim.mutant("0.05 for 0.034", {"PER_PIECE": "0.05"})
@claim.mutant("kα up to 4", {"2 * math.isqrt": "4 * math.isqrt"})
def error_grows_with_the_number_of_pieces(d: int) -> Iterator[Relation]:
    """At 25 degrees up to 400, 2γ(A) − 2β ≥ 0.034·k/√(d+1) − e^{−(d+1)} for each even k ≤ 2/α."""
    comb = Comb(d)
    beta = comb.miss_probability()
    for k in range(2, 2 * math.isqrt(comb.summands) + 1, 2):
        bound = ball(PER_PIECE) * k / arb(d + 1).sqrt() - arb(-d - 1).exp()
        yield at_least(2 * comb.hard_mass(k) - 2 * beta, bound)
