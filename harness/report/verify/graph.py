"""The layout of the graph of claims: foundations on the left, what rests on them to the right.

Connected parts are stacked. Within one, each claim takes the column after all that it uses, an
arrow that skips columns gets a lane in each, and sweeps move everything towards its neighbours.
"""

import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from harness.report.verify.glossary import MARKS
from harness.results import ClaimResult, Verdict, grouped

BOX_WIDTH, BOX_HEIGHT = 150, 32
COLUMN_PITCH, ROW_PITCH, LANE_PITCH = 202, 39, 9
MARGIN, PART_GAP = 10, 22
LABEL_WIDTH = 18  # characters on each of two lines; two more usually fit
FEWEST_COLUMNS = 6  # of the grid of claims that stand alone
SWEEPS = 8
FALSE_MARK = "¬"  # a tick would say that the statement holds
GRAPH_CAPTION = (
    "An arrow leads from a claim to one that uses it; arrows that longer paths imply are left out. "
    + ", ".join(f"{mark}\N{NO-BREAK SPACE}{verdict}" for verdict, mark in MARKS.items())
    + f", {FALSE_MARK}\N{NO-BREAK SPACE}known to be false; a dashed box was not run."
)

Slot = tuple[str, int]  # a claim's own place, or its arrows' lane in a later column


@dataclass(frozen=True)
class Node:
    id: str
    verdict: Verdict | None  # None for a claim that was not run
    x: float
    y: float
    is_false: bool = False  # it passed by being refuted

    @property
    def mark(self) -> str:
        return FALSE_MARK if self.is_false else MARKS[self.verdict] if self.verdict else "–"

    @property
    def label(self) -> list[str]:
        name = self.id.rpartition("/")[2] or self.id  # a file that did not import has its path
        for width in (LABEL_WIDTH, LABEL_WIDTH + 2):
            if len(lines := textwrap.wrap(name, width)) <= 2:
                return lines
        return [name[:LABEL_WIDTH], "…" + name[1 - LABEL_WIDTH :]]


@dataclass(frozen=True)
class Arrow:
    used: str
    user: str
    path: str


@dataclass(frozen=True)
class Graph:
    boxes: Sequence[Node]
    arrows: Sequence[Arrow]
    width: float
    height: float


def lay_out(claims: Sequence[ClaimResult]) -> Graph:
    verdicts = {claim.id: claim.verdict for claim in claims}
    uses, parts = _direct_uses(claims)
    column = _columns(uses)
    boxes, arrows = [], []
    top: float = MARGIN
    for part in (part for part in parts if len(part) > 1):
        routes = {
            (used, user): [(used, c) for c in range(column[used], column[user])]
            + [(user, column[user])]
            for user in part
            for used in uses[user]
        }
        heights = _heights(list(routes.values()), column)
        shift = top + BOX_HEIGHT / 2 - min(heights.values())
        y = {slot: round(height + shift) for slot, height in heights.items()}
        boxes += [Node(id, verdicts.get(id), _left(column[id]), y[id, column[id]]) for id in part]
        arrows += [Arrow(*ends, _path(route, y)) for ends, route in routes.items()]
        top = max(y.values()) + BOX_HEIGHT / 2 + PART_GAP

    columns = max([FEWEST_COLUMNS, *(c + 1 for c in column.values())])
    for index, (id,) in enumerate(part for part in parts if len(part) == 1):
        row, place = divmod(index, columns)
        boxes.append(
            Node(id, verdicts.get(id), _left(place), top + BOX_HEIGHT / 2 + row * ROW_PITCH)
        )
    width = max((box.x for box in boxes), default=0) + BOX_WIDTH + MARGIN
    height = max((box.y for box in boxes), default=0) + BOX_HEIGHT / 2 + MARGIN
    false = {c.id for c in claims if c.expect == "fail" and c.verdict is Verdict.PASS}
    boxes = [replace(box, is_false=box.id in false) for box in boxes]
    return Graph(boxes, arrows, width, height)


