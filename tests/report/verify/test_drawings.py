from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from harness.report.verify import graph, tightness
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


def test_a_long_chain_needs_no_recursion(claim):
    chain = [claim(str(index), uses=[str(index + 1)]) for index in range(1100)]
    assert len(graph.lay_out(chain).arrows) == 1100


def test_bounds_are_placed_by_their_slack(claim):
    def bound(id, slack, symbol="≤", verdict="pass"):
        found = Comparison(
            label="", left="1", symbol=symbol, right="2", evidence=Evidence.NUMERIC, slack=slack
        )
        result = claim(id, x=verdict)
        counterexample = Counterexample(comparison=found) if verdict == "fail" else None
        check = replace(result.checks[0], tightest=[found], counterexample=counterexample)
        return replace(result, checks=[check])

    plot = tightness.lay_out(
        [
            bound("loose", 0.01),
            bound("identity", 0.0, "="),
            bound("symbolic", None),
            bound("within tolerance", -1e-10),
            bound("false", -0.1, verdict="fail"),
        ]
    )
    labels = dict(plot.ticks)
    assert [(row.id, [labels[dot.x] for dot in row.dots]) for row in plot.rows] == [
        ("false", ["violated"]),
        ("within tolerance", ["equality"]),
        ("loose", ["1%"]),
    ]
