"""`for_all` over finite structures, and over sizes that are arguments."""

import itertools
import json
import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import strategies as st

from harness import arrays, assume, at_least, at_most, equal, integers, reals
from harness.checks.verdicts import replay_case
from harness.strategies import (
    boolean_functions,
    frames,
    graphs,
    permutations,
    psd_matrices,
    set_families,
    subsets,
    trees,
)


def radius(g):
    return np.linalg.eigvalsh(nx.to_numpy_array(g))[-1]


def influence(f):
    return sum((f != np.flip(f, i)).mean() for i in range(f.ndim))


def test_a_small_domain_is_listed_with_every_labelling(claim, run):
    claim.for_all(g=graphs(1, 4))(lambda g: at_most(g.size(), 6))
    result = run()
    assert (result.scope, result.cases) == ("listed", 1 + 2 + 8 + 64)
    assert "isomorphism" not in result.coverage


def test_a_larger_one_is_listed_up_to_isomorphism(claim, run):
    claim.for_all(g=trees(1, 9))(lambda g: at_most(nx.wiener_index(g), math.comb(len(g) + 1, 3)))
    result = run()
    assert result.scope == "listed" and "all of them, up to isomorphism" in result.coverage
    assert "equality in" in result.notes[0] and "slack 0.05: 114" in result.notes[0]


def test_rounding_is_not_taken_for_a_dependence_on_labels(claim, run):
    @claim.for_all(g=trees(6, 7))
    def singular_laplacian(g):
        a = nx.to_numpy_array(g)
        yield at_least(np.linalg.eigvalsh(np.diag(a.sum(axis=1)) - a)[0], 0)
        yield from (at_most(degree, len(g)) for _, degree in g.degree)

    assert run().scope == "listed"


def test_the_record_says_how_far_a_large_one_was_enumerated(claim, run):
    claim.for_all(g=graphs(2, 30))(lambda g: at_most(g.size(), len(g) ** 2))
    result = run(profile="quick")
    assert result.scope == "sampled" and "every case with g in graphs(2, 4)" in result.coverage


def test_a_check_that_names_a_vertex_is_not_listed_by_classes(claim, run):
    claim.for_all(g=trees(8, 8))(lambda g: at_most(g.degree[0], 7))
    result = run(profile="quick")
    assert (result.verdict, result.scope) == ("pass", "sampled")
    assert "isomorphism" not in result.coverage


def test_a_violation_in_one_labelling_is_found(claim, run):
    claim.for_all(g=trees(8, 8))(lambda g: at_most(nx.shortest_path_length(g, 2, 5), 6))
    assert run().verdict == "fail"


@pytest.mark.parametrize("seed", range(2))
def test_a_counterexample_beyond_every_start_is_grown(claim, run, seed):
    @claim.for_all(g=graphs(3, 20, connected=True))
    def twice_the_degree_ratio(g):  # a bound of Brankov, Hansen and Stevanović (2006)
        a = nx.to_numpy_array(g)
        d = a.sum(axis=1)
        m, (u, v) = a @ d / d, np.nonzero(a)
        bound = 2 * (m[u] ** 2 + m[v] ** 2) / (d[u] + d[v])
        return at_most(np.linalg.eigvalsh(np.diag(d) - a)[-1], bound.max())

    assert run(seed).verdict == "fail"


@pytest.mark.parametrize(
    ("domains", "check", "shown"),
    [
        (
            {"g": graphs(9, 30)},
            lambda g: at_most(radius(g), 1.99),
            "graph on 9 vertices with edges",
        ),
        (
            {"p": permutations(12)},
            lambda p: at_most(p[0], 10),
            "(11, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0)",
        ),
        ({"s": subsets(40)}, lambda s: at_most(len(s), 2), "{0, 1, 2}"),
        (
            {"n": integers(5, 9), "family": set_families("n")},
            lambda n, family: at_most(max(map(len, family), default=0), 1),
            "{{0, 1}}",
        ),
        (
            {"n": integers(4, 8), "f": boolean_functions("n")},
            lambda n, f: at_most(f.var(), 0.99 * influence(f)),
            "[[[[",
        ),
    ],
    ids=["graph", "permutation", "subset", "family", "function"],
)
def test_counterexamples_are_shrunk_stored_and_replayed(claim, run, domains, check, shown):
    claim.for_all(**domains)(check)
    found = run().counterexample
    assert [*found.comparison.case.values()][-1].startswith(shown)
    assert found.values.get("n") == (domains["n"].lo if "n" in domains else None)
    stored = json.loads(json.dumps(found.values))
    assert len(stored.get("g", {"graph": {"edges": []}})["graph"]["edges"]) < 10
    replayed = replay_case("", claim.checks["<lambda>"], stored)
    assert replayed.counterexample.comparison.case == found.comparison.case


