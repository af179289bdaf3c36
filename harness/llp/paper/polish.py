"""Alternate between guessing the labels and fitting them with a wide margin."""

from collections.abc import Iterator

import numpy as np

from harness.llp.bags import Bags
from harness.llp.frame import Frame
from harness.llp.paper.starts import best_start

FIRST_RIDGE = 0.25
RIDGE_DECAY = 0.4
MAX_STEPS = 50
HALVINGS = 12
STALL = 1e-3  # relative gain in the loss
REFOCUSINGS = 5


def polished_normals(bags: Bags, frame: Frame) -> Iterator[tuple[Frame, np.ndarray]]:
    """Polish the best start. While bags are missed, whiten on their points and start afresh.

    A nearly right normal misses the bags that are nearest to the true boundary. Whitening on
    them stretches the true normal, and turns margins of 1e-6 into ordinary ones.
    """
    prior = frame.prior
    for _ in range(1 + REFOCUSINGS):
        normal = polish(bags, frame.rows, best_start(bags, frame), prior)
        yield frame, normal
        missed = ~bags.matches(frame.rows @ normal > 0)
        if not missed.any():
            return
        frame, prior = frame.focused(missed[bags.owner]), np.eye(frame.dimension)


def polish(bags: Bags, rows: np.ndarray, normal: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """The normal with the best count on a path from strong to weak regularization.

    Each step gives every bag its likeliest labels y, and takes a Newton step on
    Σ max(0, 1 - y<w, x>)² + ridge · w'Pw. The first normal to satisfy all bags ends the path, so
    among equally good fits this returns a strongly regularized one.
    """
    scores = rows @ normal
    scale = 2 / max(np.abs(scores).mean(), np.finfo(float).tiny)
    normal, scores = scale * normal, scale * scores
    best, best_count, last_loss = normal, -1, np.inf
    for ridge in FIRST_RIDGE * RIDGE_DECAY ** np.arange(MAX_STEPS):
        signs = np.where(bags.likeliest_labels(scores), 1.0, -1.0)
        normal, scores, loss = newton_step(rows, signs, normal, scores, ridge * prior)
        satisfied = bags.count(scores)
        if satisfied > best_count:
            best, best_count = normal, satisfied
        stalled = max(last_loss - loss, ridge * normal @ prior @ normal) < STALL * loss
        if satisfied == len(bags) or stalled:
            break
        last_loss = loss
    return best


def newton_step(
    rows: np.ndarray, signs: np.ndarray, normal: np.ndarray, scores: np.ndarray, penalty: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """One damped step on the squared hinge. Returns the new normal, its scores and its loss."""

    def loss(normal: np.ndarray, scores: np.ndarray) -> float:
        shortfall = np.maximum(1 - signs * scores, 0)
        return float(shortfall @ shortfall + normal @ penalty @ normal)

    inside = np.flatnonzero(signs * scores < 1)
    active = rows[inside]
    hessian = active.T @ active + penalty
    hessian.flat[:: len(hessian) + 1] *= 1 + 1e-14  # never singular in floats
    descent = (signs[inside] - scores[inside]) @ active - penalty @ normal
    step = np.linalg.solve(hessian, descent)
    change, before = rows @ step, loss(normal, scores)
    for length in 0.5 ** np.arange(HALVINGS):
        trial = normal + length * step, scores + length * change
        if (after := loss(*trial)) < before:
            return *trial, after
    return normal, scores, before
