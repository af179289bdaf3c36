"""Graphs and trees, which a check receives as networkx graphs on the vertices 0 to n − 1."""

import copy
import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any, Self

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from harness.domains.edge_lists import (
    MOST_SYMMETRIC,
    EdgeList,
    determinants,
    edited,
    symmetric,
    usual_graphs,
    usual_trees,
)
from harness.domains.protocol import Domain, Empty, below, one_of
from harness.domains.sized import sized
from harness.domains.structures import MOST_WAYS_TO_GROW, Structures, bucket, checked_size, spaced

MOST_VERTICES = 500
# How many graphs of each order networkx's atlas holds.
ATLAS = (1, 1, 2, 4, 11, 34, 156, 1044)
EXACT_ORDERS = 24  # up to here, each order is a level of its own
MOST_DENSE = 50  # vertices of a start that is not a tree, since dense graphs are slow to check
EDITS_TRIED = 20
SYMMETRIC_SHARE = 0.7  # of random graphs


class Graphs(Structures):
    kind = "graphs"
    only_trees = False
    is_rebuilt = True

    def __init__(self, least: int, most: int, connected: bool) -> None:
        super().__init__()
        self.least, self.most = (
            checked_size(self.kind, n, 1, MOST_VERTICES) for n in (least, most)
        )
        self.connected, self.size = connected, self.most
        if least > most:
            raise Empty(f"{self!r} is empty: the least order comes first")

    def spelling(self) -> str:
        return f"graphs({self.least}, {self.most}{', connected=True' * self.connected})"

    @property
    def orders(self) -> range:
        return range(self.least, self.most + 1)

    def has(self, graph: EdgeList) -> bool:
        order, edges = graph
        if not self.least <= order <= self.most or (self.only_trees and len(edges) != order - 1):
            return False
        return not self.connected or len(graph.components()) == 1

    def _of_order(self, n: int) -> st.SearchStrategy[EdgeList]:
        parents = st.tuples(*(st.integers(0, v - 1) for v in range(1, n if self.connected else 1)))
        pairs = st.tuples(st.integers(0, n - 1), st.integers(0, n - 1))
        others = st.lists(pairs, max_size=0 if self.only_trees else n * n)
        return st.builds(
            lambda above, edges: EdgeList.of(n, [*enumerate(above, 1), *edges]), parents, others
        )

    @cached_property
    def points(self) -> st.SearchStrategy[EdgeList]:
        return st.integers(self.least, self.most).flatmap(self._of_order)

    def random(self, rng: np.random.Generator) -> EdgeList:
        """Small orders and low densities are the likelier."""
        n = int(self.least * ((self.most + 1) / self.least) ** rng.random())
        if not self.only_trees and n <= MOST_SYMMETRIC and rng.random() < SYMMETRIC_SHARE:
            return self.adapted(symmetric(max(n, one_of(self.orders[:EXACT_ORDERS], rng)), rng))
        edges = [(below(v, rng), v) for v in range(1, n if self.connected else 1)]
        if not self.only_trees:
            chosen = np.triu(rng.random((n, n)) < n ** -rng.random())
            edges += [(u, v) for u, v in np.argwhere(chosen).tolist()]
        return EdgeList.of(n, edges)

    def landmarks(self) -> Iterator[EdgeList]:
        for n in spaced(self.least, self.most):
            has_others = not self.only_trees and (n <= MOST_DENSE or n == self.least)
            usual = itertools.chain(usual_trees(n), usual_graphs(n) if has_others else ())
            yield from filter(self.has, usual)

    def every(self, most: int) -> list[EdgeList] | None:
        if sum(2 ** math.comb(n, 2) for n in self.orders[:8]) > most:
            return None
        graphs = (
            EdgeList(n, edges)
            for n in self.orders
            for size in range(math.comb(n, 2) + 1)
            for edges in itertools.combinations(itertools.combinations(range(n), 2), size)
        )
        return list(filter(self.has, graphs))

    def classes(self, most: int) -> list[EdgeList] | None:
        if self.most >= len(ATLAS) or sum(ATLAS[n] for n in self.orders) > 2 * most:
            return None
        graphs = list(filter(self.has, _atlas()))
        return graphs if len(graphs) <= most else None

    def up_to(self, level: int) -> Self:
        part = copy.copy(self)
        part.most, part.title = min(self.most, max(self.least, level)), ""
        return part

    def neighbour(self, point: EdgeList, rng: np.random.Generator, reach: float) -> EdgeList:
        for _ in range(EDITS_TRIED):
            graph = edited(point, rng, keeps_trees=self.only_trees)
            if graph != point and self.has(graph):
                return graph
        return point

    def grown(self, point: EdgeList) -> Iterable[EdgeList]:
        can_grow = point.order < self.most and len(point.edges) <= MOST_WAYS_TO_GROW
        return point.grown(keeps_trees=self.only_trees) if can_grow else ()

    def relabelled(self, point: EdgeList, rng: np.random.Generator) -> EdgeList:
        return point.relabelled(rng.permutation(point.order).tolist())

    def adapted(self, point: EdgeList) -> EdgeList:
        while point.order < self.least:
            point = point.with_vertex([0])
        while point.order > self.most:
            point = point.without(point.order - 1)
        return point.connected() if self.connected else point

    def niche(self, point: EdgeList) -> tuple[int, ...]:
        order, edges = point
        return bucket(order, EXACT_ORDERS), bucket(len(edges) - order)

    @classmethod
    def invariants(cls, points: Sequence[EdgeList]) -> Sequence[Hashable]:
        return list(zip((point.order for point in points), determinants(points), strict=True))

    def smaller(self, point: EdgeList) -> Iterator[EdgeList]:
        fewer_vertices = map(point.without, reversed(range(point.order)))
        contracted = map(point.contracted, point.edges if point.order > self.least else ())
        fewer_edges = map(point.toggled, point.edges)
        return filter(self.has, itertools.chain(fewer_vertices, contracted, fewer_edges))

    def value(self, point: EdgeList) -> nx.Graph:
        """Filling the two dictionaries is several times faster than `add_edges_from`."""
        order, edges = point
        rows: list[dict[int, Any]] = [{} for _ in range(order)]
        for u, v in edges:
            rows[u][v] = rows[v][u] = {}
        graph = nx.Graph()
        graph._adj, graph._node = dict(enumerate(rows)), {vertex: {} for vertex in range(order)}
        return graph

    def given(self, value: Any) -> EdgeList:
        if type(value) is not nx.Graph or nx.number_of_selfloops(value):
            raise TypeError("not a simple graph")
        if any(weight != 1 for *_, weight in value.edges(data="weight", default=1)):
            raise ValueError("not an unweighted graph")
        if not self.has(point := _edge_list(value)):
            raise ValueError("not in the domain")
        return point


