import numpy as np
import pytest

from harness import sq

REDUCTION = sq.BooleanReduction("sign(x)", order=3)


def test_the_group_learner_finds_every_direction():
    experiment = sq.PackingExperiment(sq.BooleanReduction("sign(sin(3x))", 3), prime=7, degree=1)
    for hidden, direction in enumerate(experiment.directions):
        outcome = experiment.run(hidden, experiment.tolerance)
        np.testing.assert_allclose(outcome.hypothesis.direction, direction)
        assert outcome.decision == "planted" and outcome.queries <= 7


def test_under_the_null_each_group_is_asked_and_the_last_two_are_halved():
    outcome = sq.PackingExperiment(REDUCTION, prime=11).under_the_null
    assert (outcome.kills, outcome.decision) == (0, "null")
    assert outcome.queries == 21 + 7  # 1331 = 21·59 + 92


def test_the_critical_tolerance_is_the_largest_mean():
    experiment = sq.HermiteExperiment(REDUCTION, sq.direction_learner, dimension=9)
    means = sq.ExactOracle(REDUCTION.law([1] * 9)).correlate(sq.HermiteBasis(9, 3))
    assert experiment.critical_tolerance == pytest.approx(abs(means).max())


def test_a_sum_of_ridges_has_exact_means():
    total = sq.RidgeSum(sq.Ridge(np.sign, [[1, 0], [0.6, 0.8]]), weight=-0.5)
    law, overlap = sq.PlantedLaw(np.sign, [1, 0]), 2 / np.pi * np.arcsin(0.6)
    assert total([[1, 1], [1, -1]]).tolist() == [-1, 0]
    assert sq.ExactOracle(law).stat(sq.LabelTimes(total)) == pytest.approx(-(1 + overlap) / 2)
    assert law.squared_norm(total) == pytest.approx((1 + overlap) / 2)
    with pytest.raises(ValueError, match="must lie in"):
        sq.ExactOracle(law).stat(sq.LabelTimes(sq.RidgeSum(total.terms)))


def test_a_group_has_a_size():
    with pytest.raises(ValueError, match="size of a group"):
        sq.group_learner(sq.ExactOracle(REDUCTION.law([1, 0])), np.sign, np.eye(2), np.sign, 0)
