"""ReLU needs degree of order ε^{−2q/(q+1)} in L^q: 1/ε in L1, and ε^{−4/3} in L2.

Polynomials of degree d resolve lengths of about 1/√d. The kink thus leaves an error of that height
on an interval of that length, whose L^q norm is d^{−(q+1)/2q}.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import accumulate

import numpy as np
from flint import arb

from harness import Claim, Relation, at_least, at_most, equal, integers, reals
from harness.gaussian import approximate_degree, best_approximation
from harness.gaussian.approximation.discretized.lq_distance import lq_distance
from harness.gaussian.expansion.activations import relu_l2_error, relu_weights
from harness.gaussian.hermite import hermite_values

claim = Claim(
    "relu-degree",
    statement=r"""Let $E_q$ be the least $L^q$ error of $\max(x, 0)$ at degree $d \ge 2$. For
    $1 \le q \le 2$, wherever we computed it, $0.2 \le (d+1)^{(q+1)/(2q)} E_q \le 0.32$. For $q = 1$
    the lower constant is $0.23$. The constants are ours, and we have not proved them.""",
    source="Diakonikolas, Kane, Pittas, Zarifis (2021), Corollary 5.2",
    uses=["ganzburg-limit"],
    unchecked="""All d: the constants are computed, up to degree 50 in L1 and 2,000 in L2. Between
    those norms the error is that of a grid, up to degree 40.""",
)

LOW, LOW_IN_L1, HIGH = Fraction("0.2"), Fraction("0.23"), Fraction("0.32")


@claim.for_each(d=[2, 3, 4, 5, 10, 21, 50])
@claim.mutant("0.24 for 0.23", {"LOW_IN_L1": "0.24"})
@claim.mutant("0.31 for 0.32", {"HIGH": "0.31"})
def l1_error_falls_like_one_over_d(d: int) -> Iterator[Relation]:
    """At seven degrees up to 50, both bounds hold at q = 1 for the certified optimum."""
    scaled = (d + 1) * best_approximation("relu(x)", d).enclosure
    yield at_least(scaled, LOW_IN_L1, label="lower bound")
    yield at_most(scaled, HIGH, label="upper bound")


@claim.check
@claim.mutant("0.21 for 0.2", {"LOW": "0.21"})
@claim.mutant("degree 1 too", {"range(2,": "range(1,"})
def l2_error_falls_like_the_three_quarters_power() -> Iterator[Relation]:
    """At every degree from 2 to 2,000, both bounds hold for the tail of the Hermite weights."""
    errors = [(1 / 2 - kept).sqrt() for kept in accumulate(relu_weights(2000))]
    scaled = [arb(d + 1).root(4) ** 3 * errors[d] for d in range(2, 2001)]
    yield at_least(reduce(arb.min, scaled), LOW, label="lower bound")
    yield at_most(reduce(arb.max, scaled), HIGH, label="upper bound")


@claim.for_all(d=integers(2, 40), q=reals(1.05, 2))
@claim.mutant("the exponent 1/q", {"(q + 1) / (2 * q)": "1 / q"}, at={"d": 40, "q": 2.0})
@claim.budget(cases=40)
def other_norms_interpolate(d: int, q: float) -> Iterator[Relation]:
    """Up to degree 40, both bounds hold for q between 1 and 2."""
    lower, upper = lq_distance(lambda x: np.maximum(x, 0), d, q)
    scale = (d + 1) ** ((q + 1) / (2 * q))
    yield at_least(scale * lower, LOW, label="lower bound")
    yield at_most(scale * upper, HIGH, label="upper bound")
    yield equal(lower, upper, rtol=0.01, label="the grid's two bounds")


@claim.for_each(d=[0, 1, 2, 5, 20])
@claim.mutant("the tail starts one degree later", {"(d)": "(d + 1)"})
def three_routes_give_the_l2_error(d: int) -> Iterator[Relation]:
    """At five degrees up to 20, the closed form agrees with the general solver and the grid."""
    error = relu_l2_error(d)
    yield equal(
        best_approximation("relu(x)", d, norm=2).enclosure, error, atol=1e-14, label="solver"
    )
    yield equal(lq_distance(lambda x: np.maximum(x, 0), d, 2)[1], error, rtol=0.02, label="grid")


@claim.for_each(epsilon=[0.1, 0.01, 0.0015])
@claim.mutant(
    "a tenth more error needs the same degree", {'"relu(x)", epsilon': '"relu(x)", 1.1 * epsilon'}
)
def the_least_l2_degree_follows_the_closed_form(epsilon: float) -> Relation:
    """The search ends where the tail of the Hermite weights first falls to ε², near (0.2/ε)^{4/3}."""
    d = approximate_degree("relu(x)", epsilon, norm=2, certify=False)
    return at_most([relu_l2_error(d), epsilon], [epsilon, relu_l2_error(d - 1)])


@claim.for_each(q=[1.001, 1.5, 2])
@claim.mutant("the L2 norm serves for every q", {"moment ** (1 / q)": "1"})
def the_grid_gives_the_norms_of_odd_functions(q: float) -> Iterator[Relation]:
    """By symmetry their best constant is 0. Here E|x|^q = 2^{q/2}·Γ((q + 1)/2)/√π."""
    moment = 2 ** (q / 2) * math.gamma((q + 1) / 2) / math.sqrt(math.pi)
    yield equal(lq_distance(lambda x: x, 0, q), [moment ** (1 / q)] * 2, rtol=2e-3, label="x")
    lower, upper = lq_distance(np.sign, 0, q)
    yield equal(upper, 1, rtol=1e-8, label="sign, whose jump is on an edge of the grid")
    yield equal(lower, upper, rtol=1e-3, label="the gap at which the solver stops")


def half_line_rule() -> tuple[np.ndarray, np.ndarray]:
    """Points and Gaussian weights: a Gauss-Legendre rule on [0, 10], and its mirror image."""
    nodes, weights = np.polynomial.legendre.leggauss(40)
    x = 5 * np.concatenate([nodes - 1, nodes + 1])
    return x, 5 * np.tile(weights, 2) * np.exp(-x * x / 2) / math.sqrt(2 * math.pi)


@claim.for_each(d=[0, 2, 5])
@claim.mutant("the residual itself has norm 1", {"best.witness": "best.residual"})
def the_l2_witness_is_the_unit_residual(d: int) -> Iterator[Relation]:
    """By quadrature it has norm 1, no part of degree at most d, and correlation E_2 with ReLU."""
    best, error = best_approximation("relu(x)", d, norm=2), relu_l2_error(d)
    x, dx = half_line_rule()
    g = best.witness(x)
    yield equal(dx @ (g * g), 1, label="norm")
    yield equal(hermite_values(x, d) @ (g * dx), 0, atol=1e-9, label="moments")
    yield equal(dx @ (g * np.maximum(x, 0)), float(error), label="correlation")
    yield at_most([best.lower, error], [error, best.upper], label="bounds")
    yield equal([best.lower, best.upper, best.error], float(error), label="narrow")
