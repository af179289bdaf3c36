"""Two fifths of the bags, from label proportions alone.

A bag holds one or two points and tells only what share of them is positive. Of m bags, s are
*split*, with one label of each kind, and some halfspace satisfies all m.

The other m − s bags reveal their labels, so a linear program satisfies them all. A semidefinite
program maps the points to vectors at an obtuse angle in each split bag and an acute one in the
others, and a random hyperplane then satisfies τ = s/2 + (m − s)/4 bags on average. The worse
the first does, the better the second, and they meet at 2m/5.
"""

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction

import cvxpy  # noqa: F401  (loaded once, for all checks)
import numpy as np
import sympy
from hypothesis import strategies as st

from harness import Claim, Relation, at_least, at_most, equal, integers, mean_of, reals
from harness.llp import (
    Bags,
    Halfspace,
    guaranteed_count,
    planted_bags,
    round_once,
    round_until_bound,
    separation_probabilities,
    solve_monochromatic,
    solve_sdp_with_cvxpy,
    tight_family,
    two_fifths,
)
from harness.llp.instances import FAMILIES

claim = Claim(
    "llp-two-fifths",
    statement=r"""
    Suppose that a halfspace satisfies $m$ bags of at most two points, of which $s$ are split.
    The linear program satisfies $m - s$ bags, and the rounded semidefinite program
    $\tau = s/2 + (m - s)/4$ in expectation, so the better one satisfies $2m/5$ in expectation.
    Our additions: redrawing until $\lceil \tau \rceil$ bags are satisfied gives
    $\lceil 2m/5 \rceil$ on every run, and for the worst solutions of the two programs the constant
    $2/5$ is tight.
    """,
    source="Saket (2021), the 2/5 guarantee",
    uses=["llp-monochromatic-lp", "llp-sdp-feasible", "llp-expected-count"],
    unchecked="Polynomial running time, and instances other than those drawn.",
)

TWO_FIFTHS = Fraction(2, 5)


@claim.check(low=reals(0, Fraction(3, 5)), high=reals(Fraction(3, 5), 1))
@claim.mutant("0.41 of the bags", share=Fraction(41, 100))
@claim.mutant("switch when half of the bags are split", over={"high": reals(Fraction(1, 2), 1)})
def one_branch_reaches_two_fifths(
    low: sympy.Symbol, high: sympy.Symbol, share: Fraction = TWO_FIFTHS
) -> Iterator[Relation]:
    """The LP gets 2/5 while the share s/m of split bags is low, and the SDP once it is high."""
    yield at_least(1 - low, share, label="(m − s)/m")
    yield at_least(high / 2 + (1 - high) / 4, share, label="τ/m")


@claim.for_all(family=st.sampled_from(list(FAMILIES)), s=integers(1, 18), others=integers(0, 12))
@claim.example(family="lattice", s=18, others=12)
@claim.mutant("the LP alone", with_sdp=False, at={"family": "lattice", "s": 18, "others": 0})
@claim.budget(cases=40)
def the_algorithm_satisfies_two_fifths(
    family: str, s: int, others: int, rng: np.random.Generator, with_sdp: bool = True
) -> Iterator[Relation]:
    """The SDP in cvxpy, its rounding and the LP, on planted bags, by an exact recount."""
    bags, _ = planted_bags(s + others, 4, rng, family=family, n_split=s)
    found = two_fifths(bags, rng, solve_sdp_with_cvxpy) if with_sdp else solve_monochromatic(bags)
    yield at_least(bags.satisfied(found), TWO_FIFTHS * len(bags), label="2m/5")
    yield at_least(bags.satisfied(found), others, label="m − s")


@claim.for_each(solution=["from cvxpy", "barely obtuse"])
@claim.mutant("round with no SDP", with_sdp=False)
def rounding_has_its_exact_mean(
    solution: str, rng: np.random.Generator, with_sdp: bool = True
) -> Iterator[Relation]:
    """On split bags, where the LP hides nothing, one draw gets Σθ/π for the SDP's angles θ."""
    if solution == "from cvxpy":
        bags, _ = planted_bags(30, 6, rng, family="badly-scaled", n_split=30)
        factor = solve_sdp_with_cvxpy(bags)
    else:
        bags, factor = Bags.of(([10, -10], 1)), np.diag([1.0, 9.0])
    rounded = factor if with_sdp else np.eye(len(factor))
    shares = [bags.satisfied(round_once(bags, rounded, rng)) / len(bags) for _ in range(2500)]
    expected = separation_probabilities(bags, factor).mean()
    yield equal(mean_of(shares, 0, 1), expected, atol=0.14, label="mean")
    yield at_least(expected, 1 / 2, label="τ/m")


@claim.for_all(s=integers(0, 12), others=integers(1, 8))
@claim.mutant("one draw is enough", redraw=False, at={"s": 12, "others": 1})
@claim.budget(cases=40)
def redrawing_reaches_tau_on_every_run(
    s: int, others: int, rng: np.random.Generator, redraw: bool = True
) -> Iterator[Relation]:
    """The rounding alone, on the SDP solution that helps it least, in each of 30 runs."""
    bags, factor = tight_family(s + others, s)
    rounding = round_until_bound if redraw else round_once
    for _ in range(30):
        found = rounding(bags, factor, rng)
        count = bags.satisfied(found)
        yield at_least(count, Fraction(s, 2) + Fraction(others, 4), label="τ")
        yield at_least(count, bags.satisfied(-found), label="the better of h and −h")


def fair_coin_mean(s: int, n: int, gap: Fraction = Fraction(1, 2)) -> Fraction:
    """The better of h and −h on s split and n other bags: τ, plus half of their expected gap."""
    return Fraction(s, 2) + Fraction(n, 4) + gap * Fraction(n * math.comb(2 * n, n), 4**n)


@claim.for_each({"s": 0, "n": 3}, {"s": 1, "n": 1}, {"s": 3, "n": 2})
@claim.mutant("the better of h and −h gains nothing", gap=Fraction(0))
def the_worst_solutions_have_these_counts(
    s: int, n: int, gap: Fraction = Fraction(1, 2)
) -> Iterator[Relation]:
    """As all angles tend to 90°, the labels become fair coins. A constant solves the LP."""
    bags, _ = tight_family(s + n, s)
    labellings = np.array(list(itertools.product([-1.0, 1.0], repeat=2 * len(bags))))
    total = sum(max(bags.count(scores), bags.count(-scores)) for scores in labellings)
    yield equal(Fraction(total, len(labellings)), fair_coin_mean(s, n, gap), label="rounding")
    yield equal(bags.satisfied(Halfspace(np.zeros(2 * len(bags)), 1)), n, label="LP")


@claim.for_each(m=[5, 50, 500, 5000])
@claim.mutant("the analysis gives away 0.01m", share=Fraction(41, 100))
def two_fifths_is_tight(m: int, share: Fraction = TWO_FIFTHS) -> Iterator[Relation]:
    """With 3m/5 split bags the LP may get just 2m/5, and the rounding under √m/5 more."""
    s, n = 3 * m // 5, 2 * m // 5
    mean = fair_coin_mean(s, n)
    yield at_least(mean, share * m, label="at least 2m/5")
    yield at_most((mean - guaranteed_count(m, s)) ** 2, Fraction(m, 25), label="and little more")
