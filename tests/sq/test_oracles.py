from fractions import Fraction as F

import numpy as np
import pytest

from harness import sq

U = np.array([0.6, 0, -0.8])
LAW, NULL = sq.FiniteLaw.planted([1, F(-1, 2), F(1, 4)]), sq.FiniteLaw.planted([0, 0, 0])
CELLS = sq.LabelTimes(lambda x: np.eye(3, dtype=int)[x])


def test_exact_answers_are_counted():
    oracle = sq.ExactOracle(LAW)
    assert oracle.stat(CELLS).tolist() == [F(1, 3), F(-1, 6), F(1, 12)]
    assert oracle.correlate(lambda x: 1) == F(1, 4)
    assert oracle.queries == 4


def test_the_adversary_reveals_only_what_passes_the_tolerance():
    oracle = sq.NullAdversary(LAW, NULL, F(1, 12))
    assert oracle.stat(CELLS).tolist() == [F(1, 4), F(-1, 12), 0]
    assert oracle.stat(lambda x, y: y == 1) == F(5, 8) - F(1, 12)
    assert (oracle.queries, oracle.kills) == (4, 3)


def test_sampling_takes_any_query_and_any_frame():
    law = sq.PlantedLaw(lambda z: np.sign(z[:, 0] * z[:, 1]), [U, [0, 1, 0]])
    oracle = sq.SamplingOracle(law, 0.05, rng=0)
    assert oracle.stat(lambda x, y: y * np.sign(x @ U * x[:, 1])) == 1
    assert oracle.samples == np.ceil(2 * np.log(4e6) / 0.05**2)
    assert oracle.correlate(lambda x: x @ U * x[:, 1]) == pytest.approx(2 / np.pi, abs=0.05)


def test_all_sampled_answers_share_one_failure_probability():
    oracle, spent = sq.SamplingOracle(LAW, 0.5, rng=0, failure=0.01), 0
    for _ in range(50):
        before = oracle.samples
        oracle.stat(CELLS)
        spent += 3 * 2 * np.exp(-(oracle.samples - before) * 0.5**2 / 2)
    assert 0.002 < spent < 0.01


def test_the_labels_count_towards_the_range_of_a_query():
    oracle = sq.ExactOracle(sq.NoiselessLaw("2*sign(x)", U))
    assert oracle.stat(sq.LabelTimes(sq.Ridge("sign(x)/2", U))) == pytest.approx(1)
    with pytest.raises(ValueError, match="reaches ±2"):
        oracle.stat(sq.LabelTimes(sq.Ridge("sign(x)", U)))


def test_sampling_agrees_with_exact_answers():
    law, basis = sq.PlantedLaw(np.sign, U), sq.HermiteBasis(3, 3)
    sampled = sq.SamplingOracle(law, 0.03, rng=0).correlate(basis)
    np.testing.assert_allclose(sampled, sq.ExactOracle(law).correlate(basis), atol=0.03)


def test_rare_huge_values_cannot_spoil_a_sampled_correlation():
    rare = 1e-4
    law = sq.FiniteLaw([0, 1], [1, 1], [1 - rare, rare])
    oracle = sq.SamplingOracle(law, 0.9, rng=0, failure=0.5)
    answers = [oracle.correlate(lambda x: x / rare**0.5) for _ in range(1000)]
    assert 0 < max(answers) < 0.1


@pytest.mark.parametrize(
    "oracle",
    [sq.ExactOracle(LAW), sq.NullAdversary(LAW, NULL, 0.1), sq.SamplingOracle(LAW, 0.1, rng=0)],
)
def test_illegal_queries_are_refused_and_not_counted(oracle):
    with pytest.raises(ValueError, match=r"lie in \[-1, 1\]"):
        oracle.stat(lambda x, y: x * y)
    with pytest.raises(ValueError, match="E\\[h²\\] ≤ 1"):
        oracle.correlate(lambda x: 2 * x)
    assert oracle.queries == 0


@pytest.mark.parametrize("h", [sq.Ridge(lambda z: z / 1000, U), sq.HermiteBasis(3, 1)])
def test_unbounded_functions_are_correlational_queries_only(h):
    oracle = sq.ExactOracle(sq.PlantedLaw(np.sign, U))
    assert np.max(oracle.correlate(h)) > 0
    with pytest.raises(ValueError, match="reaches ±inf"):
        oracle.stat(sq.LabelTimes(h))


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: sq.NullAdversary(LAW, NULL, 0), "positive number"),
        (lambda: sq.NullAdversary(LAW, sq.PlantedLaw(np.sign, U), 0.1), "dimension 1, its null 3"),
        (lambda: sq.SamplingOracle(LAW, np.nan), "positive number"),
        (lambda: sq.SamplingOracle(LAW, 0.1, failure=0), "between 0 and 1"),
        (lambda: sq.SamplingOracle(LAW, 1e-200).stat(CELLS), "the limit is"),
        (
            lambda: sq.SamplingOracle(sq.NoiselessLaw(np.abs, U), 0.1).correlate(lambda x: 1),
            "unbounded labels",
        ),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises(ValueError, match=message):
        build()
