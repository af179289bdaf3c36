from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.llp import Bags, Halfspace, planted_bags
from harness.llp.fitting.line_search import best_step
from harness.llp.instances import FAMILIES

small_bags = st.lists(
    st.lists(
        st.tuples(st.integers(-3, 3), st.integers(-2, 2), st.booleans()), min_size=1, max_size=4
    ),
    min_size=1,
    max_size=6,
)


def unpack(drawn):
    scores, change, labels = np.array([row for bag in drawn for row in bag], dtype=float).T
    return Bags.labelled(scores[:, None], labels, [len(bag) for bag in drawn]), scores, change


def test_a_score_of_zero_is_negative():
    bags = Bags.of(([0], 0), ([0, 1], 1), ([1, 2], 2), ([0, 0], 1))
    assert bags.satisfied(Halfspace(np.ones(1), 0.0)) == 3
    assert bags.rounding_bound == Fraction(3, 2)


@pytest.mark.parametrize(
    ("point", "coef", "label"),
    [
        ([1e16, 1, -1e16], [1, 1, 1], 1),
        ([1e16, -1, -1e16], [1, 1, 1], 0),
        ([1e-200, 0, 0], [1e-200, 0, 0], 1),
        ([0.1, 0.2, 0.1 + 0.2], [-1, -1, 1], 1),
    ],
)
def test_labels_are_exact_where_floats_cancel_or_underflow(point, coef, label):
    assert Halfspace(np.array(coef, dtype=float), 0.0).labels(np.array([point])) == [label]


def test_bags_print_as_the_call_that_makes_them():
    assert repr(Bags.of(([1, 2], 1), ([3], 0))) == "Bags.of(([[1.0], [2.0]], 1), ([[3.0]], 0))"


@pytest.mark.parametrize("bags", [(), (([1], 2),), (([], 0),)])
def test_impossible_bags_are_refused(bags):
    with pytest.raises(ValueError, match="at least one bag"):
        Bags.of(*bags)


@given(small_bags, st.sampled_from([2, 4]))
def test_likeliest_labels_take_the_highest_scores(drawn, largest):
    bags, scores, _ = unpack([bag[:largest] for bag in drawn])
    labels = bags.likeliest_labels(scores)
    assert bags.matches(labels).all()
    for bag in range(len(bags)):
        inside = bags.owner == bag
        assert scores[inside & labels].min(initial=9) >= scores[inside & ~labels].max(initial=-9)


@given(small_bags)
def test_the_line_search_finds_the_best_interval(drawn):
    bags, scores, change = unpack(drawn)
    best = max(bags.count(scores + t * change) for t in np.arange(-4, 4, 0.5) + 0.25)
    assert bags.count(scores + best_step(bags, scores, change) * change) == best


@pytest.mark.parametrize("family", FAMILIES)
def test_planted_bags_are_satisfiable_and_split_as_asked(family):
    bags, truth = planted_bags(50, 5, np.random.default_rng(0), family=family, size=4, n_split=20)
    assert (bags.satisfied(truth), bags.n_split) == (50, 20)


def test_a_planted_margin_holds_half_the_bags():
    bags, truth = planted_bags(50, 5, np.random.default_rng(0), margin=1e-6)
    distances = np.abs(truth.scores(bags.points))
    assert np.sum((distances > 0.99e-6) & (distances < 2.01e-6)) == 50
