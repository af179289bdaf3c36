"""The linear program that satisfies every monochromatic bag."""

import numpy as np
from scipy.optimize import linprog

from harness.llp.bags import Bags
from harness.llp.errors import NoCertificateError
from harness.llp.frame import Frame
from harness.llp.halfspace import Halfspace

RESCALINGS = 5
ROWS_PER_DIMENSION = 8  # constraints added in one round


def solve_monochromatic(bags: Bags) -> Halfspace:
    """A halfspace that satisfies all monochromatic bags, whose points have known labels y = ±1.

    Solves y(<r, x> + c) > 0 by maximizing the least margin over a box. A margin too small for
    the solver is magnified by whitening on the rows that attain it.
    """
    if bags.is_split.all():
        return Halfspace(np.zeros(bags.points.shape[1]), 1.0)
    known = bags.select(~bags.is_split)
    signs = np.where(known.positives[known.owner] > 0, 1.0, -1.0)
    frame = Frame.of(known.points)
    for _ in range(RESCALINGS):
        normal, tight = widest_margin(signs[:, None] * frame.rows)
        halfspace = frame.halfspace(normal)
        if known.satisfied(halfspace) == len(known):
            return halfspace
        frame = frame.focused(tight)
    raise NoCertificateError("Found no halfspace that satisfies all the monochromatic bags.")


def widest_margin(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Maximize t subject to rows @ w >= t and |w| <= 1, adding violated rows until t > 0 holds.

    Returns w and the rows that hold t down.
    """
    n, k = rows.shape
    batch = ROWS_PER_DIMENSION * k
    working = np.arange(0, n, max(1, n // batch))
    while True:
        result = linprog(
            c=np.append(np.zeros(k), -1),
            A_ub=np.column_stack([-rows[working], np.ones(len(working))]),
            b_ub=np.zeros(len(working)),
            bounds=[(-1, 1)] * k + [(None, None)],
        )
        if result.x is None:
            raise NoCertificateError(f"The LP solver gave no answer: {result.message}")
        margins = rows @ result.x[:-1]
        violated = np.flatnonzero(margins <= 0)
        if len(violated) == 0 or margins[working].min() <= 0:
            return result.x[:-1], working[result.ineqlin.marginals != 0]
        working = np.append(working, violated[np.argsort(margins[violated])[:batch]])
