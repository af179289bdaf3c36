"""A law with d Gaussian moments that hides from the second half of every short period.

Add the t d-wise independent Gaussians of the sampler and scale by α = 1/√t. A moment of order at
most d involves at most d of them, so it is Gaussian. Half of all draws are accepted, so the density
is at most twice the Gaussian one.

Before scaling, the density is that of N(0,t) plus a square wave of period 1 times H, the part of
N(0,t) with more than d uniform summands. The wave has frequencies 2πm for odd m, so the moments
match because the transform of H has zeros of order d+1 there.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import numpy as np
import sympy
from flint import fmpq
from numpy.typing import NDArray
from scipy.stats import norm

from harness import Claim, Relation, at_most, equal, mean_of
from harness.gaussian.hermite import hermite_values
from harness.gaussian.laws.comb import Comb, coin_transform
from harness.gaussian.laws.dwise import UNIFORM_SHARE, FiniteModel
from harness.gaussian.polynomials import coordinates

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
DRAWS = 50_000
STEP = 1 / 64
GRID = np.arange(-96, 96, STEP)  # eight standard deviations of the longest sum


def law_of_the_sum(mass: Mapping[tuple[int, ...], Any]) -> dict[int, Any]:
    law: dict[int, Any] = defaultdict(int)
    for row, weight in mass.items():
        law[sum(row)] += weight
    return law


def density_of_the_sum(t: int, counts: range) -> NDArray[np.float64]:
    """On `GRID`, by convolution: the part of a sum of t Gaussians with K among these counts."""
    flat = float(UNIFORM_SHARE) * np.heaviside(GRID, 0.5) * np.heaviside(1 - GRID, 0.5)
    u, r = (np.fft.rfft(np.fft.ifftshift(part)) * STEP for part in (flat, norm.pdf(GRID) - flat))
    transform = sum(float(math.comb(t, K)) * u**K * r ** (t - K) for K in counts)
    return np.fft.fftshift(np.fft.irfft(transform)) / STEP


@claim.for_each({"d": 0, "t": 3}, {"d": 1, "t": 4}, {"d": 2, "t": 4}, m=[1, 3])
@claim.mutant("zeros of order d+2", {"d + 1": "d + 2"})
def transform_vanishes_at_the_combs_frequencies(d: int, t: int, m: int) -> Relation:
    """(i) For d ≤ 2, the first d+1 Taylor coefficients of H's transform at 2π and 6π are zero."""
    omega = sympy.Symbol("omega")
    gaussian = sympy.exp(-(omega**2) / 2)
    flat = UNIFORM_SHARE * (sympy.exp(sympy.I * omega) - 1) / (sympy.I * omega)
    transform = gaussian**t - coin_transform(flat, gaussian, d, t)
    derivatives = [transform]
    while len(derivatives) < d + 1:
        derivatives.append(derivatives[-1].diff(omega))
    return equal([each.subs(omega, 2 * sympy.pi * m).expand() for each in derivatives], 0)


@claim.for_each(stray=range(1, 10), d=range(4))
@claim.mutant("d+1 moments", {"d + 1": "d + 2"})
@claim.mutant(
    "density at most 1.99 times the original", {"2 * original[s]": "fmpq(199, 100) * original[s]"}
)
def finite_comb_matches_moments_under_twice_the_density(stray: int, d: int) -> Iterator[Relation]:
    """For sums of four values and d ≤ 3, (i) holds at all weights c and w, and (ii) on a grid."""
    c, w = coordinates(2)
    model = FiniteModel(period=2, share=c, remainder={0: w, stray: 1 - w})
    original, accepted = law_of_the_sum(model.proposed(4)), law_of_the_sum(model.accepted(4, d))
    comb = {s: mass / sum(accepted.values()) for s, mass in accepted.items()}
    moments = ([sum(law[s] * s**j for s in law) for j in range(d + 1)] for law in (comb, original))
    yield equal(*moments, label="moments")
    grid = list(product([0, fmpq(1, 3), fmpq(3, 4), 1], repeat=2))
    sides = [(comb[s](*at), (2 * original[s])(*at)) for s in comb for at in grid]
    yield at_most(*map(list, zip(*sides, strict=True)), label="density")


@claim.for_each(d=DEGREES)
@claim.mutant("the first halves alone match the moments", {"@ mass": "@ (mass * ~missed)"})
def comb_matches_moments_and_avoids_second_halves(d: int) -> Iterator[Relation]:
    """At eight d up to 20, (i) and (iii) hold for the comb's density, from Fourier inversion."""
    comb = Comb(d)
    x, dx = comb.quadrature()
    mass, missed = comb.density(x) * dx, x * math.sqrt(12 * (d + 1)) % 1 > 0.5
    yield equal(hermite_values(x, d) @ mass, np.eye(d + 1)[0], atol=1e-12, label="moments")
    yield equal(mass[missed].sum(), float(comb.miss_probability()), atol=1e-15, label="misses")


@claim.for_each(d=[0, 1, 2, 4, 10])
@claim.mutant("density at most 1.99φ", {"2 * norm.pdf(x)": "1.99 * norm.pdf(x)"})
@claim.mutant(
    "any law on the first halves will do",
    {"at_most(density": "at_most(2 / alpha * (abs(x - alpha / 4) < alpha / 4)"},
)
def density_is_at_most_twice_the_gaussian(d: int) -> Iterator[Relation]:
    """(ii) holds at five d up to 10, for a density that is built from the sampler's rule alone."""
    comb = Comb(d)
    t, alpha = comb.summands, comb.period
    coin, tested = density_of_the_sum(t, range(d + 1)), density_of_the_sum(t, range(d + 1, t + 1))
    accepted = coin / 2 + tested * (GRID % 1 < 0.5)
    between_jumps = GRID % 0.5 != 0
    x = alpha * GRID[between_jumps]
    density = accepted[between_jumps] / (alpha * accepted.sum() * STEP)
    yield at_most(density, 2 * norm.pdf(x), atol=1e-9, label="under 2φ")
    yield equal(density, comb.density(x), atol=1e-5, label="the library's density")


@claim.for_each(d=[0, 1])
@claim.mutant(
    "the rejected draws are kept", {"comb.sample(rng, DRAWS)": "rng.standard_normal(DRAWS)"}
)
@claim.mutant(
    "draws five percent wider", {"comb.sample(rng, DRAWS)": "1.05 * comb.sample(rng, DRAWS)"}
)
def samples_follow_the_density(d: int, rng: np.random.Generator) -> Iterator[Relation]:
    """At d = 0 and 1, the draws of the comb have its distribution function, and so obey (iii)."""
    comb = Comb(d)
    draws, (x, dx) = comb.sample(rng, DRAWS), comb.quadrature()
    mass = comb.density(x) * dx
    yield equal([len(draws), len(comb.sample(rng, 1))], [DRAWS, 1], label="draws")
    for edge in comb.period / 2 * np.arange(-12, 13):
        yield equal(mean_of(draws < edge, 0, 1), mass[x < edge].sum(), atol=0.04, label="below")
    misses = mean_of(draws / comb.period % 1 > 0.5, 0, 1)
    yield equal(misses, float(comb.miss_probability()), atol=0.015, label="misses")
