"""On a short arc, an alternating sum over Chebyshev points nearly kills a polynomial of low degree.

The sum S picks out the top coefficient of the polynomial that interpolates p at the k + 1 points.
By Rolle's theorem that is p^(k)(ξ)/k! for some ξ, which the derivative bound controls. The
factorial then makes the bound small once k exceeds the logarithm of the degree.
"""

import math
from collections.abc import Iterator

import numpy as np
import sympy

from harness import Claim, Relation, at_most, equal, integers, reals
from harness.gaussian import TrigPolynomial

claim = Claim(
    "chebyshev-top-coefficient",
    statement=r"Let $S(p) = \sum_{m=0}^k (-1)^m w_m p(\theta + t \cos(\pi m / k))$, with weights "
    r"$w = (1, 2, \dots, 2, 1)$. Then $S(p) = 4k b_k$, where $b_k$ is the coefficient of $e^{iku}$ "
    r"in $q(\theta + t \cos u)$ and $q$ interpolates $p$ at these points. If $p$ has trigonometric "
    r"degree at most $d$ and $\|p\|_1 \le 2$, then $|S(p)| \le 16 k d (td/2)^k / k!$, which is "
    r"below $1/2$ for $k \ge 3 + \ln d$ and $t \le k / (4d)$. The constants are ours.",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Claim 3.9",
    uses=["trig-derivative-bound"],
    unchecked="Every polynomial, and the identity for k above 6.",
)

# The bound is largest on the longest arc and at the largest degree that k allows.
claim.states(
    "d (t d/2)^k <= e^(k - 3) (k/8)^k",
    given=["d >= 1", "k >= 3 + log(d)", "0 < t <= k/(4d)"],
    name="bound_is_largest_at_the_limits",
    mutants={
        "2.9 for 3": "d (t d/2)^k <= e^(k - 3) (k/8)^k for d >= 1, k >= 2.9 + log(d), 0 < t <= k/(4d)"
    },
)
claim.states(
    "16 k e^(k - 3) (k/8)^k/factorial(k) < 1/2",
    given=["k integer", "k >= 3"],
    name="bound_is_below_one_half",
    mutants={
        "0.47 for 1/2": "16 k e^(k - 3) (k/8)^k/factorial(k) < 0.47",
        "arcs one percent longer": "16 k e^(k - 3) (1.01 k/8)^k/factorial(k) < 1/2",
    },
)


def signed_weights(k: int) -> list[int]:
    return [(-1) ** m * (1 if m in (0, k) else 2) for m in range(k + 1)]


@claim.for_each(k=range(1, 7))
@claim.mutant("the filter misses the frequency −k", {"4 * k": "2 * k"})
def sum_picks_the_top_coefficient(k: int) -> Relation:
    """For k ≤ 6 and every q of degree k with leading coefficient a_k, S(q) = 4k·a_k·(t/2)^k."""
    t, *a = sympy.symbols(f"t a:{k + 1}", real=True)
    offsets = [t * sympy.cos(sympy.pi * m / k) for m in range(k + 1)]
    values = [sum(a[j] * offset**j for j in range(k + 1)) for offset in offsets]
    S = sum(w * value for w, value in zip(signed_weights(k), values, strict=True))
    return equal(sympy.expand(S), 4 * k * a[k] * (t / 2) ** k)


@claim.for_all(d=integers(1, 100), place=reals(-10, 10), share=reals(0, 1))
@claim.budget(cases=60)
@claim.example(d=1, place=1.57, share=1)
@claim.mutant("12 for 16", {"16": "12"}, at={"d": 1, "place": 1.57, "share": 1})
@claim.mutant("k = 3 at every degree", {"+ math.log(d)": ""}, at={"d": 100, "place": 2, "share": 1})
def sum_is_small_on_polynomials_of_norm_two(
    d: int, place: float, share: float
) -> Iterator[Relation]:
    """For twice the Fejér kernel and for π·cos dθ, on arcs at θ = place/d near their peak."""
    k = math.ceil(3 + math.log(d))
    t = share * k / (4 * d)
    points = place / d + t * np.cos(np.pi * np.arange(k + 1) / k)
    values = np.array([2 * TrigPolynomial.fejer(d)(points), np.pi * np.cos(d * points)])
    S = abs(values @ signed_weights(k)).max()
    # Its terms reach 400, so rounding leaves about 1e-12 of a sum that should vanish.
    yield at_most(S, 16 * k * d * (t * d / 2) ** k / math.factorial(k), atol=1e-10, label="bound")
    yield at_most(S, 1 / 2, label="one half")
