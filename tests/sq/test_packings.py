import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import sq
from harness.sq import packings


@pytest.mark.parametrize(("p", "r"), [(2, 1), (5, 1), (7, 2)])
def test_graphs_are_those_of_all_polynomials(p, r):
    expected = {
        frozenset(p * x + sum(c * x**k for k, c in enumerate(row)) % p for x in range(p))
        for row in itertools.product(range(p), repeat=r + 1)
    }
    graphs = sq.polynomial_graphs(p, r)
    assert len(graphs) == p ** (r + 1)
    assert {frozenset(np.flatnonzero(row).tolist()) for row in graphs} == expected


@pytest.mark.parametrize(
    ("count", "dimension", "coherence"),
    [(1, 1, 0), (9, 10, 0), (122, 121, 2 / 11), (1331, 130, 2 / 11), (344, 120, 3 / 7)],
)
def test_vectors_in_any_dimension(count, dimension, coherence):
    vectors = sq.near_orthogonal_vectors(count, dimension)
    assert vectors.shape == (count, dimension)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1)
    assert sq.coherence(vectors) == pytest.approx(coherence)


def test_sign_vectors_are_fair_and_seeded():
    vectors = sq.random_sign_vectors(500, 64, rng=0)
    assert set(vectors.flat) == {-1 / 8, 1 / 8}
    assert abs(8 * vectors.mean()) < 0.03
    np.testing.assert_array_equal(vectors, sq.random_sign_vectors(500, 64, rng=0))


@pytest.mark.parametrize("scale", [1, 1e-30, 1e30])
def test_frames_are_gram_schmidt_at_any_scale(scale):
    vectors = np.random.default_rng(0).standard_normal((11, 6))
    frames = sq.near_orthogonal_frames(scale * vectors, 3)
    assert frames.shape == (3, 3, 6)
    for frame, group in zip(frames, vectors[:9].reshape(3, 3, 6), strict=True):
        expected = np.linalg.solve(np.linalg.cholesky(group @ group.T), group)
        np.testing.assert_allclose(frame, expected, atol=1e-12)


@given(st.integers(0, 1000), st.integers(1, 9), st.integers(1, 3), st.sampled_from([1, 40, 2**20]))
def test_overlap_is_the_largest_over_all_pairs(seed, count, rows, block):
    frames = np.random.default_rng(seed).standard_normal((count, rows, 5))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(packings, "_BLOCK_ENTRIES", block)
        for name, order in [("frobenius", "fro"), ("spectral", 2)]:
            norms = [np.linalg.norm(u @ v.T, order) for u, v in itertools.combinations(frames, 2)]
            assert sq.largest_overlap(frames, name) == pytest.approx(max(norms, default=0))


def test_the_two_norms_can_peak_at_different_pairs():
    frames = [np.eye(2, 4), [[0.6, 0, 0.8, 0], [0, 0.6, 0, 0.8]], [[0.7, 0, -0.5, 0], [0, 0, 0, 0]]]
    assert sq.largest_overlap(frames) == pytest.approx(0.6 * math.sqrt(2))
    assert sq.largest_overlap(frames, "spectral") == pytest.approx(0.7)


def test_overlap_bound_stays_exact():
    assert sq.frame_overlap_bound(2, Fraction(1, 5)) == Fraction(1, 2)


PLANAR = [[math.cos(t), math.sin(t), 0] for t in (0, 2 * math.pi / 3, 4 * math.pi / 3)]


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (sq.polynomial_graphs, (5, 5), "repeat their graphs"),
        (sq.polynomial_graphs, (5, 1, 26), "there are 25"),
        (sq.polynomial_graphs, (101, 50), "the limit is"),
        (sq.near_orthogonal_vectors, (5, 3), "at most 3"),
        (sq.near_orthogonal_vectors, (28, 9), "at most 27"),
        (sq.near_orthogonal_vectors, (2.5, 9), "count must be an integer"),
        (sq.random_sign_vectors, (10**9, 100), "the limit is"),
        (sq.near_orthogonal_frames, (PLANAR, 3), "vector 2 depends linearly"),
        (sq.near_orthogonal_frames, (PLANAR, 4), "no frame of 4 rows"),
        (sq.frame_overlap_bound, (3, 0.5), "needs 0 ≤"),
        (sq.coherence, ([[np.nan]],), "finite"),
        (sq.largest_overlap, ([[[1]]], "nuclear"), "'frobenius' or 'spectral'"),
    ],
)
def test_bad_input_is_named(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


def test_a_full_family_of_graphs_keeps_its_low_degree():
    assert sq.coherence(sq.near_orthogonal_vectors(125, 25)) == pytest.approx(2 / 5)
    assert sq.coherence(sq.near_orthogonal_vectors(27, 9)) == pytest.approx(2 / 3)
