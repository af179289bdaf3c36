import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import milp

from harness import sq
from harness.sq import dimension

families = st.lists(st.tuples(*[st.integers(-2, 2)] * 3), min_size=1, max_size=7).map(np.array)
levels = st.fractions(0, 6, max_denominator=4)


def blocks(gram):
    for size in range(1, len(gram) + 1):
        for subset in itertools.combinations(range(len(gram)), size):
            yield np.abs(gram[np.ix_(subset, subset)])


@given(families, levels, levels)
def test_sq_dimension_follows_its_definition(vectors, gamma, beta):
    gram = vectors @ vectors.T
    fitting = [
        len(block)
        for block in blocks(gram)
        if block.diagonal().max() <= beta and np.triu(block, 1).max() <= gamma
    ]
    assert sq.sq_dimension(gram, gamma, beta) == max(fitting, default=0)


@pytest.mark.parametrize("seed", range(20))
def test_sq_dimension_agrees_with_an_integer_program(seed):
    upper = np.triu(np.random.default_rng(seed).random((25, 25)) < 0.2, 1).astype(int)
    pairs = np.eye(25)[np.argwhere(upper)].sum(axis=1)
    chosen = milp(-np.ones(25), integrality=1, bounds=(0, 1), constraints=(pairs, 0, 1)).x
    gram = upper + upper.T + 25 * np.eye(25, dtype=int)
    assert sq.sq_dimension(gram, 0, 25) == chosen.round().sum()


@given(families, levels)
def test_average_dimension_follows_its_definition(vectors, gamma):
    gram = vectors @ vectors.T
    bad = [len(block) for block in blocks(gram) if int(block.sum()) > gamma * block.size]
    good = [s for s in range(1, 20) if all(size * s < len(gram) for size in bad)]
    assert sq.average_dimension(gram, gamma) == (max(good, default=0) if bad else math.inf)


@pytest.mark.parametrize(("count", "k", "expected"), [(12, 4, 3), (10, 4, 3), (12, 3, 5)])
def test_orthonormal_families_in_fractions_and_in_rounded_floats(count, k, expected):
    assert sq.average_dimension(np.eye(count, dtype=int), Fraction(1, k)) == expected
    rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((count, count))).Q
    gram = rotation @ rotation.T
    assert sq.average_dimension(gram, 1 / k) == expected
    assert sq.sq_dimension(gram, 0, 1) == count


def test_huge_denominators_do_not_overflow():
    tiny = Fraction(1, 10**30)
    assert sq.average_dimension(np.eye(12, dtype=int), Fraction(1, 4) - tiny) == 2


def test_a_large_packing_is_its_own_largest_subfamily():
    vectors = sq.near_orthogonal_vectors(1331, 121)
    assert sq.sq_dimension(vectors @ vectors.T, 2 / 11, 1) == 1331


def test_bounds_and_averages():
    gram = [[2, -1], [-1, 3]]
    assert sq.correlation_bounds(gram) == (1, 3)
    assert sq.correlation_bounds([[5]]) == (0, 5)
    assert sq.average_correlation(gram) == Fraction(7, 4)
    gamma = Fraction(2, 11) ** 3
    assert sq.kill_bound(gamma, 1, Fraction(1, 8)) == Fraction(9408, 91)
    assert sq.query_bound(1331, gamma, 1, 1 / 8) == pytest.approx(12.874, abs=1e-3)


def test_a_long_search_stops(monkeypatch):
    monkeypatch.setattr(dimension, "MOST_SEARCH_STEPS", 100)
    vectors = sq.random_sign_vectors(60, 16, rng=0)
    with pytest.raises(ValueError, match="passed the limit"):
        sq.sq_dimension(vectors @ vectors.T, 0.3, 1)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (sq.sq_dimension, ([[1, 0]], 0, 1), "square"),
        (sq.sq_dimension, ([[1, 1], [0, 1]], 0, 1), "symmetric"),
        (sq.sq_dimension, ([[1]], math.nan, 1), "non-negative"),
        (sq.average_dimension, (np.eye(40), 0.1), "limit is 22"),
        (sq.average_dimension, (np.eye(4), -1), "non-negative"),
        (sq.kill_bound, (0.25, 1, 0.5), "tolerance above √gamma = 0.5"),
        (sq.kill_bound, (1, 1, 2), "gamma < beta"),
        (sq.query_bound, (10, 0, 1, -1), "positive number"),
    ],
)
def test_bad_input_is_named(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
