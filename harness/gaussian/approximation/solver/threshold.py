"""One jump: Newton's method on the witness alone, then interpolation.

The witness is ±1 with degree + 2 sign changes, one of them at the jump. The others are fixed by
orthogonality, and the best polynomial interpolates f at them: by Rolle's theorem f − p then has no
other root.
"""

from itertools import pairwise

import numpy as np
from flint import arb

from harness.gaussian.approximation.model.cells import Model
from harness.gaussian.approximation.polynomial import Polynomial
from harness.gaussian.approximation.solver.basis import (
    Array,
    alternating_signs,
    basis_values,
    sign_moments,
)
from harness.gaussian.approximation.solver.solution import Solution
from harness.gaussian.functions.normal import normal_cdf

_MAX_STEPS = 60
_LAST_STEP = 1e-9  # convergence is quadratic, so the error after it is at rounding level
_NEGLIGIBLE_MOMENT = 1e-15
_OUTERMOST = 0.95
_ESCAPED = 1e-17
_CENTRAL = 1e-13


def single_jump(model: Model) -> tuple[arb, arb, arb] | None:
    """The place of the jump and the values before and after it, if that is all the model has."""
    cells = [cell for cell in model.cells if float(cell.low) < float(cell.high)]
    if any(cell.polynomial.degree() > 0 for cell in cells):
        return None
    changes = [
        (after.low, before.polynomial[0], after.polynomial[0])
        for before, after in pairwise(cells)
        if before.polynomial[0] != after.polynomial[0]
    ]
    return changes[0] if len(changes) == 1 else None


def solve_threshold(jump: arb, before: arb, after: arb, degree: int, bits: int) -> Solution | None:
    """The solution, unless the jump lies so far out that no sign change can reach it."""
    t = float(jump)
    if abs(t) < _CENTRAL and degree % 2 == 0:  # by symmetry the top degree is of no use
        degree -= 1
    found = _witness_through(t, degree) if degree >= 0 else None
    if found is None:
        return None
    nodes, pinned = found
    free = np.delete(np.arange(degree + 2), pinned)

    # Fit the indicator of the lighter side, so that a far jump keeps its relative accuracy.
    side, level, height = (1, before, after - before) if t >= 0 else (-1, after, before - after)
    values = basis_values(nodes[free], degree)
    target = values[0] * (side * nodes[free] > side * t)
    coefficients = np.linalg.solve(values.T, target)
    signs = alternating_signs(len(nodes), (-1) ** (pinned + 1) * float((after - before).sgn()))
    ends = np.abs(np.diff(normal_cdf(-side * np.concatenate([[-np.inf], nodes, [np.inf]]))))
    lighter = slice(pinned + 1, None) if side > 0 else slice(pinned + 1)
    edges = [jump if j == pinned else arb(x) for j, x in enumerate(nodes.tolist())]
    return Solution(
        Polynomial((level,), bits=bits).plus(coefficients, height),
        abs(float(height) * float(signs[lighter] @ ends[lighter])),
        tuple(edges),
        tuple(signs.tolist()),
        tuple(free.tolist()) if target.any() else (),  # else a constant is best
    )


def _witness_through(t: float, degree: int) -> tuple[Array, int] | None:
    """The sign changes, and which of them is t. They start from the zeros of H_{degree+2}."""
    from scipy.special import roots_hermite  # slow to import, and only a single jump needs it

    zeros = roots_hermite(degree + 2)[0]
    if abs(t) > _OUTERMOST * zeros[-1]:
        return None
    for pinned in np.abs(zeros - t).argsort()[:2].tolist():
        fade = np.exp(-2 * (zeros - zeros[pinned]) ** 4 / (2 * degree + 4) ** 2)
        nodes = zeros + (t - zeros[pinned]) * fade
        nodes[pinned] = t
        if balance(nodes, np.delete(np.arange(degree + 2), pinned)):
            return nodes, pinned
    return None


def balance(nodes: Array, free: Array) -> bool:
    """Move the free nodes, in place, until the ±1 function that changes sign at all the nodes is
    orthogonal to the polynomials of degree below their number. Say whether that succeeded."""
    signs = alternating_signs(len(nodes), 1)
    step = np.zeros(len(nodes))
    for _ in range(_MAX_STEPS):
        values = basis_values(nodes, len(free) - 1)
        moments = sign_moments(nodes, signs, values)
        if np.abs(moments).max() < _NEGLIGIBLE_MOMENT:
            return True
        if np.abs(values[-1, [0, -1]]).min() < _ESCAPED:  # an outer node is running to infinity
            return False
        step[free] = np.linalg.solve(values[:, free], moments) / np.diff(signs)[free]
        # No gap shrinks by more than half, and no node moves by more than a half.
        excess = 2 * np.concatenate([-np.diff(step) / np.diff(nodes), np.abs(step)]).max()
        nodes += step / max(1, excess)
        if (np.abs(step * values[-1]).max() < _LAST_STEP / len(nodes)) and excess < 1e-3:
            return True
    return False