def _direct_uses(claims: Sequence[ClaimResult]) -> tuple[dict[str, list[str]], list[list[str]]]:
    """What each claim uses, without arrows that longer paths imply, and the connected parts.

    Foundations come first in both.
    """
    if not any(claim.uses for claim in claims):  # which spares a small run the slow imports
        return {claim.id: [] for claim in claims}, [[claim.id] for claim in claims]
    import networkx as nx

    graph = nx.DiGraph()
    graph.add_nodes_from(claim.id for claim in claims)
    graph.add_edges_from((used, claim.id) for claim in claims for used in claim.uses)
    while not nx.is_directed_acyclic_graph(graph):
        graph.remove_edge(*nx.find_cycle(graph)[0])
    direct = nx.transitive_reduction(graph)
    order = nx.topological_sort(graph)
    uses = {id: [used for used in graph.pred[id] if direct.has_edge(used, id)] for id in order}
    part = {id: n for n, ids in enumerate(nx.weakly_connected_components(graph)) for id in ids}
    return uses, sorted(grouped(uses, part.__getitem__).values(), key=len, reverse=True)


def _columns(uses: Mapping[str, Sequence[str]]) -> dict[str, int]:
    column: dict[str, int] = {}
    users = defaultdict(list)
    for id, used in uses.items():
        column[id] = max((column[other] + 1 for other in used), default=0)
        for other in used:
            users[other].append(id)
    for id in reversed(column):
        if len(users[id]) > len(uses[id]):  # then moving right shortens the arrows in sum
            column[id] = min(column[user] for user in users[id]) - 1
    return column


def _heights(routes: Sequence[Sequence[Slot]], column: Mapping[str, int]) -> dict[Slot, float]:
    before, after = defaultdict(list), defaultdict(list)
    for left, right in dict.fromkeys(step for route in routes for step in pairwise(route)):
        after[left].append(right)
        before[right].append(left)
    y = dict.fromkeys((slot for route in routes for slot in route), 0.0)
    stacks = [stack for _, stack in sorted(grouped(y, lambda slot: slot[1]).items())]

    def settle(stack: list[Slot], *sides: Mapping[Slot, list[Slot]]) -> None:
        near = {slot: [y[other] for side in sides for other in side[slot]] for slot in stack}
        wish = {slot: sum(ys) / len(ys) if ys else y[slot] for slot, ys in near.items()}
        stack.sort(key=wish.__getitem__)
        room = [ROW_PITCH if column[id] == place else LANE_PITCH for id, place in stack]
        y.update(zip(stack, _spread([wish[slot] for slot in stack], room), strict=True))

    for _ in range(SWEEPS):
        for stack in stacks:
            settle(stack, before)
        for stack in reversed(stacks):
            settle(stack, after)
    for stack in stacks * SWEEPS:
        settle(stack, before, after)
    return y


def _spread(wishes: Sequence[float], room: Sequence[float]) -> list[float]:
    """The positions nearest to the wishes that leave each its room: an isotonic regression."""
    from scipy.optimize import isotonic_regression

    offsets = list(accumulate(((a + b) / 2 for a, b in pairwise(room)), initial=0.0))
    levels = isotonic_regression(
        [wish - offset for wish, offset in zip(wishes, offsets, strict=True)]
    )
    return (levels.x + offsets).tolist()


def _left(column: int) -> int:
    return MARGIN + column * COLUMN_PITCH


def _path(route: Sequence[Slot], y: Mapping[Slot, int]) -> str:
    bend = (COLUMN_PITCH - BOX_WIDTH) // 2
    steps = []
    for left, right in pairwise(route):
        start, end = _left(left[1]) + BOX_WIDTH, _left(right[1]) - 5
        steps.append(
            f"{start},{y[left]}C{start + bend},{y[left]} {end - bend},{y[right]} {end},{y[right]}"
        )
    return "M" + "L".join(steps)
