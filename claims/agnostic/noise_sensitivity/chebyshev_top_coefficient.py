"""On a short arc, an alternating sum over Chebyshev points nearly kills a polynomial of low degree.

The sum S picks out the top coefficient of the polynomial that interpolates p at the k + 1 points.
By Rolle's theorem that is p^(k)(ξ)/k! for some ξ, which the derivative bound controls. Stirling's
formula then makes the bound small once k exceeds the logarithm of the degree.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
import sympy
from flint import arb

from harness import Claim, Relation, at_most, equal, integers, less_than, reals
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
    unchecked="Every polynomial and every k. The scalar bound is checked up to k = 60, which "
    "covers degrees up to 5·10²⁴.",
)


def signed_weights(k: int) -> list[int]:
    return [(-1) ** m * (1 if m in (0, k) else 2) for m in range(k + 1)]


@claim.for_each(k=range(1, 7))
@claim.mutant("the filter misses the frequency −k", factor=2)
def sum_picks_the_top_coefficient(k: int, factor: int = 4) -> Relation:
    """For every q of degree k with leading coefficient a_k, b_k = a_k·(t/2)^k and S(q) = 4k·b_k."""
    t, *a = sympy.symbols(f"t a:{k + 1}", real=True)
    offsets = [t * sympy.cos(sympy.pi * m / k) for m in range(k + 1)]
    values = [sum(a[j] * offset**j for j in range(k + 1)) for offset in offsets]
    S = sum(w * value for w, value in zip(signed_weights(k), values, strict=True))
    return equal(sympy.expand(S), factor * k * a[k] * (t / 2) ** k)


@claim.for_each(k=range(3, 61))
@claim.mutant("k ≥ 2 + ln d is enough", offset=2)
@claim.mutant("arcs of half-length k/(3d)", shortness=3)
def bound_is_below_one_half(k: int, offset: int = 3, shortness: int = 4) -> Relation:
    """At the longest arc and the largest degree that each k allows."""
    d = int(arb(k - offset).exp().floor().unique_fmpz())
    t = Fraction(k, shortness * d)
    return less_than(16 * k * d * (t * d / 2) ** k / math.factorial(k), Fraction(1, 2))


@claim.for_all(d=integers(1, 100), place=reals(-10, 10), share=reals(0, 1))
@claim.budget(cases=60)
@claim.mutant("arcs of half-length k/d", shortness=1, at={"d": 1, "place": 1.5, "share": 1})
@claim.mutant("k = 3 at every degree", growth=0, at={"d": 100, "place": 2, "share": 1})
def sum_is_small_on_fejer_kernels(
    d: int, place: float, share: float, shortness: int = 4, growth: int = 1
) -> Iterator[Relation]:
    """For twice the Fejér kernel, which has norm 2, on arcs at θ = place/d near its peak."""
    k = math.ceil(3 + growth * math.log(d))
    t = share * k / (shortness * d)
    points = place / d + t * np.cos(np.pi * np.arange(k + 1) / k)
    S = abs(2 * TrigPolynomial.fejer(d)(points) @ signed_weights(k))
    # Its terms reach 400, so rounding leaves about 1e-12 of a sum that should vanish.
    yield at_most(S, 16 * k * d * (t * d / 2) ** k / math.factorial(k), atol=1e-10)
    yield at_most(S, 0.5)
