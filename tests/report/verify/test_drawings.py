from itertools import combinations
from math import dist

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from harness.report.verify import graph, pictures
from harness.results import ClaimResult, Comparison, Counterexample, Evidence, Verdict


@given(st.lists(st.lists(st.integers(0, 25), max_size=4), min_size=1, max_size=24))
def test_boxes_never_overlap_and_arrows_point_right(uses):
    """The uses may repeat, form cycles, or name claims that were not run."""
    claims = [
        ClaimResult(id=str(index), verdict=Verdict.PASS, uses=[*map(str, used)])
        for index, used in enumerate(uses)
    ]
    drawing = graph.lay_out(claims)
    boxes = {box.id: box for box in drawing.boxes}
    assert {id for id, box in boxes.items() if box.verdict} == {claim.id for claim in claims}
    for a, b in combinations(drawing.boxes, 2):
        assert abs(a.x - b.x) > graph.BOX_WIDTH or abs(a.y - b.y) > graph.BOX_HEIGHT
    for box in drawing.boxes:
        assert 0 <= box.x <= drawing.width - graph.BOX_WIDTH
        assert graph.BOX_HEIGHT / 2 <= box.y <= drawing.height - graph.BOX_HEIGHT / 2
    assert all(boxes[arrow.used].x < boxes[arrow.user].x for arrow in drawing.arrows)


def test_only_implied_arrows_are_left_out(claim):
    claims = [claim("a"), claim("b", uses=["a"]), claim("c", uses=["a", "b", "d"])]
    arrows = {(arrow.used, arrow.user) for arrow in graph.lay_out(claims).arrows}
    assert arrows == {("a", "b"), ("b", "c"), ("d", "c")}


def test_a_known_false_claim_gets_no_tick(claim):
    claims = [replace(claim("false"), expect="fail"), claim("true", uses=["absent"])]
    marks = {box.id: box.mark for box in graph.lay_out(claims).boxes}
    assert marks == {"false": "¬", "true": "✓", "absent": "–"}


def test_a_long_chain_needs_no_recursion(claim):
    chain = [claim(str(index), uses=[str(index + 1)]) for index in range(1100)]
    assert len(graph.lay_out(chain).arrows) == 1100


def stored(network):
    value = {"graph": {"order": len(network), "edges": [list(edge) for edge in network.edges]}}
    return found_at(value)


def found_at(value):
    sides = Comparison(label="", left="2", symbol="≤", right="1", evidence=Evidence.EXACT)
    return Counterexample(comparison=sides, values={"g": value, "rng": 0})


@pytest.mark.parametrize(
    "network", [*nx.graph_atlas_g()[1::60], nx.star_graph(59), nx.path_graph(40)]
)
def test_a_graph_is_drawn_the_same_each_time_with_its_vertices_apart(network):
    [picture] = pictures.graphs_in(stored(network))
    assert [picture] == list(pictures.graphs_in(stored(network)))
    assert (len(picture.vertices), picture.edges) == (len(network), list(network.edges))
    assert all(dist(a, b) > 2 * pictures.RADIUS for a, b in combinations(picture.vertices, 2))
    for x, y in picture.vertices:
        assert pictures.RADIUS <= x <= picture.width - pictures.RADIUS
        assert pictures.RADIUS <= y <= picture.height - pictures.RADIUS


@pytest.mark.parametrize(
    "graph",
    [3, {"order": 0, "edges": []}, {"order": 10**9, "edges": []}, {"order": 2, "edges": [[0, 2]]}],
)
def test_what_is_no_small_graph_is_not_drawn(graph):
    assert list(pictures.graphs_in(found_at({"graph": graph}))) == []