def test_a_mapped_structure_is_replayed_from_its_point(claim, run):
    domain = graphs("n", "n").map(lambda g: g.size)
    claim.for_all(size=domain, n=integers(2, 20))(lambda n, size: at_most(size(), 2))
    assert replay_case("", claim.checks["<lambda>"], run().counterexample.values).verdict == "fail"


@pytest.mark.parametrize("listed", [False, True])
def test_a_check_may_change_its_graph(claim, run, listed):
    def destructive(g):
        size = g.size()
        g.clear()
        return at_most(size, 2)

    declare = claim.for_each(g=[nx.path_graph(4)]) if listed else claim.for_all(g=trees(1, 30))
    declare(destructive)
    assert run().counterexample.values["g"]["graph"]["order"] == 4


def test_an_example_may_be_any_networkx_graph(claim, run):
    @claim.for_all(g=graphs(2, 9))
    @claim.example(g=nx.grid_2d_graph(3, 3))
    def few_edges(g):
        return at_most(g.size(), 11)

    assert run().cases == 1


def test_search_climbs_inside_a_rare_precondition(claim, run):
    @claim.for_all(s=subsets(26))
    def sidon_sets(s):
        sums = [x + y for x, y in itertools.combinations_with_replacement(s, 2)]
        assume(len(set(sums)) == len(sums))
        return at_most(len(s), 5)

    assert run().verdict == "fail"


def test_a_precondition_that_few_structures_meet_is_weak(claim, run):
    @claim.for_all(p=permutations(20))
    def only_one(p):
        assume(p == tuple(range(20)))
        return at_most(p[0], 1)

    assert run(profile="quick").verdict == "weak"


def test_structures_are_searched_beside_numbers_and_strategies(claim, run):
    @claim.for_all(g=trees(2, 12), t=reals(0, 9), sign=st.sampled_from([1]))
    def peak(g, t, sign):
        return at_most(sign * nx.diameter(g) / (1 + (t - math.pi) ** 2), 10.9999)

    assert run().verdict == "fail"


@pytest.mark.parametrize("size", [integers(1, 5), st.integers(1, 5)], ids=repr)
def test_a_size_may_be_another_argument(claim, run, size):
    seen = set()

    @claim.for_all(u=frames("m", "n"), x=arrays(("n", 2), -1, 1), m=integers(1, 3), n=size)
    def bessel(m, n, u, x):
        seen.add((m, n))
        assert u.shape == (m, n) and x.shape == (n, 2)
        return at_most(np.sum((u @ x) ** 2), np.sum(x**2))

    assert run(profile="quick").verdict == "pass"
    assert len(seen) > 3 and all(m <= n for m, n in seen)


def test_the_optimizer_runs_at_the_largest_size(claim, run):
    @claim.for_all(n=integers(2, 6), x=arrays("n", -1, 1))
    def dip(n, x):
        return at_least(1 + np.sum((x - np.sin(np.arange(n))) ** 2), 1.0001 * (n == 6))

    assert run().counterexample.values["n"] == 6


def test_a_bound_of_integers_may_be_another_argument(claim, run):
    @claim.for_all(n=integers(0, 30), k=integers(1, "n"))
    def pascal(n, k):
        return equal(math.comb(n, k), math.comb(n - 1, k) + math.comb(n - 1, k - 1))

    result = run()
    assert (result.scope, result.cases) == ("listed", math.comb(31, 2))


def test_a_size_must_be_an_argument(claim, run):
    claim.for_all(a=psd_matrices("n"))(lambda a: equal(a, a))
    assert "the size 'n' needs a domain of its own" in run().message


def test_a_size_must_be_bounded(claim, run):
    claim.for_all(n=integers(1), a=psd_matrices("n"))(lambda n, a: equal(a, a))
    assert "needs an upper bound" in run().message


def test_a_size_past_the_limit_is_an_error(claim, run):
    claim.for_all(n=integers(20, 30), f=boolean_functions("n"))(lambda n, f: equal(n, n))
    assert run().verdict == "error" and "at most 16" in run().message
