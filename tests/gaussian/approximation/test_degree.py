import pytest

from harness.gaussian import approximate_degree, best_approximation


@pytest.mark.parametrize(
    ("text", "error", "norm"),
    [
        ("sign", 0.1, 1),
        ("sign(x - 2)", 0.04, 1),
        ("relu", 0.01, 1),
        ("relu", 0.01, 2),
        ("sigmoid", 1e-9, 1),
        ("x^3", 1e-9, 1),
        ("sin(5x)", 0.1, 2),
    ],
)
def test_the_degree_is_the_least_that_reaches_the_error(text, error, norm):
    degree = approximate_degree(text, error, norm)
    reached, missed = (best_approximation(text, d, norm) for d in (degree, degree - 1))
    assert reached.upper <= error < missed.lower


def test_errors_at_and_beside_a_tie():
    assert [approximate_degree("sign", error) for error in (7, 1, 0.9999999999999)] == [0, 0, 1]
    error = best_approximation("sign", 5).error
    assert [approximate_degree("sign", error * k) for k in (1, 1 - 1e-13)] == [5, 7]


def test_an_unproved_degree_is_given_only_on_request():
    assert approximate_degree("log|x|", 1, certify=False) == 0
    with pytest.raises(ArithmeticError, match="could not be certified"):
        approximate_degree("log|x|", 1)


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (0, "positive"),
        (-1, "positive"),
        (float("nan"), "positive"),
        (1e-300, "below the limit"),
        (1e-3, "degree above the limit of 5000"),
    ],
)
def test_bad_errors(error, cause):
    with pytest.raises(ValueError, match=cause):
        approximate_degree("sign", error)
