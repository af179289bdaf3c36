"""Gaussians that look independent d at a time, while their sum avoids half of the line.

Write N(0,1) = c·Uniform[0,1] + (1−c)·remainder and draw t values, K of them from the uniform part.
If K ≤ d, accept on a fair coin. If K > d, accept when the sum is in [0,½] modulo 1. Given any d
values, one uniform value is then still free, so acceptance is a fair coin in both cases.

Wrong rules bias the Gaussians by less than 1e-8, which no simulation sees. So independence is
checked exactly, with the same acceptance rule on the integers.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from flint import arb
from numpy.random import Generator

from harness import Claim, Relation, at_most, equal, integers, mean_of, rationals
from harness.gaussian.balls import ball, ball_density
from harness.gaussian.laws.dwise import UNIFORM_SHARE, FiniteModel, miss_probability, propose
from harness.gaussian.polynomials import coordinates

claim = Claim(
    "dwise-gaussian-sampler",
    statement=r"""Rejection sampling at rate $1/2$ turns $t$ independent standard Gaussians into
    $d$-wise independent ones whose sum, modulo 1, misses $[0, 1/2]$ with probability exactly
    $\beta = \Pr[\mathrm{Bin}(t, c) \le d]/2$, for any $0 \le c \le \varphi(1)$. With our constants
    $c = 6/25$ and $t = 12(d+1)$, $\beta \le e^{-(d+1)}/2$.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Lemma 3.4",
    unchecked="All d. Independence is checked in a finite model, not for the Gaussians themselves.",
)


def first_values(mass: Mapping[tuple[int, ...], Any], count: int) -> list[Any]:
    """The joint law of the first few values. By symmetry they stand for any others."""
    law: dict[tuple[int, ...], Any] = defaultdict(int)
    for row, weight in mass.items():
        law[row[:count]] += weight
    return [law[row] for row in sorted(law)]


@claim.check
@claim.mutant("acceptance is independent of the whole sample", given=4)
@claim.mutant("(d+1)-wise independent", given=3)
@claim.mutant("a coin only when K < d", coin_up_to=1)
@claim.mutant("no coin at all", coin_up_to=-1)
def acceptance_is_independent_of_any_d_values(given: int = 2, coin_up_to: int = 2) -> Relation:
    """For t = 4, d = 2 and symbolic weights, half of the draws are accepted given any d values."""
    c, w = coordinates(2)
    model = FiniteModel(period=2, share=c, remainder={0: w, 2: 1 - w})
    accepted = first_values(model.accepted(4, coin_up_to), given)
    return equal([2 * mass for mass in accepted], first_values(model.proposed(4), given))


@claim.for_all(
    half_period=integers(1, 2),
    c=rationals(0, 1),
    w=rationals(0, 1),
    stray=integers(1, 9),
    d=integers(0, 2),
)
@claim.mutant("(d+1)-wise independent", extra=1)
def output_is_dwise_independent(
    half_period: int, c: Fraction, w: Fraction, stray: int, d: int, extra: int = 0
) -> Relation:
    """In random finite models with t = 3, any d accepted values have the law of d fresh ones."""
    model = FiniteModel(2 * half_period, share=c, remainder={0: w, stray: 1 - w})
    accepted = first_values(model.accepted(3, d), d + extra)
    return equal([2 * mass for mass in accepted], first_values(model.proposed(3), d + extra))


@claim.for_each({"d": 0, "t": 2}, {"d": 0, "t": 12}, {"d": 1, "t": 8}, {"d": 2, "t": 12})
@claim.mutant("every draw that the coin decides is a miss", factor=2)
def gaussian_sum_misses_with_probability_beta(
    d: int, t: int, rng: Generator, factor: int = 1
) -> Iterator[Relation]:
    """The Gaussian sampler accepts half of its draws, and their sums miss as often as predicted."""
    values, accepted = propose(rng, 100_000, d, t)
    missed = values[accepted].sum(axis=1) % 1 > 0.5
    beta = float(miss_probability(d, t))
    yield equal(mean_of(accepted, 0, 1), 0.5, atol=0.03, label="acceptance rate")
    yield equal(mean_of(missed, 0, 1), factor * beta, atol=0.04, label="miss rate")


@claim.for_all(d=integers(0, 1000))
@claim.example(d=1000)
@claim.mutant("t = 11(d+1)", per_degree=11)
@claim.mutant("t just above d/c", per_degree=1 / UNIFORM_SHARE)
def misses_are_exponentially_rare(d: int, per_degree: Fraction | int = 12) -> Relation:
    """β ≤ ½·e^{−(d+1)}, with β summed exactly."""
    beta = miss_probability(d, int(per_degree * (d + 1)))
    return at_most(2 * arb(beta) * arb(d + 1).exp(), 1)


@claim.check
@claim.mutant("c = 1/4", c=Fraction(1, 4))
def uniform_part_fits_under_the_density(c: Fraction = UNIFORM_SHARE) -> Relation:
    """c is at most the least value of φ on [0,1], so the remainder is a probability law."""
    return at_most(ball(c), ball_density(1))
