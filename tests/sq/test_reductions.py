from functools import cache, partial

import numpy as np
import pytest

from harness import sq
from harness.gaussian.expansion.coefficients import HermiteExpansion
from harness.gaussian.functions.steps import StepFunction

U = np.array([1, -1, -1, 1] * 4) / 4


@cache
def boolean():
    return sq.BooleanReduction("sign(x)", 3)


@cache
def correlational():
    return sq.CorrelationalReduction("relu(x)", 4)


@cache
def real():
    return sq.RealReduction("relu(x)", 4)


def find_direction(reduction, degree):
    return partial(sq.direction_learner, link=reduction.concept, degree=degree)


@pytest.mark.parametrize(
    ("degree", "tolerance", "queries", "error", "decision"),
    [
        (2, 1e-9, 153, 0.4988, "null"),
        (3, 0.02, 969, 0.4988, "null"),
        (3, 0.002, 971, 0.2390, "planted"),
    ],
)
def test_halfspaces(degree, tolerance, queries, error, decision):
    outcome = boolean().run(find_direction(boolean(), degree), U, tolerance)
    assert (outcome.queries, outcome.decision) == (queries, decision)
    assert outcome.error == pytest.approx(error, abs=5e-5)
    assert outcome.concept_error == pytest.approx(0.2390318914495, rel=1e-10)


def test_correlations_of_the_planted_halfspace_witness():
    g, sign = boolean().hard_function, boolean().concept
    assert g.correlation(sign, [2 / 11, 0.5]) == pytest.approx([0.000904776625, 0.0222109455228])
    assert g.correlation(g, [1 / 11, 0.5]) == pytest.approx([0.0001545571500489, 0.03381521564813])


@pytest.mark.parametrize(
    ("degree", "tolerance", "error", "answer"),
    [
        (3, 1e-9, 13.3229245792, 0),
        (4, 0.2, 13.3229245792, 0),
        (4, 0.01, 8.56862817174, 10.209793186),
    ],
)
def test_relus_with_correlational_queries(degree, tolerance, error, answer):
    outcome = correlational().run(partial(sq.projection_learner, degree=degree), U, tolerance)
    assert (outcome.error, outcome.final_answer) == pytest.approx((error, answer), rel=1e-9)
    assert outcome.concept_error == pytest.approx(13.2098569009, rel=1e-10)


def test_accuracies_and_margins():
    constants = [(build().accuracy, build().margin) for build in (boolean, correlational, real)]
    expected = [(0.13048405, 0.26096811), (0.03752930, 1.41222031), (0.02768111, 0.00306498)]
    np.testing.assert_allclose(constants, expected, atol=1e-8)


def test_relus_with_statistical_queries():
    outcome = real().run(find_direction(real(), 4), U, 0.0005)
    assert abs(outcome.hypothesis.direction @ U) == pytest.approx(1)
    assert (real().eta, real().margin) == pytest.approx((0.110724452880, 0.003064976116))
    assert outcome.error == pytest.approx(8.97589572759, rel=1e-10)
    assert outcome.final_answer + 0.0005 == pytest.approx(0.01225990447, rel=1e-9)


@pytest.mark.parametrize("build", [boolean, correlational, real])
def test_the_concept_itself_decides_both_ways(build):
    reduction = build()

    def clairvoyant(oracle):
        return sq.Ridge(reduction.concept, U)

    tolerance = 0.49 * reduction.margin
    assert reduction.run(clairvoyant, U, tolerance).decision == "planted"
    assert reduction.run(clairvoyant, U, tolerance, planted=False).final_answer == 0


@pytest.mark.parametrize(("build", "scale"), [(correlational, 1), (real, 9.03142868613)])
def test_losses_match_samples(build, scale):
    law, h = build().law([3, 4]), sq.Ridge("5*tanh(x) + 8*abs(x)", [0.8, 0.6])
    x, y = law.sample(400_000, rng=0)
    assert build().error(law, h) == pytest.approx(np.mean((h(x) - scale * y) ** 2) ** 0.5, rel=0.02)


def test_the_decision_is_cut_at_half_the_margin():
    def clairvoyant(oracle):
        return sq.Ridge("sign(x)", U)

    runs = [boolean().run(clairvoyant, U, share * boolean().eta) for share in (0.74, 0.76)]
    assert [outcome.decision for outcome in runs] == ["planted", "null"]


@pytest.mark.parametrize(
    ("kind", "f", "order"),
    [
        (sq.BooleanReduction, "sign(x - 0.7)", 5),
        (sq.BooleanReduction, StepFunction([-1, 1], [-1, 1, -1]), 3),
        (sq.CorrelationalReduction, "sigmoid(x)", 5),
        (sq.CorrelationalReduction, np.tanh, 3),
        (sq.RealReduction, "sigmoid(x)", 3),
        (sq.RealReduction, "1000*abs(x)", 4),
    ],
)
def test_other_concepts_show_the_same_threshold(kind, f, order):
    reduction, u = kind(f, order), [3, -4, 12]
    below = reduction.run(find_direction(reduction, order - 1), u, 1e-8)
    past = reduction.run(find_direction(reduction, order + 1), u, 1e-8)
    assert (below.kills, past.decision) == (0, "planted")
    assert past.excess == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("length", [1e-200, 7, 1e200])
def test_a_direction_may_have_any_length(length):
    np.testing.assert_allclose(boolean().law(length * U).frame, [U])


LINE = HermiteExpansion(np.array([[0], [1]]), np.array([0, 1.0]))


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: sq.BooleanReduction("relu(x)", 3), "only the values -1 and 1"),
        (lambda: sq.BooleanReduction("sign(x)", 0), "at least 1"),
        (lambda: sq.CorrelationalReduction("x^2", 3), "polynomial of degree 2"),
        (lambda: sq.RealReduction("x^2", 3), "polynomial of degree 2"),
        (lambda: sq.RealReduction("0", 3), "must not be zero"),
        (lambda: boolean().law([0, 0]), "must not be zero"),
        (lambda: boolean().run(lambda oracle: LINE, [1], 0.1), "must lie in"),
        (lambda: boolean().run(lambda oracle: sq.Ridge(np.sign, [U, U]), U, 0.1), "one direction"),
        (lambda: real().run(lambda oracle: LINE, [1], 0.1), "must be a Ridge"),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises((ValueError, TypeError), match=message):
        build()
