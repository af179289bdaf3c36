"""The semidefinite program has a solution of rank one.

Append a 1 to each point, and let r be the normal of a halfspace that satisfies all bags with a
margin. Then ⟨r, x⟩⟨r, y⟩ is negative in the split bags and positive in the others, and it equals
xᵀRy for R = rrᵀ. We read a single point as the pair {x, x}.
"""

import itertools
from collections.abc import Iterator
from fractions import Fraction

import cvxpy  # noqa: F401  (loaded once, for all checks)
import numpy as np
import sympy

from harness import Claim, Relation, at_most, equal, integers, reals
from harness.llp import (
    Bags,
    count_violations,
    planted_bags,
    solve_sdp_at_low_rank,
    solve_sdp_with_cvxpy,
)
from harness.llp.paper.sdp import required_signs, rule_out, widest_products

claim = Claim(
    "llp-sdp-feasible",
    statement=r"""
    If a halfspace with lifted normal $r$ satisfies all bags with a margin, then $R = rr^T$ is
    positive semidefinite, with $x^T R y < 0$ for each split bag $\{x, y\}$ and $x^T R y > 0$ for
    each other bag. Our additions: the converse fails, and under trace 1 the slack can be as small
    as the square of the margin.
    """,
    source="Saket (2021), the semidefinite program",
    uses=["llp-margin"],
    unchecked="That the solvers find a solution on every satisfiable instance.",
)

# The scores a and b of a split bag have opposite signs and the margin μ.
claim.states(
    "a b <= -mu^2",
    given=["mu > 0", "a >= mu", "b <= -mu"],
    name="a_split_bag_has_a_negative_product",
    mutants={"the margin for its square": "a b <= -mu", "one percent more": "a b <= -1.01 mu^2"},
)

RATIONAL = np.vectorize(Fraction, otypes=[object])


@claim.for_each(d=[2, 3, 5])
@claim.mutant("the diagonal of R is enough", {"r * r.T": "sympy.diag(*(r * r.T).diagonal())"})
def products_of_scores_are_linear_in_r(d: int) -> Relation:
    """In 2, 3 and 5 dimensions, xᵀ(rrᵀ)y = ⟨r, x⟩⟨r, y⟩ as polynomials."""
    r, x, y = (sympy.Matrix(sympy.symbols(f"{name}:{d}", real=True)) for name in "rxy")
    R = r * r.T
    return equal(sympy.expand(x.dot(R * y)), sympy.expand(r.dot(x) * r.dot(y)))


@claim.for_all(d=integers(1, 4), size=integers(1, 2))
@claim.mutant("no margin is needed", {".with_margin(bags.points)": ""})
def the_true_normal_is_a_solution(d: int, size: int, rng: np.random.Generator) -> Relation:
    """Integer points, some of which lie on the hyperplane until it is shifted."""
    bags, truth = planted_bags(30, d, rng, family="lattice", size=size)
    normal = truth.with_margin(bags.points).lifted
    return equal(count_violations(bags, normal[None, :]), 0)


def violations(bags: Bags, factor: np.ndarray) -> int:
    """How many products ⟨Ax, Ay⟩ have the wrong sign or none, in rational arithmetic."""
    images = RATIONAL(bags.lifted) @ RATIONAL(factor).T
    products = (images[bags.first] * images[bags.last]).sum(axis=1)
    return int(np.sum(np.where(bags.is_split, -products, products) <= 0))


@claim.for_each(rank=[1, 2, 3], tilt=[0.0, 2.0**-60, 0.1])
@claim.mutant("floats see every sign", {"violations(bags, A)": "violations(bags, A.round(9))"})
def the_library_counts_violations_exactly(
    rank: int, tilt: float, rng: np.random.Generator
) -> Relation:
    """For integer points and nearly integer factors, whose products are often zero or tiny."""
    bags, _ = planted_bags(100, 2, rng, family="lattice")
    A = rng.integers(-1, 2, (rank, 3)) + tilt * rng.integers(-1, 2, (rank, 3))
    A[0] = 1, tilt, 0
    return equal(count_violations(bags, A), violations(bags, A))


def as_written(bags: Bags) -> np.ndarray:
    """One call of cvxpy, on the caller's own coordinates."""
    x, y = bags.lifted[bags.first], bags.lifted[bags.last]
    return widest_products(x, required_signs(bags)[:, None] * y)[0]


@claim.for_each(margin=[None, 1e-2, 1e-4, 1e-6], s=[50, 100])
@claim.mutant("one unscaled call of cvxpy will do", {"solve_sdp_with_cvxpy": "as_written"})
def both_solvers_meet_the_strict_inequalities(
    margin: float | None, s: int, rng: np.random.Generator
) -> Iterator[Relation]:
    """The signs of ⟨Ax, Ay⟩ for the returned factor A, recomputed here."""
    bags, _ = planted_bags(100, 3, rng, n_split=s, margin=margin)
    yield equal(violations(bags, solve_sdp_at_low_rank(bags)), 0, label="at low rank")
    yield equal(violations(bags, solve_sdp_with_cvxpy(bags)), 0, label="with cvxpy")


@claim.check(margin=reals(0, 1), a=reals(0, 1))
@claim.mutant("the slack is of the order of the margin", {"margin**2": "margin"})
def the_slack_is_the_margin_squared(margin: sympy.Symbol, a: sympy.Symbol) -> Iterator[Relation]:
    """For the split bag {ε, −ε}, the best R of trace 1 has −xᵀRy = ε²."""
    b = sympy.Symbol("b", real=True)
    x, y = sympy.Matrix([margin, 1]), sympy.Matrix([-margin, 1])
    slack = sympy.expand(-x.dot(sympy.Matrix([[a, b], [b, 1 - a]]) * y))
    yield at_most(slack, margin**2, label="no R does better")
    yield equal(slack.subs(a, 1), margin**2, label="attained")


@claim.check
@claim.mutant("a feasible program means satisfiable bags", {"max(counts), 2": "max(counts), 3"})
def a_triangle_is_feasible_but_not_satisfiable() -> Iterator[Relation]:
    """The three pairs among three points cannot all be split, yet the program has a solution."""
    corners = [(0, 0), (1, 0), (0, 1)]
    bags = Bags.of(*[(pair, 1) for pair in itertools.combinations(corners, 2)])
    yield equal(violations(bags, solve_sdp_with_cvxpy(bags)), 0, label="violations")
    labellings = itertools.product([0, 1], repeat=3)
    counts = [sum(p != q for p, q in itertools.combinations(y, 2)) for y in labellings]
    yield equal(max(counts), 2, label="the best labelling")


@claim.for_each(weights=[(1, 1), (1, 3), (1, 9), (3, 1), (1, 7), (3, -1)])
@claim.mutant("any positive weights rule it out", {"0 < a * c - b * b": "0"})
def weights_can_rule_out_every_solution(weights: tuple[int, int]) -> Relation:
    """Two constraints xᵀRy > 0 clash if a sum with weights ≥ 0 is negative definite, by its minors."""
    x, y = np.eye(2), np.array([[-1.0, 2.0], [-1.0, -1.0]])
    total = np.einsum("i,ij,ik", np.maximum(weights, 0), x, y)
    (a, b), (_, c) = total + total.T
    return equal(int(rule_out(x, y, np.array(weights))), int(a < 0 < a * c - b * b))
