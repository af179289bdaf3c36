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

from harness import Claim, Relation, at_least, at_most, equal, mean_of, reals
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

claim.states(
    "max(m - s, s/2 + (m - s)/4) >= 2m/5",
    given=["0 <= s <= m"],
    name="the_better_branch_reaches_two_fifths",
    mutants={"0.401 of the bags": "max(m - s, s/2 + (m - s)/4) >= 0.401 m"},
)
# For the worst solutions, the better of h and −h gains (n/2)·C(2n, n)/4ⁿ over τ, with n = m − s.
claim.states(
    "binomial(2n, n)/4^n <= 1/sqrt(3n + 1)",
    given=["n in N"],
    name="fair_coins_rarely_tie",
    mutants={"3.01 for 3": "binomial(2n, n)/4^n <= 1/sqrt(3.01 n + 1)"},
)
claim.states(
    "1/(2 sqrt(3n + 1)) <= sqrt(m)/(5n)",
    given=["m > 0", "n = 2m/5"],
    name="the_gain_is_below_a_square_root",
    mutants={"5.5 for 5": "1/(2 sqrt(3n + 1)) <= sqrt(m)/(5.5 n)"},
)

TWO_FIFTHS = Fraction(2, 5)


@claim.check(low=reals(0, Fraction(3, 5)), high=reals(Fraction(3, 5), 1))
@claim.mutant("0.401 of the bags", {"TWO_FIFTHS": "Fraction(401, 1000)"})
@claim.mutant("switch when half of the bags are split", over={"high": reals(Fraction(1, 2), 1)})
def one_branch_reaches_two_fifths(low: sympy.Symbol, high: sympy.Symbol) -> Iterator[Relation]:
    """The LP gets 2/5 while the share s/m of split bags is low, and the SDP once it is high."""
    yield at_least(1 - low, TWO_FIFTHS, label="(m − s)/m")
    yield at_least(high / 2 + (1 - high) / 4, TWO_FIFTHS, label="τ/m")


@claim.for_all(
    family=st.sampled_from(list(FAMILIES)),
    s=st.integers(1, 18),
    others=st.integers(0, 12),
    cut=st.integers(0, 4),
)
@claim.example(family="lattice", s=18, others=12, cut=0)
@claim.example(family="gaussian", s=18, others=6, cut=3)
@claim.mutant(
    "the LP alone",
    {"two_fifths(bags, rng, solve_sdp_with_cvxpy)": "solve_monochromatic(bags)"},
    at={"family": "lattice", "s": 18, "others": 0, "cut": 0},
)
@claim.budget(cases=60)
def the_algorithm_satisfies_two_fifths(
    family: str, s: int, others: int, cut: int, rng: np.random.Generator
) -> Iterator[Relation]:
    """The SDP in cvxpy, its rounding and the LP, on planted pairs and single points."""
    pairs, truth = planted_bags(s + others + cut, 4, rng, family=family, n_split=s)
    sizes = [2] * (s + others) + [1, 1] * cut
    bags = Bags.labelled(pairs.points, truth.labels(pairs.points), sizes)
    found = two_fifths(bags, rng, solve_sdp_with_cvxpy)
    yield at_least(bags.satisfied(found), TWO_FIFTHS * len(bags), label="2m/5")
    yield at_least(bags.satisfied(found), bags.satisfied(solve_monochromatic(bags)), label="the LP")


@claim.for_each(m=[5, 10, 20], share=[Fraction(1, 5), Fraction(3, 5), Fraction(4, 5)])
@claim.mutant(
    "the rounding alone",
    {"two_fifths(bags, rng, lambda _: factor)": "round_until_bound(bags, factor, rng)"},
)
def it_does_so_from_the_worst_solutions(
    m: int, share: Fraction, rng: np.random.Generator
) -> Iterator[Relation]:
    """In each of 5 runs, for the SDP solution that helps least, where both branches matter."""
    bags, factor = tight_family(m, int(share * m))
    for _ in range(5):
        found = two_fifths(bags, rng, lambda _: factor)
        yield at_least(bags.satisfied(found), max(TWO_FIFTHS, 1 - share) * m)


