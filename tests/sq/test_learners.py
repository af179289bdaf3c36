import numpy as np
import pytest

from harness import sq
from harness.gaussian.functions.steps import StepFunction

U = np.array([1, -2, 4, 2]) / 5


def cubic(z):
    return z**3 - 3 * z


def test_scan_finds_the_planted_member():
    packing = sq.near_orthogonal_vectors(125, 25)
    oracle = sq.ExactOracle(sq.PlantedLaw(np.sign, packing[77]))
    found = sq.scan_learner(oracle, lambda z: 5 * z, packing)
    np.testing.assert_allclose(found(packing[77]), 5)
    assert oracle.queries == 125


def test_projection_reproduces_a_polynomial_label():
    law = sq.NoiselessLaw(cubic, U)
    x, y = law.sample(20, rng=0)
    np.testing.assert_allclose(sq.projection_learner(sq.ExactOracle(law), 3)(x), y, atol=1e-11)


def test_projection_on_an_exact_data_set():
    law = sq.FiniteLaw([[1, 1], [1, -1], [-1, 1], [-1, -1]], [3, -1, 3, -1])
    assert sq.projection_learner(sq.ExactOracle(law), 1).coefficients.tolist() == [1, 0, 2]


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("degree", [3, 5])
def test_direction_and_its_sign_are_recovered(side, degree):
    oracle = sq.ExactOracle(sq.NoiselessLaw(cubic, side * U))
    np.testing.assert_allclose(sq.direction_learner(oracle, cubic, degree).direction, side * U)


@pytest.mark.parametrize("degree", [0, 2])
def test_rounding_errors_do_not_reveal_the_direction(degree):
    root = np.sqrt(2 * np.log(2))
    for g in (cubic, StepFunction.alternating([-root, 0, root])):
        found = sq.direction_learner(sq.ExactOracle(sq.NoiselessLaw(g, U)), g, degree)
        assert found.direction.tolist() == [1, 0, 0, 0]


def test_direction_from_samples():
    oracle = sq.SamplingOracle(sq.PlantedLaw(np.sign, U), 0.1, rng=0)
    assert sq.direction_learner(oracle, np.sign, 1).direction @ U > 0.99


def test_a_zero_link_is_refused():
    with pytest.raises(ValueError, match="link is zero"):
        sq.scan_learner(sq.ExactOracle(sq.PlantedLaw(np.sign, U)), np.zeros_like, [U])
