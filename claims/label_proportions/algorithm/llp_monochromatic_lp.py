"""A linear program satisfies every bag whose labels agree.

A proportion of 0 or 1 gives away the label y = ±1 of each point in the bag. Some halfspace has
these labels with a margin, so after scaling y(⟨r, x⟩ + c) ≥ 1 is feasible, and any solution
reproduces them. With single points only, this is how halfspaces are PAC learned.
"""

import itertools
from collections.abc import Iterator

import numpy as np
from hypothesis import strategies as st

from harness import Claim, Relation, equal, integers
from harness.llp import Bags, planted_bags, solve_monochromatic
from harness.llp.instances import FAMILIES
from harness.llp.paper.monochromatic import widest_margin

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


@claim.for_each({"d": 1, "known": 4}, {"d": 2, "known": 14}, {"d": 3, "known": 104})
@claim.mutant(
    "margins of 0 suffice, so zero is a solution", {"h.coef + h.intercept": "np.zeros(d)"}
)
@claim.mutant("the offset can be dropped", {"h.intercept": "0"})
def every_threshold_function_of_the_cube_is_recovered(d: int, known: int) -> Iterator[Relation]:
    """All of the 4, 14 and 104 threshold functions on {0, 1}ᵈ, for d ≤ 3, from single points."""
    cube = np.array(list(itertools.product([0.0, 1.0], repeat=d)))
    weights = itertools.product(range(-2, 3), repeat=d)
    tables = {tuple(1 * (cube @ r > c)) for r in weights for c in range(-7, 7)}
    yield equal(len(tables), known, label="threshold functions")
    for table in sorted(tables):
        h = solve_monochromatic(Bags.labelled(cube, table, [1] * 2**d))
        yield equal(1 * (cube @ h.coef + h.intercept > 0), np.array(table), label="labels")


@claim.for_all(
    family=st.sampled_from(list(FAMILIES)),
    size=integers(2, 5),
    s=integers(1, 20),
    others=integers(0, 60),
    margin=st.sampled_from([None, 1e-6]),
)
@claim.mutant(
    "the split bags come for free",
    {"[~bags.is_split].sum()), others": ".sum()), s + others"},
    at={"family": "gaussian", "size": 2, "s": 1, "others": 0, "margin": None},
)
def all_monochromatic_bags_are_satisfied(
    family: str, size: int, s: int, others: int, margin: float | None, rng: np.random.Generator
) -> Relation:
    """Planted bags of any size, with repeated points, ties and tiny margins among them."""
    bags, _ = planted_bags(s + others, 4, rng, family=family, size=size, n_split=s, margin=margin)
    labels = solve_monochromatic(bags).labels(bags.points)
    return equal(int(bags.matches(labels)[~bags.is_split].sum()), others)


@claim.for_each(slope=[0.5, 1e-3], spare=[0, 100])
@claim.mutant("the margin is twice as wide", {"min(), slope": "min(), 2 * slope"})
def two_rows_hold_the_margin_down(slope: float, spare: int) -> Iterator[Relation]:
    """The rows (±1, s) sum to (0, 2s), so no w in the box has a margin above s. Others are slack."""
    rows = np.array([[0, 2.0]] * spare + [[1, slope], [0, 3], [-1, slope]])
    w, tight = widest_margin(rows)
    yield equal((rows @ w).min(), slope, rtol=1e-6, label="margin")
    yield equal(set(tight.tolist()), {spare, spare + 2}, label="the rows that attain it")