class Trees(Graphs):
    kind = "trees"
    only_trees = True

    def spelling(self) -> str:
        return f"trees({self.least}, {self.most})"

    def niche(self, point: EdgeList) -> tuple[int, ...]:
        leaves = [*Counter(itertools.chain(*point.edges)).values()].count(1)
        return bucket(point.order, EXACT_ORDERS), bucket(leaves)

    def classes(self, most: int) -> list[EdgeList] | None:
        if 2 ** (self.most - 4) > most:  # there are more caterpillars than that
            return None
        found = (tree for n in self.orders for tree in _trees(n))
        trees = list(itertools.islice(found, most + 1))
        return trees if len(trees) <= most else None


def _edge_list(graph: nx.Graph) -> EdgeList:
    is_numbered = set(graph) == set(range(len(graph)))
    number = {v: int(v) if is_numbered else place for place, v in enumerate(graph)}
    return EdgeList.of(len(graph), ((number[u], number[v]) for u, v in graph.edges))


@cache
def _atlas() -> list[EdgeList]:
    return list(map(_edge_list, nx.graph_atlas_g()))


@cache
def _trees(n: int) -> list[EdgeList]:
    return list(map(_edge_list, nx.nonisomorphic_trees(n))) if n > 1 else [EdgeList(1, ())]


@sized(Graphs, "least", "most")
def graphs(least: Any, most: Any, connected: bool = False) -> Domain:
    """Simple graphs with from `least` to `most` vertices."""
    return Graphs(least, most, bool(connected))


@sized(Graphs, "least", "most")
def trees(least: Any, most: Any) -> Domain:
    """Trees with from `least` to `most` vertices."""
    return Trees(least, most, connected=True)
