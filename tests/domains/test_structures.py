"""What every domain of finite structures must do, and how many points the small ones have."""

import itertools

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.mistakes import ClaimError
from harness.strategies import (
    boolean_functions,
    graphs,
    permutations,
    set_families,
    subsets,
    trees,
)


def is_numbered(g, least, most):
    return (
        list(g) == list(range(len(g))) and least <= len(g) <= most and not nx.number_of_selfloops(g)
    )


MEMBERS = {
    graphs(1, 9): lambda g: is_numbered(g, 1, 9),
    graphs(1, 2, connected=True): lambda g: is_numbered(g, 1, 2) and nx.is_connected(g),
    graphs(4, 12, connected=True): lambda g: is_numbered(g, 4, 12) and nx.is_connected(g),
    trees(1, 12): lambda g: is_numbered(g, 1, 12) and nx.is_tree(g),
    trees(9, 9): lambda g: is_numbered(g, 9, 9) and nx.is_tree(g),
    **{
        make(n): lambda value, n=n, test=test: test(value, n)
        for make, sizes, test in [
            (permutations, (0, 1, 9), lambda p, n: type(p) is tuple and sorted(p) == [*range(n)]),
            (subsets, (0, 1, 9), lambda s, n: type(s) is frozenset and s <= {*range(n)}),
            (set_families, (1, 5), lambda f, n: all(s <= {*range(n)} for s in f)),
            (boolean_functions, (1, 5), lambda f, n: f.shape == (2,) * n and {*f.flat} <= {-1, 1}),
        ]
        for n in sizes
    },
}


def wander(domain, steps=300):
    rng = np.random.default_rng(0)
    for point in (*domain.landmarks(), *(domain.random(rng) for _ in range(20))):
        yield point
    for _ in range(steps):
        yield (point := domain.neighbour(point, rng, 1))


@pytest.mark.parametrize("domain", MEMBERS, ids=repr)
def test_no_move_leaves_the_domain(domain):
    rng = np.random.default_rng(1)
    for count, point in enumerate(wander(domain)):
        others = [*domain.grown(point), *domain.smaller(point)] if count % 10 == 0 else []
        for each in (point, domain.relabelled(point, rng), *others):
            assert MEMBERS[domain](domain.build(each))
        assert domain.contains(value := domain.build(point))
        assert domain.identities([domain.given(value)]) == domain.identities([point])


@pytest.mark.parametrize("domain", MEMBERS, ids=repr)
@settings(max_examples=10)
@given(data=st.data())
def test_hypothesis_draws_members(domain, data):
    assert MEMBERS[domain](data.draw(domain))


@pytest.mark.parametrize(
    "make", [permutations, subsets, set_families, boolean_functions, lambda n: trees(n, n)]
)
@pytest.mark.parametrize(("old", "new"), [(3, 6), (6, 3), (4, 4)])
def test_a_point_is_adapted_to_another_size(make, old, new):
    for point in wander(make(old), 30):
        assert make(new).contains(make(new).build(make(new).adapted(point)))


@pytest.mark.parametrize(
    ("domain", "labelled", "classes"),
    [
        (graphs(4, 4), 64, 11),
        (graphs(5, 5, connected=True), 728, 21),
        (graphs(7, 7, connected=True), None, 853),
        (trees(5, 5), 125, 3),
        (trees(1, 10), None, 201),
        (permutations(5), 120, 120),
        (subsets(6), 64, 64),
        (set_families(3), 256, 256),
        (boolean_functions(3), 256, 256),
        (graphs(8, 8), None, None),
        (trees(1, 400), None, None),
        (boolean_functions(4), None, None),
    ],
    ids=repr,
)
def test_small_domains_are_enumerated_whole(domain, labelled, classes):
    for points, count in ((domain.every(2000), labelled), (domain.classes(2000), classes)):
        assert (points and len(set(domain.identities(points)))) == count


def test_the_invariant_parts_small_graphs_and_ignores_labels():
    domain, rng = graphs(1, 7), np.random.default_rng(0)
    points = domain.classes(2000)
    invariants = domain.invariants(points)
    assert len(set(invariants)) == len(points) == 1252
    twins = domain.invariants([domain.relabelled(point, rng) for point in points])
    assert np.mean([a == b for a, b in zip(invariants, twins, strict=True)]) > 0.99


def test_the_usual_extremal_objects_are_landmarks():
    found = [graphs(8, 8).build(point) for point in graphs(8, 8).landmarks()]
    for wanted in (nx.path_graph(8), nx.star_graph(7), nx.complete_bipartite_graph(4, 4)):
        assert any(nx.is_isomorphic(wanted, graph) for graph in found)
    tables = [boolean_functions(5).build(point) for point in boolean_functions(5).landmarks()]
    x = np.array(list(itertools.product((1, -1), repeat=5))).T.reshape(5, *[2] * 5)
    for wanted in (x[0], x.prod(axis=0), np.sign(x.sum(axis=0))):
        assert any(np.array_equal(wanted, table) for table in tables)


@pytest.mark.parametrize(
    ("domain", "outsider"),
    [
        (graphs(2, 5, connected=True), nx.empty_graph(3)),
        (graphs(2, 5), nx.path_graph(6)),
        (graphs(2, 5), nx.path_graph(3, nx.DiGraph)),
        (graphs(2, 5), nx.Graph([(0, 0), (0, 1)])),
        (graphs(2, 5), nx.Graph([(0, 1, {"weight": 2})])),
        (trees(2, 5), nx.cycle_graph(4)),
        (permutations(3), (1, 2, 3)),
        (subsets(3), {3}),
        (set_families(2), [{0, 2}]),
        (boolean_functions(1), [0, 1]),
        (subsets(3), "text"),
    ],
)
def test_outsiders_are_known(domain, outsider):
    assert not domain.contains(outsider)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: graphs(5, 3), "least order comes first"),
        (lambda: graphs(0, 3), "at least 1"),
        (lambda: trees(1, 10**9), "at most 500"),
        (lambda: boolean_functions(40), "at most 16"),
        (lambda: subsets(2.5), "an integer or an argument's name"),
    ],
)
def test_impossible_sizes_are_refused(make, cause):
    with pytest.raises(ClaimError, match=cause):
        make()
