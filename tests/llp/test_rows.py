import numpy as np
import pandas as pd
import pytest

from harness.llp import bags_from_rows


def one_bag(size, proportion):
    return bags_from_rows(np.arange(size)[:, None], np.full(size, proportion), ["north"] * size)


@pytest.mark.parametrize(
    ("size", "typed", "count"),
    [
        *[(3, typed, 1) for typed in (0.3, 0.33, 0.333, 0.3333333, 1 / 3, np.float32(0.33))],
        *[(3, typed, 2) for typed in (0.7, 0.67, 0.66, 0.667, 0.666, np.float32(2 / 3))],
        (8, 0.12, 1),
        (8, 0.13, 1),
        (7, 0.14, 1),
        (1000, 0.33, 330),
        (2, 1 + 1e-15, 2),
    ],
)
def test_proportions_may_be_rounded_as_people_type_them(size, typed, count):
    assert one_bag(size, typed).positives.tolist() == [count]


@pytest.mark.parametrize(
    ("size", "typed"), [(2, 0.3), (2, 0.49), (2, 0.51), (3, 0.5), (3, 0.35), (4, 0.3), (1, 0.5)]
)
def test_a_proportion_that_no_count_matches_names_its_bag(size, typed):
    with pytest.raises(ValueError, match=f"Bag 'north', of size {size}.*{typed}.*no count"):
        one_bag(size, typed)


@pytest.mark.parametrize("typed", [-0.5, 1.5, 50, np.nan, np.inf])
def test_a_proportion_out_of_range_names_its_bag(typed):
    with pytest.raises(ValueError, match=r"Bag 'north'.*not in \[0, 1\]"):
        one_bag(2, typed)


@pytest.mark.parametrize("proportions", [(0.5, 1), (0, 1), (0.4, 0.5), (0.5, 0.4)])
def test_proportions_that_differ_name_their_bag(proportions):
    with pytest.raises(ValueError, match=r"Bag \('a', 1\).*same in all its rows"):
        bags_from_rows(np.eye(3), [1, *proportions], [0, ("a", 1), ("a", 1)])


def test_forgotten_ids_get_a_hint():
    with pytest.raises(ValueError, match="pass bags="):
        bags_from_rows(np.eye(2), [0.5, 0.5])


@pytest.mark.parametrize(
    "ids",
    [
        [1, "1", 1, "1"],
        [(0, 1), (1, 0), (0, 1), (1, 0)],
        [None, frozenset(), None, frozenset()],
        [2**70, 2**70 + 1] * 2,
        pd.Categorical(list("abab")),
        pd.Series(pd.to_datetime(["2020-01-01", "2021-01-01"] * 2)),
        pd.MultiIndex.from_tuples([("a", 1), ("a", 2)] * 2),
    ],
)
def test_ids_are_any_hashable_values(ids):
    bags = bags_from_rows(np.arange(4.0)[:, None], [0.5, 1, 0.5, 1], ids)
    assert repr(bags) == "Bags.of(([[0.0], [2.0]], 1), ([[1.0], [3.0]], 2))"


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        (np.array([1, np.nan]), "row 1 is missing"),
        (pd.array([1, None], dtype="Int64"), "row 1 is missing"),
        (np.array(["2020", "NaT"], dtype="datetime64[ns]"), "row 1 is missing"),
        ([[0], [1]], "hashable"),
        (2, "hashable"),
        ([0], "2 rows, 1 bag ids and 2 proportions"),
    ],
)
def test_bad_ids_are_refused(ids, message):
    with pytest.raises(ValueError, match=message):
        bags_from_rows(np.eye(2), [0, 1], ids)
