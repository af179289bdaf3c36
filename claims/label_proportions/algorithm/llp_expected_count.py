"""Rounding satisfies half of the split bags and a quarter of the others.

Call a bag *special* if the random halfspace h separates it when it is split, or keeps it together
when it is not. Each bag is special more often than not. Both h and its opposite satisfy a special
split bag, and exactly one of them satisfies any other special bag. Only the solution of the
semidefinite program is used: the bags need not be satisfiable.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from harness import Claim, Relation, assume, at_least, equal, integers, less_than, mean_of
from harness.llp import Bags, random_halfspace, round_once, tight_family
from harness.llp.paper.expectation import expected_count

claim = Claim(
    "llp-expected-count",
    statement=r"""
    Let $R = A^T A$ solve the semidefinite program for $m$ bags, of which $s$ are split. The better
    of $\mathrm{pos}\langle Ax, g \rangle$ and $\mathrm{pos}(-\langle Ax, g \rangle)$ satisfies at
    least $\tau = s/2 + (m - s)/4$ bags in expectation. We read a single point $x$ as the pair
    $\{x, x\}$, so that it needs $x^T R x > 0$.
    """,
    source="Saket (2021), the main algorithm",
    uses=["llp-hyperplane-rounding"],
    unchecked="Instances and solutions other than those drawn.",
)

# Here a and b are the mean chances that h separates a split bag, and any other bag.
claim.states(
    "a s + (1 - b) (m - s)/2 >= s/2 + (m - s)/4",
    given=["0 <= s <= m", "a >= 1/2", "b <= 1/2"],
    name="special_bags_add_up_to_tau",
    mutants={"3.99 for 4": "a s + (1 - b) (m - s)/2 >= s/2 + (m - s)/3.99"},
)

DRAWS = 4000


def feasible_instance(m: int, rank: int, rng: np.random.Generator) -> tuple[Bags, np.ndarray]:
    """A random factor, and random pairs with proportions that make it a solution."""
    points, factor = rng.standard_normal((2 * m, 3)), rng.standard_normal((rank, 4))
    images = points @ factor[:, :-1].T + factor[:, -1]
    obtuse = (images[::2] * images[1::2]).sum(axis=1) < 0
    return Bags(points, np.full(m, 2), np.where(obtuse, 1, 2 * rng.integers(2, size=m))), factor


@claim.for_all(m=integers(1, 30), rank=integers(1, 4))
@claim.mutant("both satisfy every special bag", {"2, 1": "2, 2"})
def the_two_counts_add_up(m: int, rank: int, rng: np.random.Generator) -> Relation:
    """In every draw, h and −h together count a special split bag twice, and another one once."""
    bags, factor = feasible_instance(m, rank, rng)
    h = random_halfspace(factor, rng)
    labels = h.labels(bags.points)
    special = (labels[bags.first] != labels[bags.last]) == bags.is_split
    credits = np.where(bags.is_split, 2, 1)
    return equal(bags.satisfied(h) + bags.satisfied(-h), int(credits[special].sum()))


@claim.for_all(m=integers(1, 12), rank=integers(1, 4))
@claim.mutant("0.251 of the other bags", {"Fraction(m - s, 4)": "Fraction(251, 1000) * (m - s)"})
@claim.budget(cases=40)
def the_mean_exceeds_tau(m: int, rank: int, rng: np.random.Generator) -> Iterator[Relation]:
    """The mean count of h, with no sampling: for a random solution, and for a barely valid one."""
    for bags, factor in (feasible_instance(m, rank, rng), tight_family(m, m // 2)):
        s = bags.n_split
        tau = Fraction(s, 2) + Fraction(m - s, 4)
        yield less_than(tau, expected_count(bags, factor), label="mean")
        yield equal(bags.rounding_bound, tau, label="the library's τ")


@claim.for_each(rank=[2, 4])
@claim.mutant("h satisfies every bag that it keeps together", {"formula =": "formula = 2 *"})
@claim.mutant(
    "a Gaussian of mean 0.2", {"in range(DRAWS)])": "in range(DRAWS)]) + 0.2 * tall.sum(axis=0)"}
)
def draws_have_that_mean(rank: int, rng: np.random.Generator) -> Iterator[Relation]:
    """The library's draws against the formula, on bags of which none is split."""
    for bags, factor in (feasible_instance(60, rank, rng), tight_family(rank, 0, cosine=0.5)):
        bags = bags.select(~bags.is_split)
        tall = np.repeat(factor, 64, axis=0) / 8  # the same R, on which a bias in g adds up
        normals = np.array([random_halfspace(tall, rng).lifted for _ in range(DRAWS)])
        shares = [bags.count(scores) / len(bags) for scores in normals @ bags.lifted.T]
        formula = float(expected_count(bags, factor)) / len(bags)
        yield equal(mean_of(shares, 0, 1), formula, atol=0.08)


@claim.for_all(
    drawn=st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3), st.booleans()), min_size=2)
)
@claim.mutant(
    "single points need no constraint",
    {"x * y != 0": "x * y != 0 or x == y"},
    at={"drawn": [(1, -1, True), (0, 0, True), (0, 0, True), (0, 0, True)]},
)
@claim.mutant(
    "the inequalities need not be strict",
    {"if x * y != 0": ""},
    at={"drawn": [(0, -1, True), (0, 1, True), (0, 0, True), (0, 0, True), (0, 0, True)]},
)
def at_rank_one_every_draw_reaches_tau(
    drawn: list[tuple[int, int, bool]], rng: np.random.Generator
) -> Relation:
    """On the line with Ax = x, where h is pos(x) or its opposite and nothing is left to chance."""
    admitted = [({x, y}, x * y < 0, label) for x, y, label in drawn if x * y != 0]
    assume(admitted)
    bags = Bags.of(
        *[(sorted(bag), 1 if split else label * len(bag)) for bag, split, label in admitted]
    )
    found = round_once(bags, np.array([[1.0, 0.0]]), rng)
    return at_least(bags.satisfied(found), bags.rounding_bound)
