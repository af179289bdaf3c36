"""The canonical L1 nodes of the Gaussian.

For each N, one function with values ±1 and N sign changes is orthogonal to all polynomials of
degree below N. Its sign changes play the part that Chebyshev's nodes play on an interval.
"""

import math

import numpy as np
from flint import arb, arb_mat, ctx
from scipy.special import roots_hermite

from harness.gaussian.approximation.moments import hermite_moments, precision, step_moments
from harness.gaussian.approximation.solver.basis import alternating_signs, basis_values
from harness.gaussian.approximation.solver.solution import step_function
from harness.gaussian.approximation.solver.threshold import balance
from harness.gaussian.balls import ball_density, ball_sqrt
from harness.gaussian.functions.steps import StepFunction
from harness.gaussian.hermite import hermite_sequence

MAX_ORDER = 300
_BITS_PER_STEP = 32  # a cautious estimate of what a step with a float Jacobian gains


def canonical_witness(order: int, digits: int = 16) -> StepFunction:
    """The ±1 function of this order that is +1 on the far right, with its edges to `digits`."""
    nodes = _approximate_nodes(order, math.ceil(3.5 * digits))
    return step_function(nodes, _signs(order))


def canonical_nodes(order: int, digits: int = 30) -> list[arb]:
    """Balls of radius at most 10^-digits, proved to hold the sign changes of that function."""
    # Ball arithmetic inflates the recurrence's error by up to a bit a degree.
    bits = math.ceil(3.5 * digits) + order + 16
    centers = _approximate_nodes(order, bits + 8)
    with ctx.workprec(precision(order, bits)):
        box = [arb(x, arb((1, -bits))) for x in centers]
        signs = _signs(order)
        columns = [
            list(
                hermite_sequence(
                    x * ball_sqrt(2), order - 1, weight=-2 * sign * ball_density(x), sqrt=ball_sqrt
                )
            )
            for x, sign in zip(box, signs[1:], strict=True)
        ]
        moments = arb_mat(order, 1, _moments(centers))
        steps = arb_mat(columns).transpose().solve(moments, nonstop=True).entries()
        nodes = [x - step for x, step in zip(centers, steps, strict=True)]
    # An interval Newton step that lands inside its box proves one solution, and only one, there.
    if not all(outer.contains_interior(inner) for outer, inner in zip(box, nodes, strict=True)):
        raise ArithmeticError(f"the canonical nodes of order {order} could not be certified")
    return nodes


def _signs(order: int) -> list[float]:
    return alternating_signs(order, (-1) ** order).tolist()


def _moments(nodes: list[arb]) -> list[arb]:
    powers = step_moments(nodes, [arb(sign) for sign in _signs(len(nodes))], len(nodes) - 1)
    return hermite_moments(powers, ball_sqrt(2))


def _approximate_nodes(order: int, bits: int) -> list[arb]:
    if not (isinstance(order, int | np.integer) and 1 <= order <= MAX_ORDER):
        raise ValueError(f"the order must be an integer from 1 to {MAX_ORDER}, not {order!r}")
    floats = roots_hermite(order)[0]
    balance(floats, np.arange(order))
    inverse = np.linalg.inv(basis_values(floats, order - 1) * np.diff(_signs(order)))
    nodes = [arb(x) for x in floats.tolist()]
    with ctx.workprec(precision(order, bits)):
        for _ in range(bits // _BITS_PER_STEP):
            moments = _moments(nodes)
            unit = sum(map(abs, moments), arb(0)).upper() + arb((1, -ctx.prec))
            steps = inverse @ [float(e / unit) for e in moments]
            nodes = [x + unit * step for x, step in zip(nodes, steps.tolist(), strict=True)]
            nodes = [
                ((a.mid() - b.mid()) / 2).mid() for a, b in zip(nodes, reversed(nodes), strict=True)
            ]
    return nodes
