from fractions import Fraction

from flint import arb

from harness.gaussian.balls import ball, ball_power, float_bounds


def test_float_bounds_round_outward():
    for number in (Fraction(1, 3), Fraction(-1, 10), Fraction(2, 7)):
        low, high = float_bounds(ball(number))
        assert low < number < high < low + 1e-15
    low, high = float_bounds(arb(1, 0.5))
    assert low <= 0.5 and high >= 1.5


def test_a_power_of_a_ball_around_zero_is_finite():
    cube = ball_power(arb(0, 2), 3)
    assert cube.is_finite() and cube.contains(-8) and cube.contains(8)
