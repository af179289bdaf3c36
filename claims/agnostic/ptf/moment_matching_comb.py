"""A law with d Gaussian moments that hides from the second half of every short period.

Add the t d-wise independent Gaussians of the sampler and scale by α = 1/√t. A moment of order at
most d involves at most d of them, so it is Gaussian. Half of all draws are accepted, so the density
is at most twice the Gaussian one.

Before scaling, the density is that of N(0,t) plus a square wave of period 1 times H, the part of
N(0,t) with more than d uniform summands. The wave has frequencies 2πm for odd m, so the moments
match because the transform of H has zeros of order d+1 there.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
import sympy
from scipy.stats import norm, uniform

from harness import Claim, Relation, at_least, at_most, equal, integers, rationals
from harness.gaussian.hermite import hermite_values
from harness.gaussian.laws.comb import Comb, coin_transform
from harness.gaussian.laws.dwise import UNIFORM_SHARE, FiniteModel

claim = Claim(
    "moment-matching-comb",
    statement=r"""For every $d$ some law on the line (i) has the first $d$ moments of the standard
    Gaussian, (ii) has density at most $2\varphi$, and (iii) gives the set where $x$ modulo $\alpha$
    exceeds $\alpha/2$ a mass $\beta \le e^{-(d+1)}/2$. Here $\alpha = 1/\sqrt{12(d+1)}$; the
    constants are ours.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Lemma 3.3",
    uses=["dwise-gaussian-sampler"],
    unchecked="All d. The order of the zeros is checked for few summands and two frequencies.",
)

DEGREES = [0, 1, 2, 3, 4, 6, 10, 20]
FAIR_BITS = {"c": Fraction(1), "w": Fraction(0), "stray": 1, "d": 3}


@claim.for_each({"d": 0, "t": 3}, {"d": 1, "t": 4}, {"d": 2, "t": 4}, m=[1, 3])
@claim.mutant("zeros of order d+2", extra=1)
def transform_vanishes_at_the_combs_frequencies(d: int, t: int, m: int, extra: int = 0) -> Relation:
    """(i) The first d+1 Taylor coefficients of the transform of H at 2πm are exactly zero."""
    omega = sympy.Symbol("omega")
    gaussian = sympy.exp(-(omega**2) / 2)
    flat = UNIFORM_SHARE * (sympy.exp(sympy.I * omega) - 1) / (sympy.I * omega)
    transform = gaussian**t - coin_transform(flat, gaussian, d, t)
    derivatives = []
    for _ in range(d + 1 + extra):
        derivatives.append(transform.subs(omega, 2 * sympy.pi * m).expand())
        transform = transform.diff(omega)
    return equal(derivatives, [0] * len(derivatives))


@claim.for_all(c=rationals(0, 1), w=rationals(0, 1), stray=integers(1, 9), d=integers(0, 3))
@claim.mutant("d+1 moments", extra=1, at=FAIR_BITS)
@claim.mutant("density at most 1.9 times the original", ratio=Fraction(19, 10), at=FAIR_BITS)
@claim.budget(cases=40)
def finite_comb_matches_moments_under_twice_the_density(
    c: Fraction, w: Fraction, stray: int, d: int, extra: int = 0, ratio: Fraction | int = 2
) -> Iterator[Relation]:
    """(i) and (ii) hold exactly for the sum of four values in random finite models."""
    model = FiniteModel(period=2, share=c, remainder={0: w, stray: 1 - w})
    original, accepted = Counter[int](), Counter[int]()
    for law, mass in ((original, model.proposed(4)), (accepted, model.accepted(4, d))):
        for row, weight in mass.items():
            law[sum(row)] += weight
    comb = {s: Fraction(accepted[s], accepted.total()) for s in original}
    orders = range(d + 1 + extra)
    moments = ([sum(law[s] * s**j for s in law) for j in orders] for law in (comb, original))
    yield equal(*moments, label="moments")
    yield at_most([comb[s] for s in comb], [ratio * original[s] for s in comb], label="density")


@claim.for_each(d=DEGREES)
@claim.mutant("the first halves alone match the moments", second_halves=0)
def comb_matches_moments_and_avoids_second_halves(
    d: int, second_halves: int = 1
) -> Iterator[Relation]:
    """(i) and (iii) hold for the comb's density, found by Fourier inversion."""
    comb = Comb(d)
    x, dx = comb.quadrature()
    missed = x / comb.period % 1 > 0.5
    mass = comb.density(x) * dx * np.where(missed, second_halves, 1)
    yield equal(hermite_values(x, d) @ mass, np.eye(d + 1)[0], atol=1e-12, label="moments")
    yield equal(mass[missed].sum(), float(comb.miss_probability()), atol=1e-15, label="misses")


@claim.for_each(d=DEGREES)
@claim.mutant("density at most 1.99φ", ratio=1.99)
@claim.mutant("any law on the first halves will do", one_tooth=True)
def density_is_at_most_twice_the_gaussian(
    d: int, ratio: float = 2, one_tooth: bool = False
) -> Iterator[Relation]:
    """(ii) holds for the comb, but not for a law that only shares its support."""
    comb = Comb(d)
    x, _ = comb.quadrature()
    density = uniform.pdf(x, 0, comb.period / 2) if one_tooth else comb.density(x)
    yield at_least(density, 0, atol=1e-15, label="a density")
    yield at_most(density, ratio * norm.pdf(x), atol=1e-15, label="under 2φ")
