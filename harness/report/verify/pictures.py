"""The layout of a counterexample that is a graph. The same graph always gets the same layout."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import dist, sqrt
from typing import Annotated

import msgspec

from harness.results import Counterexample

MOST_VERTICES = 60
RADIUS, MARGIN = 10, 13  # of a vertex, and from the outermost centres to the border

Point = tuple[float, float]


class _Graph(msgspec.Struct):
    order: Annotated[int, msgspec.Meta(ge=1, le=MOST_VERTICES)]
    edges: list[tuple[int, int]]


class _Stored(msgspec.Struct):
    graph: _Graph


@dataclass(frozen=True)
class Picture:
    name: str  # of the argument
    vertices: Sequence[Point]
    edges: Sequence[tuple[int, int]]
    width: float
    height: float


def graphs_in(found: Counterexample) -> Iterator[Picture]:
    for name, value in (found.values or {}).items():
        try:
            graph = msgspec.convert(value, _Stored).graph
        except msgspec.ValidationError:
            continue
        if all(0 <= end < graph.order for edge in graph.edges for end in edge):
            vertices = _lay_out(graph)
            width, height = (max(axis) + MARGIN for axis in zip(*vertices, strict=True))
            yield Picture(name, vertices, graph.edges, width, height)


def _lay_out(stored: _Graph) -> list[Point]:
    """Distances on the page follow those in the graph, unless that hides something."""
    import networkx as nx

    graph = nx.empty_graph(stored.order)
    graph.add_edges_from(stored.edges)
    steps = dict(nx.shortest_path_length(graph))
    apart = 1 + max(max(row.values()) for row in steps.values())  # between connected parts
    distances = {u: {v: steps[u].get(v, apart) for v in graph} for u in graph}
    layout = nx.kamada_kawai_layout(graph, distances, scale=18 * sqrt(stored.order * apart))
    if _is_crowded([tuple(layout[v]) for v in graph], stored.edges):
        layout = nx.circular_layout(graph, scale=max(50, 9 * stored.order))
    left, top = (min(axis) - MARGIN for axis in zip(*layout.values(), strict=True))
    return [(round(layout[v][0] - left), round(layout[v][1] - top)) for v in graph]


def _is_crowded(points: Sequence[Point], edges: Sequence[tuple[int, int]]) -> bool:
    """Whether two vertices touch, or an edge seems to end at a vertex that it only passes."""
    if not all(dist(a, b) > 2.2 * RADIUS for a, b in combinations(points, 2)):
        return True
    places = [complex(*point) for point in points]
    for u, v in (edge for edge in edges if edge[0] != edge[1]):
        along = places[v] - places[u]
        relative = ((z - places[u]) / along for w, z in enumerate(places) if w not in (u, v))
        if any(0 < z.real < 1 and abs(z.imag * along) < RADIUS for z in relative):
            return True
    return False
