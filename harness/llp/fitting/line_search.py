"""Exact line searches on the count, which is constant between the crossings of points."""

import numpy as np

from harness.llp.bags import Bags
from harness.llp.frame import Frame
from harness.llp.halfspace import Halfspace

LINE_SEARCHES = 30


def climb(bags: Bags, frame: Frame, normal: np.ndarray) -> np.ndarray:
    """Exact line searches that move a wrong point across, and the nearest others least."""
    rows, scores = frame.rows, frame.rows @ normal
    tried = np.zeros(len(rows), dtype=bool)
    for _ in range(LINE_SEARCHES):
        wrong = np.flatnonzero(((scores > 0) != bags.likeliest_labels(scores)) & ~tried)
        if len(wrong) == 0:
            break
        row = wrong[np.abs(scores[wrong]).argmin()]
        tried[row] = True
        near = rows[np.argsort(np.abs(scores))[: frame.dimension]]
        direction = np.linalg.solve(near.T @ near + 1e-2 * np.eye(frame.dimension), rows[row])
        moved = normal + best_step(bags, scores, rows @ direction) * direction
        if bags.count(moved_scores := rows @ moved) > bags.count(scores):
            normal, scores = moved, moved_scores
    return normal


def with_best_offset(bags: Bags, halfspace: Halfspace) -> Halfspace:
    """Choose the offset in the caller's coordinates, where no back-transformation can blur it."""
    coef = halfspace.coef / (np.abs(halfspace.coef).max() or 1)
    scores = bags.points @ coef
    return Halfspace(coef, -best_step(bags, scores, -np.ones(len(scores))))


def best_step(bags: Bags, scores: np.ndarray, change: np.ndarray) -> float:
    """The t at which scores + t·change satisfies the most bags, by one sweep over the crossings."""
    moving = np.flatnonzero(change)
    crossings = -scores[moving] / change[moving]
    order = np.argsort(crossings)
    crossings, moving = crossings[order], moving[order]

    # Follow each bag's surplus of positives through its own crossings, from t = -∞.
    surplus = bags.totals(np.where(change == 0, scores > 0, change < 0)) - bags.positives
    by_bag = np.argsort(bags.owner[moving], kind="stable")
    owner, jumps = bags.owner[moving[by_bag]], np.sign(change[moving[by_bag]])
    net = bags.totals(np.sign(change))
    after = surplus[owner] + np.cumsum(jumps) - (np.cumsum(net) - net)[owner]
    gains = np.empty(len(moving))
    gains[by_bag] = 1.0 * (after == 0) - (after == jumps)

    beyond = 1 + 2 * np.abs(crossings).max(initial=0)
    low, high = np.append(-beyond, crossings), np.append(crossings, beyond)
    middles = np.where((low + high) / 2 < high, (low + high) / 2, low)
    counts = np.where(low < high, np.append(0, np.cumsum(gains)), -np.inf)
    best = middles[counts == counts.max()]
    return float(best[np.abs(best).argmin()])
