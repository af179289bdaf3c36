"""The search recovers from a fault in any one step, so each step is also tested alone."""

import cvxpy as cp
import numpy as np
import pytest

from harness.llp import Halfspace, planted_bags
from harness.llp.fitting.line_search import with_best_offset
from harness.llp.fitting.sharpening import MARGIN, nearest_with_labels
from harness.llp.frame import Frame
from harness.llp.paper.starts import spectral_starts


def planted(m, d, **options):
    bags, truth = planted_bags(m, d, np.random.default_rng(0), **options)
    return bags, truth, Frame.of(bags.points)


def test_a_halfspace_keeps_its_scores_in_a_frame():
    bags, truth, frame = planted(100, 4, family="badly-scaled")
    scores = frame.leverage * (frame.rows @ frame.normal(truth))
    assert scores == pytest.approx(truth.scores(bags.points), abs=1e-9)


def test_the_nearest_normal_solves_its_quadratic_program():
    bags, truth, frame = planted(100, 4)
    anchor, labels = (
        frame.normal(Halfspace(4 * truth.coef + 1, 1.0)),
        truth.labels(bags.points) == 1,
    )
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
