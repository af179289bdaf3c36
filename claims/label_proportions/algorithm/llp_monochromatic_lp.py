"""A linear program satisfies every bag whose labels agree.

A proportion of 0 or 1 gives away the label y = ±1 of each point in the bag. Some halfspace has
these labels with a margin, so after scaling y(⟨r, x⟩ + c) ≥ 1 is feasible, and any solution
reproduces them. With single points only, this is how halfspaces are PAC learned.
"""

import itertools
from collections.abc import Callable, Iterator

import numpy as np
from hypothesis import strategies as st

from harness import Claim, Relation, at_least, equal, integers
from harness.llp import Bags, Halfspace, planted_bags, solve_monochromatic
from harness.llp.instances import FAMILIES

claim = Claim(
    "llp-monochromatic-lp",
    statement=r"""
    If some halfspace satisfies $m$ bags, of which $s$ are split, then a linear program finds one
    that satisfies the other $m - s$. In particular it satisfies all bags of a single point.
    """,
    source="Saket (2021), the trivial algorithm",
    uses=["llp-margin"],
    unchecked="Polynomial running time, and generalization under every distribution.",
)


def zero(bags: Bags) -> Halfspace:
    return Halfspace(np.zeros(bags.points.shape[1]), 0)


def through_the_origin(bags: Bags) -> Halfspace:
    return Halfspace(solve_monochromatic(bags).coef, 0)


@claim.for_each({"d": 1, "known": 4}, {"d": 2, "known": 14}, {"d": 3, "known": 104})
@claim.mutant("margins of 0 suffice, so zero is a solution", solve=zero)
@claim.mutant("the offset can be dropped", solve=through_the_origin)
def every_threshold_function_of_the_cube_is_recovered(
    d: int, known: int, solve: Callable[[Bags], Halfspace] = solve_monochromatic
) -> Iterator[Relation]:
    """All of the 4, 14 and 104 threshold functions on {0, 1}ᵈ, from bags of one point."""
    cube = np.array(list(itertools.product([0.0, 1.0], repeat=d)))
    weights = itertools.product(range(-2, 3), repeat=d)
    tables = {tuple(cube @ r > c) for r in weights for c in range(-7, 7)}
    yield equal(len(tables), known, label="threshold functions")
    for table in sorted(tables):
        bags = Bags.labelled(cube, table, [1] * 2**d)
        yield equal(bags.satisfied(solve(bags)), 2**d, label="points")


@claim.for_all(
    family=st.sampled_from(list(FAMILIES)),
    size=integers(2, 5),
    s=integers(1, 20),
    others=integers(0, 60),
    margin=st.sampled_from([None, 1e-6]),
)
@claim.mutant(
    "the split bags come for free",
    count_split=True,
    at={"family": "gaussian", "size": 2, "s": 1, "others": 0, "margin": None},
)
@claim.budget(cases=60)
def all_monochromatic_bags_are_satisfied(
    family: str,
    size: int,
    s: int,
    others: int,
    margin: float | None,
    rng: np.random.Generator,
    count_split: bool = False,
) -> Relation:
    """Planted bags of any size, with repeated points, ties and tiny margins among them."""
    bags, _ = planted_bags(s + others, 4, rng, family=family, size=size, n_split=s, margin=margin)
    counted = ~bags.is_split | count_split
    labels = solve_monochromatic(bags).labels(bags.points)
    return at_least(int(bags.matches(labels)[counted].sum()), others + s * count_split)
