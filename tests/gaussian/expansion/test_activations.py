import mpmath
import pytest
from flint import arb, ctx

from harness.gaussian.expansion import activations


@pytest.fixture(autouse=True)
def precision():
    with ctx.workprec(128):
        yield


@pytest.mark.parametrize(
    ("error", "degree", "expected"),
    [
        (activations.sign_l2_error, 0, 1),
        (activations.sign_l2_error, 1, 0.6028102749891),
        (activations.sign_l2_error, 5, 0.4577449609884),
        (activations.relu_l2_error, 0, 0.5838193701035),
        (activations.relu_l2_error, 1, 0.3014051374945),
        (activations.relu_l2_error, 4, 0.0680891283539),
    ],
)
def test_l2_errors_have_their_reference_values(error, degree, expected):
    assert float(error(degree)) == pytest.approx(expected, rel=1e-11)


def test_sigmoid_has_its_reference_values():
    coefficients = [float(activations.sigmoid_coefficient(n)) for n in range(6)]
    expected = [0.5, 0.2066209641419, 0, -0.02547325790732, 0, 0.005877060600013]
    assert coefficients == pytest.approx(expected, rel=1e-11)
    assert float(activations.sigmoid_l2_errors(15)[15]) == pytest.approx(2.061911986819e-5)


@pytest.mark.parametrize("bits", [12, 53, 128])
@pytest.mark.parametrize(("n", "rate"), [(1, 1), (1, 5), (7, 3), (101, 4)])
def test_sinh_integral_encloses_an_independent_quadrature_at_any_precision(n, rate, bits):
    with ctx.workprec(bits):
        enclosure = activations.sinh_integral(n, arb(rate))
    with mpmath.workdps(70):
        value = mpmath.quad(
            lambda w: w**n * mpmath.exp(-w * w / 2) / mpmath.sinh(rate * w), [0, 4, 8, 14, 32]
        ) / mpmath.sqrt(mpmath.factorial(n))
        with ctx.workprec(256):
            assert enclosure.contains(arb(str(value)))
    assert enclosure.rel_accuracy_bits() > bits - 20


def test_sinh_integral_refuses_an_even_power():
    with pytest.raises(ValueError, match="odd"):
        activations.sinh_integral(2, arb(3))
