"""The semidefinite program has a solution of rank one.

Append a 1 to each point, and let r be the normal of a halfspace that satisfies all bags with a
margin. Then ⟨r, x⟩⟨r, y⟩ is negative in the split bags and positive in the others, and it equals
xᵀRy for R = rrᵀ. We read a single point as the pair {x, x}.
"""

import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction

import cvxpy  # noqa: F401  (loaded once, for all checks)
import numpy as np
import sympy

from harness import Claim, Relation, at_least, equal, integers, less_than, reals
from harness.llp import (
    Bags,
    count_violations,
    planted_bags,
    solve_sdp_at_low_rank,
    solve_sdp_with_cvxpy,
)
from harness.llp.paper.sdp import required_signs, widest_products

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

Solver = Callable[[Bags], np.ndarray]


@claim.for_each(d=[2, 3, 5])
@claim.mutant("the diagonal of R is enough", diagonal=True)
def products_of_scores_are_linear_in_r(d: int, diagonal: bool = False) -> Relation:
    """xᵀ(rrᵀ)y = ⟨r, x⟩⟨r, y⟩, as polynomials."""
    r, x, y = (sympy.Matrix(sympy.symbols(f"{name}:{d}", real=True)) for name in "rxy")
    R = sympy.diag(*(r * r.T).diagonal()) if diagonal else r * r.T
    return equal(sympy.expand(x.dot(R * y)), sympy.expand(r.dot(x) * r.dot(y)))


@claim.for_all(d=integers(1, 4), size=integers(1, 2))
@claim.mutant("no margin is needed", with_margin=False)
def the_true_normal_is_a_solution(
    d: int, size: int, rng: np.random.Generator, with_margin: bool = True
) -> Relation:
    """Integer points, some of which lie on the hyperplane until it is shifted."""
    bags, truth = planted_bags(30, d, rng, family="lattice", size=size)
    normal = (truth.with_margin(bags.points) if with_margin else truth).lifted
    return equal(count_violations(bags, normal[None, :]), 0)


def as_written(bags: Bags) -> np.ndarray:
    x, y = bags.lifted[bags.first], bags.lifted[bags.last]
    return widest_products(x, required_signs(bags)[:, None] * y)[0]


@claim.for_each(margin=[None, 1e-2, 1e-4, 1e-6], s=[50, 100])
@claim.mutant("one unscaled call of cvxpy will do", solvers=(as_written,))
def both_solvers_meet_the_strict_inequalities(
    margin: float | None,
    s: int,
    rng: np.random.Generator,
    solvers: tuple[Solver, ...] = (solve_sdp_at_low_rank, solve_sdp_with_cvxpy),
) -> Iterator[Relation]:
    """The signs of ⟨Ax, Ay⟩ for the returned factor A, recomputed here in rational arithmetic."""
    bags, _ = planted_bags(100, 3, rng, n_split=s, margin=margin)
    rational = np.vectorize(Fraction, otypes=[object])
    for solve in solvers:
        images = rational(bags.lifted) @ rational(solve(bags)).T
        products = (images[bags.first] * images[bags.last]).sum(axis=1)
        yield less_than(0, min(np.where(bags.is_split, -products, products)), label=solve.__name__)


@claim.check(margin=reals(0, 1), a=reals(0, 1))
@claim.mutant("the slack is of the order of the margin", power=1)
def the_slack_is_the_margin_squared(
    margin: sympy.Symbol, a: sympy.Symbol, power: int = 2
) -> Iterator[Relation]:
    """For the split bag {ε, −ε}, the best R of trace 1 has −xᵀRy = ε²."""
    b = sympy.Symbol("b", real=True)
    x, y = sympy.Matrix([margin, 1]), sympy.Matrix([-margin, 1])
    slack = sympy.expand(-x.dot(sympy.Matrix([[a, b], [b, 1 - a]]) * y))
    yield at_least(sympy.factor(margin**power - slack), 0, label="no R does better")
    yield equal(slack.subs(a, 1), margin**power, label="attained")


@claim.check
@claim.mutant("a feasible program means satisfiable bags", best=3)
def a_triangle_is_feasible_but_not_satisfiable(best: int = 2) -> Iterator[Relation]:
    """The three pairs among three points cannot all be split, yet the program has a solution."""
    corners = [(0, 0), (1, 0), (0, 1)]
    bags = Bags.of(*[(pair, 1) for pair in itertools.combinations(corners, 2)])
    yield equal(count_violations(bags, solve_sdp_with_cvxpy(bags)), 0, label="violations")
    labellings = itertools.product([0, 1], repeat=3)
    counts = [sum(p != q for p, q in itertools.combinations(y, 2)) for y in labellings]
    yield equal(max(counts), best, label="the best labelling")
