import math

import numpy as np
import pytest
import sympy
from scipy.special import erf, expit, ndtr, owens_t

from harness.gaussian.functions.steps import StepFunction
from harness.sq import Link

RHOS = np.array([-1, -0.999999, -0.99, -0.5, 0, 1e-3, 2 / 11, 0.9, 0.98, 0.981, 1 - 1e-9, 1])


def relu(z):
    return np.maximum(z, 0)


@pytest.mark.parametrize("sign", [np.sign, StepFunction([0], [-1, 1])])
def test_sheppards_formula(sign):
    link = Link(sign)
    np.testing.assert_allclose(link.correlation(link, RHOS), np.arcsin(RHOS) * 2 / np.pi, atol=1e-9)


def test_the_arc_cosine_kernel():
    angle = np.arccos(RHOS)
    expected = (np.sin(angle) + (np.pi - angle) * RHOS) / (2 * np.pi)
    np.testing.assert_allclose(Link(relu).correlation(Link(relu), RHOS), expected, atol=1e-9)


def test_an_undeclared_jump_is_found_at_every_angle():
    link = Link(lambda z: np.sign(z - 0.537))
    expected = 1 - 8 * owens_t(0.537, np.tan(np.arccos(RHOS) / 2))
    np.testing.assert_allclose(link.correlation(link, RHOS), expected, atol=1e-9)


@pytest.mark.parametrize("side", [1, -1])
def test_nearby_jumps_do_not_hide_each_other(side):
    first, second = Link(lambda z: np.sign(z - 0.5)), Link(lambda z: side * np.sign(z - 0.501))
    expected = side * (1 - 2 * (ndtr(0.501) - ndtr(0.5)))
    assert first.correlation(second, 1) == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
def test_scale_changes_nothing(scale):
    link = Link(lambda z: scale * relu(z))
    assert link.norm / scale == pytest.approx(math.sqrt(0.5))
    assert link.coefficients(3) / scale == pytest.approx([0.3989423, 0.5, 0.2820948, 0])
    assert link.correlation(link, 1) / scale**2 == pytest.approx(0.5)


def test_tail_keeps_only_high_degrees():
    link = Link(relu).scaled(math.sqrt(2))
    norms = [link.tail(order).norm for order in (2, 4, 6)]
    assert norms == pytest.approx([0.4262512332137, 0.1501171899694, 0.09629256876826], rel=1e-11)
    assert link.tail(4).coefficients(6).tolist()[:4] == [0, 0, 0, 0]
    assert link.tail(4).coefficients(6)[4:] == pytest.approx(link.coefficients(6)[4:])


def test_magnitude():
    assert Link(expit).magnitude == 1
    assert Link(lambda z: 1e-9 * relu(z)).magnitude == math.inf
    assert Link(np.exp).magnitude == math.inf
    assert Link(relu).clipped().magnitude == 1
    assert Link(StepFunction([1, 1 + 1e-9], [0, -3, 0])).magnitude == 3


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("relu(x - 1)", lambda z: relu(z - 1)),
        ("sign(x)", np.sign),
        ("tanh(x)", np.tanh),
        ("log(1 + exp(x))", lambda z: np.logaddexp(0, z)),
        ("sin(x) + 2*cos(pi*x/7)", lambda z: np.sin(z) + 2 * np.cos(np.pi * z / 7)),
        ("atan(x) - erf(x)*floor(x)", lambda z: np.arctan(z) - erf(z) * np.floor(z)),
        ("x^(1/3)", np.cbrt),
        ("0", np.zeros_like),
        (sympy.Symbol("t"), lambda z: z),
    ],
)
def test_expressions_mean_what_numpy_means(formula, expected):
    z = np.array([[-1000, -2.5, -0.3], [0, 1.7, 1000]])
    np.testing.assert_allclose(Link(formula)(z), expected(z), atol=1e-12)


def test_an_expression_declares_its_narrow_features():
    assert Link("0.5 < x < 0.5001").norm ** 2 == pytest.approx(ndtr(0.5001) - ndtr(0.5))


def test_bad_input_is_named():
    with pytest.raises(ValueError, match=r"lie in \[-1, 1\]"):
        Link(relu).correlation(Link(relu), 1.01)
    with pytest.raises(TypeError, match="not"):
        Link(3)
    with pytest.raises(ValueError, match="grows too fast"):
        Link(lambda z: np.exp(z * z / 4)).coefficients(2)
