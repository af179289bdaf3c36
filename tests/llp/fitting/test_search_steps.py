"""The search recovers from a fault in any one step, so each step is also tested alone."""

import cvxpy as cp
import numpy as np
import pytest

from harness.llp import Halfspace, planted_bags
from harness.llp.fitting.annealing import PRIOR_SCORE, anneal, settle
from harness.llp.fitting.line_search import with_best_offset
from harness.llp.fitting.sharpening import MARGIN, nearest_with_labels
from harness.llp.frame import Frame
from harness.llp.paper.starts import spectral_starts


def planted(m, d, **options):
    bags, truth = planted_bags(m, d, np.random.default_rng(0), **options)
    return bags, truth, Frame.of(bags.points)


def test_the_free_energy_is_the_least_over_soft_labels():
    bags, _, frame = planted(12, 3, size=4, n_split=12)
    normal, energy = settle(bags, frame, np.ones(4), 0.5)
    z, q = frame.leverage * (frame.rows @ normal), cp.Variable(48)
    inner = cp.Minimize(-q @ z - 0.5 * cp.sum(cp.entr(q) + cp.entr(1 - q)))
    least = cp.Problem(inner, [cp.sum(q.reshape((12, 4), "C"), axis=1) == bags.positives]).solve()
    penalty = normal @ frame.prior @ normal / PRIOR_SCORE**2 / 2
    assert energy == pytest.approx(np.logaddexp(0, z).sum() + least + penalty, abs=1e-3)


def test_the_nearest_normal_solves_its_quadratic_program():
    bags, truth, frame = planted(100, 4)
    anchor, labels = anneal(bags, frame), truth.labels(bags.points) == 1
    move = cp.Variable(5)
    margins = cp.multiply(np.where(labels, 1, -1) * frame.leverage, frame.rows @ (anchor + move))
    cp.Problem(cp.Minimize(cp.norm(move)), [margins >= MARGIN, move @ anchor == 0]).solve()
    assert np.linalg.norm(move.value) > 0.1
    assert nearest_with_labels(frame, anchor, labels) == pytest.approx(
        anchor + move.value, abs=1e-3
    )


@pytest.mark.parametrize("size", [2, 10])
def test_the_spectral_start_points_along_the_normal(size):
    bags, truth, frame = planted(2000, 10, size=size, n_split=2000)
    found = frame.halfspace(spectral_starts(bags, frame)[0]).coef
    assert abs(found @ truth.coef) / np.linalg.norm(found) > 0.99


def test_the_best_offset_is_found_from_any_other():
    bags, truth, _ = planted(200, 3, size=3)
    assert bags.satisfied(with_best_offset(bags, Halfspace(truth.coef, 50.0))) == 200
