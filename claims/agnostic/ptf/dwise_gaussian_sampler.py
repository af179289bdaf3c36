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
from scipy.stats import binom

from harness import Claim, Relation, at_most, equal, mean_of
from harness.gaussian.laws.comb import SUMMANDS_PER_DEGREE
from harness.gaussian.laws.dwise import (
    UNIFORM_SHARE,
    FiniteModel,
    from_uniform_part,
    miss_probability,
    propose,
)
from harness.gaussian.polynomials import coordinates

claim = Claim(
    "dwise-gaussian-sampler",
    statement=r"""Rejection sampling at rate $1/2$ turns $t$ independent standard Gaussians into
    $d$-wise independent ones whose sum, modulo 1, misses $[0, 1/2]$ with probability exactly
    $\beta = \Pr[\mathrm{Bin}(t, c) \le d]/2$, for any $0 \le c \le \varphi(1)$. With our constants
    $c = 6/25$ and $t = 12(d+1)$, $\beta \le e^{-(d+1)}/2$.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Lemma 3.4",
    unchecked="Independence, which is checked in finite models and not for the Gaussians.",
)

# So the remainder is a probability law.
claim.states(
    f"normpdf(x) >= {UNIFORM_SHARE}",
    given=["0 <= x <= 1"],
    name="uniform_part_fits_under_the_density",
    mutants={"c = 0.242": "normpdf(x) >= 0.242"},
)
# Chernoff's bound Pr[K ≤ d] ≤ E[z^K]/z^(d+1), at z = 2/7.
claim.states(
    f"(1 - (5/7) ({UNIFORM_SHARE}))^({SUMMANDS_PER_DEGREE} (d + 1)) (7/2)^(d + 1) <= exp(-(d + 1))",
    given=["d >= 0"],
    name="chernoffs_bound_is_exponentially_small",
    mutants={"t = 11.9(d+1)": "(1 - (5/7) (6/25))^(11.9 (d + 1)) (7/2)^(d + 1) <= exp(-(d + 1))"},
)

GREATEST_CONSTANT = Fraction("0.051")  # in β ≤ C·e^{−(d+1)}, as computed; the proof gives 1/2


def first_values(mass: Mapping[tuple[int, ...], Any], count: int) -> list[Any]:
    """The joint law of the first few values. By symmetry they stand for any others."""
    law: dict[tuple[int, ...], Any] = defaultdict(int)
    for row, weight in mass.items():
        law[row[:count]] += weight
    return [law[row] for row in sorted(law)]


@claim.for_each({"t": 4, "d": 2})
@claim.mutant("acceptance is independent of the whole sample", {"given = d": "given = t"})
@claim.mutant("(d+1)-wise independent", {"given = d": "given = d + 1"})
@claim.mutant("a coin only when K < d", {"(t, d)": "(t, d - 1)"})
@claim.mutant("no coin at all", {"(t, d)": "(t, -1)"})
def acceptance_is_independent_of_any_d_values(t: int, d: int) -> Relation:
    """For t = 4, d = 2 and symbolic weights, half of the draws are accepted given any d values."""
    c, w = coordinates(2)
    model = FiniteModel(period=2, share=c, remainder={0: w, 2: 1 - w})
    given = d
    accepted = first_values(model.accepted(t, d), given)
    return equal([2 * mass for mass in accepted], first_values(model.proposed(t), given))


@claim.for_each(period=[2, 4], stray=range(1, 10), d=[0, 1, 2])
@claim.mutant("(d+1)-wise independent", {"mass, d)": "mass, d + 1)"})
def output_is_dwise_independent(period: int, stray: int, d: int) -> Iterator[Relation]:
    """For t = 3, d ≤ 2 and symbolic weights, any d accepted values have the law of d fresh ones."""
    c, w = coordinates(2)
    model = FiniteModel(period, share=c, remainder={0: w, stray: 1 - w})
    accepted, fresh = (first_values(mass, d) for mass in (model.accepted(3, d), model.proposed(3)))
    yield equal([2 * mass for mass in accepted], fresh, label="independent")
    yield equal(sum(fresh) - 1, 0 * c, label="a law")


@claim.for_each(period=[2, 6], d=[0, 1])
@claim.mutant("a coin also when K = d + 1", {"miss_probability(d,": "miss_probability(d + 1,"})
def finite_sum_misses_with_probability_beta(period: int, d: int) -> Relation:
    """For t = 2, and a remainder that fills the period evenly too, β is the exact share of misses."""
    model = FiniteModel(period, UNIFORM_SHARE, dict.fromkeys(range(period), Fraction(1, period)))
    accepted = model.accepted(2, d)
    missed = sum(mass for row, mass in accepted.items() if sum(row) % period >= period // 2)
    return equal(missed / sum(accepted.values()), miss_probability(d, 2))


@claim.check
@claim.mutant("a share of 1/4", {"UNIFORM_SHARE": "1 / 4"})
def uniform_part_is_uniform_with_its_share(rng: Generator) -> Iterator[Relation]:
    """Of 3 million Gaussians, the share c·u is below u and attributed to the uniform part."""
    values = rng.standard_normal(3_000_000)
    uniform = from_uniform_part(rng, values)
    for u in (0, 1 / 2, 1, 2):
        share = mean_of(uniform & (values < u), 0, 1)
        yield equal(share, UNIFORM_SHARE * min(u, 1), atol=0.004)


@claim.for_each({"d": 0, "t": 2}, {"d": 0, "t": 12}, {"d": 1, "t": 8}, {"d": 2, "t": 12})
@claim.mutant("a coin also when K = d + 1", {"miss_probability(d,": "miss_probability(d + 1,"})
def gaussian_sum_misses_with_probability_beta(d: int, t: int, rng: Generator) -> Iterator[Relation]:
    """For d ≤ 2, the sampler accepts half of its draws, and their sums miss with chance β."""
    values, accepted = propose(rng, 100_000, d, t)
    missed = values[accepted].sum(axis=1) % 1 > 0.5
    yield equal(mean_of(accepted, 0, 1), 0.5, atol=0.03, label="acceptance rate")
    yield equal(mean_of(missed, 0, 1), float(miss_probability(d, t)), atol=0.04, label="miss rate")


@claim.for_each(d=[*range(101), 200, 500, 1000])
@claim.mutant("0.05 for 0.051", {"GREATEST_CONSTANT": "0.05"})
@claim.mutant("t just above d/c", {"SUMMANDS_PER_DEGREE * (d + 1)": "int(d / UNIFORM_SHARE) + 1"})
def misses_are_exponentially_rare(d: int) -> Iterator[Relation]:
    """At each d ≤ 100, and at 200, 500 and 1,000, the exact β is at most 0.051·e^{−(d+1)}."""
    t = SUMMANDS_PER_DEGREE * (d + 1)
    beta = miss_probability(d, t)
    yield at_most(arb(beta) * arb(d + 1).exp(), GREATEST_CONSTANT, label="bound")
    yield equal(float(arb(beta)), binom.cdf(d, t, float(UNIFORM_SHARE)) / 2, atol=1e-300, label="β")