@claim.for_each(solution=["from cvxpy", "barely obtuse"])
@claim.mutant("round with no SDP", {"bags, factor, rng": "bags, np.eye(factor.shape[1]), rng"})
def rounding_has_its_exact_mean(solution: str, rng: np.random.Generator) -> Iterator[Relation]:
    """On split bags, where the LP hides nothing, one draw gets Σθ/π for the SDP's angles θ."""
    if solution == "from cvxpy":
        bags, _ = planted_bags(30, 6, rng, family="badly-scaled", n_split=30)
        factor = solve_sdp_with_cvxpy(bags)
    else:
        # R = diag(1, 81), from so many rows that a bias in g adds up.
        bags, factor = Bags.of(([10, -10], 1)), np.repeat(np.diag([1, 0.45]), [1, 400], axis=0)
    shares = [bags.satisfied(round_once(bags, factor, rng)) / len(bags) for _ in range(2500)]
    expected = separation_probabilities(bags, factor).mean()
    yield equal(mean_of(shares, 0, 1), expected, atol=0.14, label="mean")
    yield at_least(expected, 1 / 2, label="τ/m")


@claim.for_each(s=range(13), others=range(1, 9))
@claim.mutant("one draw is enough", {"round_until_bound": "round_once"})
def redrawing_reaches_tau_on_every_run(
    s: int, others: int, rng: np.random.Generator
) -> Iterator[Relation]:
    """The rounding alone, on the SDP solution that helps it least, in each of 30 runs."""
    bags, factor = tight_family(s + others, s)
    found = [round_until_bound(bags, factor, rng) for _ in range(30)]
    counts, opposite = [bags.satisfied(h) for h in found], [bags.satisfied(-h) for h in found]
    yield at_least(min(counts), Fraction(s, 2) + Fraction(others, 4), label="τ")
    yield at_least(counts, opposite, label="the better of h and −h")


def gain(n: int) -> Fraction:
    """Half of the expected gap between h and −h on n bags that are not split."""
    return Fraction(n * math.comb(2 * n, n), 2 * 4**n)


@claim.for_each({"s": 0, "n": 3}, {"s": 1, "n": 1}, {"s": 3, "n": 2})
@claim.mutant("the better of h and −h gains nothing", {"+ gain(n)": ""})
def the_worst_solutions_have_these_counts(s: int, n: int) -> Iterator[Relation]:
    """For m ≤ 5: at right angles the labels are fair coins, and a constant solves the LP."""
    bags, factor = tight_family(s + n, s)
    yield equal(separation_probabilities(bags, factor), 1 / 2, atol=1e-6, label="angles")
    labellings = np.array(list(itertools.product([-1.0, 1.0], repeat=2 * len(bags))))
    total = sum(max(bags.count(scores), bags.count(-scores)) for scores in labellings)
    mean = Fraction(s, 2) + Fraction(n, 4) + gain(n)
    yield equal(Fraction(total, len(labellings)), mean, label="rounding")
    yield equal(bags.satisfied(Halfspace(np.zeros(2 * len(bags)), 1)), n, label="LP")


@claim.for_each(m=[5, 50, 500, 5000])
@claim.mutant("the analysis gives away 0.003m", {"TWO_FIFTHS": "Fraction(403, 1000)"})
def two_fifths_is_tight(m: int) -> Iterator[Relation]:
    """With 3m/5 split bags the LP may get just 2m/5, and the rounding under √m/5 more."""
    s, n = 3 * m // 5, 2 * m // 5
    mean = Fraction(s, 2) + Fraction(n, 4) + gain(n)
    yield at_least(mean, TWO_FIFTHS * m, label="at least 2m/5")
    yield at_most((mean - guaranteed_count(m, s)) ** 2, Fraction(m, 25), label="and little more")
